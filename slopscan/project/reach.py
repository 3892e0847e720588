"""Whether removing an unused import could be felt in another file. Names are matched as words, so doubt means yes."""

import re
from pathlib import PurePosixPath

from slopscan.facts.repository import Repository
from slopscan.patterns import regex
from slopscan.project.references.mentions import MIN_NAME_LENGTH, mentioners, module_name

_FROM = regex(r"from\s+[\w.]*?(\w+)\s+import\b\s*(\([^)]*\)|(?:.*\\\n)*.*)")
_LAZY_PACKAGES = frozenset(
    """concurrent ctypes curses dbm email html http importlib logging multiprocessing tkinter unittest urllib wsgiref
    xml xmlrpc""".split()
)
"""Their submodules are attributes only once some file has imported them."""


class Reach:
    """For `repo.once`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._texts: dict[str, str] = {}
        self._imports: dict[str, set[tuple[str, str]]] = {}
        self._code = [path for path in repo.paths if path.endswith((".py", ".js", ".ts", ".jsx", ".tsx"))]

    def is_taken_from(self, path: str, name: str) -> bool:
        """Whether another file may get at a name through this Python module."""
        module = module_name(path)
        wanted = {(module, name), (module, "*")}
        others = self._mentioning(module, path)
        return any(wanted & self._imports_of(one) or _as_attribute(name).search(self._text(one)) for one in others)

    def is_needed(self, path: str, standard: str) -> bool:
        """Whether what looks like a standard module may be the project's own, or is loaded for other code."""
        package, _, rest = standard.partition(".")
        namesakes = (one for one in self._code if package in one and module_name(one) == package)
        if any(self._shadows(PurePosixPath(one), PurePosixPath(path)) for one in namesakes):
            return True
        if package not in _LAZY_PACKAGES or not rest:
            return False
        submodule = rest.partition(".")[0]
        use = re.compile(rf"^(?!\s*(from|import) ).*\b{package}\.{submodule}\b", re.MULTILINE)
        return submodule.islower() and any(use.search(self._text(one)) for one in self._mentioning(package, ""))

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

    def _imports_of(self, path: str) -> set[tuple[str, str]]:
        """The last part of each module, with a name or `*`."""
        if path not in self._imports:
            found = _FROM.findall(self._text(path))
            self._imports[path] = {(module, name) for module, names in found for name in re.findall(r"\w+|\*", names)}
        return self._imports[path]

    def _text(self, path: str) -> str:
        if path not in self._texts:
            self._texts[path] = self._repo.read(path) or ""
        return self._texts[path]


def _as_attribute(name: str) -> re.Pattern[str]:
    """After a dot or an entry point's colon, or as a whole string for `getattr`. `time.time` takes nothing from a
    module that imports `time`. The name comes first, as a search for a literal is many times faster.
    """
    dotted = rf"(?<=[^\s.]\.{name})(?<!\b{name}\.{name})"
    return re.compile(rf"""{name}\b(?:{dotted}|(?<=\w:{name})|(?<=["']{name})["'])""")
