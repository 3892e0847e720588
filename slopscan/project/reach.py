"""Whether removing an unused import could be felt in another file. Names are matched as words, so doubt means yes."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from slopscan.facts.repository import Repository
from slopscan.patterns import regex
from slopscan.project.references.mentions import MIN_NAME_LENGTH, mentioners, module_name

_TAKEN = regex(r"""(?:\b(\w+)|[^\w\s.])\.(?=(\w+))|(?<=\w):(\w+)|["'](\w+)["']""")
_FROM = regex(r"\bfrom\s+[\w.]*?(\w+)\s+import\b\s*(\([^)]*\)|(?:.*\\\n)*.*)")
_LAZY_PACKAGES = frozenset(
    """concurrent ctypes curses dbm email html http importlib logging multiprocessing tkinter unittest urllib wsgiref
    xml xmlrpc""".split()
)
"""Their submodules are attributes only once some file has imported them."""


@dataclass(frozen=True)
class _Takings:
    attributes: frozenset[str]
    """Of any object: after a dot, or as a whole string for `getattr` and `patch.object`."""
    imports: frozenset[tuple[str, str]]
    """The last part of a module, and a name or `*`."""


class Reach:
    """For `repo.once`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._takings: dict[str, _Takings] = {}
        self._modules: dict[str, list[PurePosixPath]] = {}
        for path in repo.paths:
            if path.endswith((".py", ".js", ".ts", ".jsx", ".tsx")):
                self._modules.setdefault(module_name(path), []).append(PurePosixPath(path))

    def is_taken_from(self, path: str, name: str) -> bool:
        """Whether another file may get at a name through this Python module."""
        module = module_name(path)
        wanted = {(module, name), (module, "*")}
        takings = map(self._takings_of, self._mentioning(module, path))
        return any(name in one.attributes or wanted & one.imports for one in takings)

    def is_needed(self, path: str, standard: str) -> bool:
        """Whether what looks like a standard module may be the project's own, or is loaded for other code."""
        package, _, rest = standard.partition(".")
        if any(self._shadows(file, PurePosixPath(path)) for file in self._modules.get(package, ())):
            return True
        if package not in _LAZY_PACKAGES or not rest:
            return False
        submodule = rest.partition(".")[0]
        use = re.compile(rf"^(?!\s*(from|import) ).*\b{package}\.{submodule}\b", re.MULTILINE)
        return submodule.islower() and any(
            use.search(self._repo.read(one) or "") for one in self._mentioning(package, "")
        )

    def _shadows(self, file: PurePosixPath, importer: PurePosixPath) -> bool:
        folder = file.parent.parent if file.stem == "__init__" else file.parent
        is_top_level = (folder / "__init__.py").as_posix() not in self._repo.paths
        return (file.suffix == ".py") == importer.suffix.startswith(".py") and (
            is_top_level or folder == importer.parent
        )

    def _mentioning(self, word: str, besides: str) -> list[str]:
        if len(word) >= MIN_NAME_LENGTH and word.isidentifier():
            paths = list(mentioners(self._repo, word, besides))
        else:
            paths = [path for path in self._repo.paths if path.endswith(".py") and path != besides]
        self._repo.tree.preload(paths)
        return paths

    def _takings_of(self, path: str) -> _Takings:
        if path not in self._takings:
            text = self._repo.read(path) or ""
            # `time.time` takes nothing from a module that imports `time`.
            attributes = {"".join(names) for owner, *names in _TAKEN.findall(text) if owner != names[0] or not owner}
            imports = {(module, name) for module, names in _FROM.findall(text) for name in re.findall(r"\w+|\*", names)}
            self._takings[path] = _Takings(frozenset(attributes), frozenset(imports))
        return self._takings[path]
