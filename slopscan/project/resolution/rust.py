"""Resolves Rust paths through the module tree and `Cargo.toml`."""

import re
from posixpath import dirname, join

from slopscan.project.imports.facts import IMPORTS, SURFACES, Import
from slopscan.project.manifests.model import Manifest
from slopscan.project.resolution.target import MISSING, PROVIDED, UNJUDGED, Resolver, Status, Target, local

STANDARD_CRATES = frozenset({"std", "core", "alloc", "proc_macro", "test"})
_FOLDER_OWNERS = ("mod.rs", "lib.rs", "main.rs")


class RustResolver(Resolver):
    def resolve(self, module: str, importer: str) -> Target:
        first, *rest = module.split("::")
        manifest = self.manifests.declared_for(importer, "rust").primary
        if first in STANDARD_CRATES or manifest is None:
            return PROVIDED
        source = join(dirname(manifest.path), "src")
        roots = self._existing(join(source, "lib.rs"), join(source, "main.rs"))
        if first == manifest.name.replace("-", "_") and first not in self.surface(importer).names:
            return self._descend(self._existing(join(source, "lib.rs")), rest)
        if first not in ("crate", "self", "super"):
            is_child = any(one.module == f"self::{first}" for one in self.repo.of(IMPORTS, importer))
            return self.resolve(f"self::{module}", importer) if is_child else self._crate(first, importer, manifest)
        is_conventional = importer.startswith(f"{source}/") and not importer.startswith(f"{source}/bin/")
        if not is_conventional or re.search(r'path\s*=\s*"(?!src/(lib|main)\.rs).*\.rs"', manifest.text):
            return PROVIDED
        return self._descend(roots if first == "crate" else [importer], rest if first != "super" else [first, *rest])

    def loads(self, one: Import) -> list[str]:
        inner = [self.resolve(f"{one.module}::{wanted.name}", one.at.path).files for wanted in one.names]
        is_declaration = not one.names and one.module.startswith("self::")
        return [] if is_declaration else [file for found in inner for file in found] or super().loads(one)

    def may_define(self, target: Target, name: str) -> bool:
        return super().may_define(target, name) or bool(self.repo.paths_with(SURFACES, name))

    def _existing(self, *paths: str) -> list[str]:
        return [path for path in paths if path in self.repo.paths]

    def _descend(self, files: list[str], parts: list[str]) -> Target:
        for part in parts:
            if not files:
                break
            owns_folder = files[0].rpartition("/")[2] in _FOLDER_OWNERS
            folder = dirname(files[0]) if owns_folder else files[0].removesuffix(".rs")
            path = dirname(folder) if part == "super" else join(folder, part)
            inner = self._existing(f"{path}.rs", *(join(path, name) for name in _FOLDER_OWNERS))
            if not inner:
                return self._without_file(files, part, path)
            files = inner
        return local(files) if files else PROVIDED

    def _without_file(self, parents: list[str], name: str, path: str) -> Target:
        declarations = (one for parent in parents for one in self.repo.of(IMPORTS, parent) if not one.names)
        is_declared = any(one.module == f"self::{name}" and not self._is_glob(one) for one in declarations)
        is_inline = not is_declared and self.may_define(local(parents), name)
        return PROVIDED if name == "super" or is_inline or self.layout.may_appear(path, ".rs") else MISSING

    def _is_glob(self, one: Import) -> bool:
        return not re.search(rf"\bmod {one.module.removeprefix('self::')};", self.repo.read(one.at.path) or "")

    def _crate(self, name: str, importer: str, manifest: Manifest) -> Target:
        declared = self.manifests.declared_for(importer, "rust").names
        if not name.islower() or any(name.replace("_", "") in re.sub("[-_]", "", one) for one in declared):
            return PROVIDED
        # The name may be a module that is in scope already, or, in the 2015 edition, one at the root of the crate.
        text = self.repo.read(importer) or ""
        in_scope = re.search(rf"(mod|as)\s+{name}\b|(::|[{{,]\s*){name}\s*([;,}}]|::\{{\s*self)", text)
        if in_scope or "edition" not in manifest.text or self._may_be_globbed(name, text):
            return UNJUDGED
        return Target(Status.UNDECLARED, manifest=manifest.path)

    def _may_be_globbed(self, name: str, text: str) -> bool:
        is_module = any(path.endswith((f"/{name}.rs", f"/{name}/mod.rs")) for path in self.repo.paths)
        return "::*" in text and (is_module or bool(re.search(r"^use (?!std::).*::\*", text, re.MULTILINE)))
