"""Resolves Go import paths through `go.mod`."""

from posixpath import dirname, join

from slopscan.project.resolution.target import MISSING, PROVIDED, UNJUDGED, Resolver, Status, Target, local

_STANDARD = frozenset(
    """C archive bufio builtin bytes cmp compress container context crypto database debug embed encoding errors expvar
    flag fmt go hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime simd
    slices sort strconv strings structs sync syscall testing text time unicode unique unsafe uuid weak""".split()
)
_GENERATED_FILES = ("x.pb.go", "x_gen.go", "x.gen.go", "x_templ.go", "x.sql.go", "x_generated.go", "mock_x.go")


def is_standard(module: str) -> bool:
    return module.partition("/")[0] in _STANDARD


def is_within(module: str, prefix: str) -> bool:
    return f"{module}/".startswith(f"{prefix}/")


class GoResolver(Resolver):
    def resolve(self, module: str, importer: str) -> Target:
        declared = self.manifests.declared_for(importer, "go")
        own = declared.primary
        if own is None:
            return UNJUDGED
        required = [one.name for one in own.dependencies if is_within(module, one.name)]
        if is_within(module, own.name) and all(len(name) < len(own.name) for name in required):
            return self._package(join(dirname(own.path), module[len(own.name) + 1 :]).rstrip("/"))
        if required or is_standard(module) or any(is_within(module, one.name) for one in self.manifests.every("go")):
            return PROVIDED
        # Before Go 1.17, `go.mod` left out indirect dependencies, and only `go.sum` has them.
        sums = (self.repo.read(join(dirname(own.path), "go.sum")) or "").split("\n")
        if any(is_within(module, line.partition(" ")[0]) for line in sums if line):
            return PROVIDED
        return Target(Status.UNDECLARED, manifest=own.path)

    def may_define(self, target: Target, name: str) -> bool:
        if not name[:1].isupper() or super().may_define(target, name):
            return True
        return any(self.layout.is_ignored(join(dirname(target.files[0]), file)) for file in _GENERATED_FILES)

    def _package(self, folder: str) -> Target:
        files = [file for file in self.layout.files_in(folder) if file.endswith(".go")]
        if files:
            return local(sorted(files, key=lambda file: file.endswith("_test.go")))
        may_appear = self.layout.may_appear(folder, "/", *(f"/{file}" for file in _GENERATED_FILES))
        return PROVIDED if may_appear or self.layout.files_in(folder) else MISSING
