"""The manifests of a tree, and which of them speak for a file."""

from functools import cached_property, partial
from posixpath import dirname, join, normpath

from msgspec import Struct
from msgspec.structs import replace

from slopscan.facts.repository import Repository
from slopscan.patterns import regex
from slopscan.project.layout import Layout, folders_above
from slopscan.project.manifests.formats import Reader, format_of
from slopscan.project.manifests.model import Manifest
from slopscan.project.manifests.python import read_requirements

# Valid TOML or JSON may still have the wrong shape, which shows as one of the last two.
_MALFORMED = (ValueError, SyntaxError, RecursionError, TypeError, AttributeError)
_OTHER_SOURCES = {
    "python": regex(
        r"(poetry|uv|pdm|pixi|Pipfile)\.lock|pylock.*\.toml|(tox|pixi|hatch)\.(ini|toml)|noxfile\.py"
        r"|(environment|conda).*\.ya?ml|constraints.*\.txt|Dockerfile.*"
    ),
    "javascript": regex(r"package-lock\.json|npm-shrinkwrap\.json|(yarn|bun)\.lock|pnpm-lock\.yaml|deno\.jsonc?"),
    "go": regex(r"go\.work"),
}
_WORD = regex(r"@?\w[\w./-]*")


class Declared(Struct, dict=True):
    """What the manifests at and above a folder declare."""

    manifests: list[Manifest]
    """Nearest first."""

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(one.name for manifest in self.manifests for one in manifest.dependencies)

    @cached_property
    def primary(self) -> Manifest | None:
        """Where a missing dependency belongs. None if there is no such place or the list may be incomplete."""
        included = {
            normpath(join(dirname(one.path), name))
            for one in self.manifests
            if one.is_computed
            for name in one.includes
        }
        listing = [one for one in self.manifests if (one.is_primary and not one.is_computed) or one.path in included]
        folders = {package_folder(one.path) for one in listing if one.dependencies}
        if any(one.fault or (one.is_computed and dirname(one.path) not in folders) for one in self.manifests):
            return None
        nearest = (one for one in listing if package_folder(one.path) == package_folder(listing[0].path))
        return max(nearest, key=lambda one: sum(each.is_runtime for each in one.dependencies), default=None)


def package_folder(path: str) -> str:
    folder = dirname(path)
    return dirname(folder) if folder.rpartition("/")[2] == "requirements" else folder


class Manifests:
    """For `repo.once`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._layout = repo.once(Layout)
        self._parsed: dict[str, Manifest] = {}
        self._declared: dict[tuple[str, str], Declared] = {}
        self._in_folder: dict[tuple[str, str], list[Manifest]] = {}
        self._words: dict[str, frozenset[str] | None] = {}

    def at(self, path: str) -> Manifest | None:
        known = format_of(path) if path in self._repo.paths else None
        return self._parse(path, *known) if known else None

    def every(self, language: str) -> list[Manifest]:
        paths = self._paths.get(language, [])
        self._repo.tree.preload(path for path in paths if path not in self._parsed)
        return list(filter(None, map(self.at, paths)))

    def declared_for(self, path: str, language: str) -> Declared:
        key = language, dirname(path)
        if key not in self._declared:
            found = [one for folder in folders_above(path) for one in self.in_folder(folder, language)]
            self._declared[key] = Declared(found)
        return self._declared[key]

    def in_folder(self, folder: str, language: str) -> list[Manifest]:
        if (folder, language) not in self._in_folder:
            paths = self._layout.files_in(folder) + self._layout.files_in(join(folder, "requirements"))
            found = [self._parse(path, *known) for path in paths if (known := format_of(path)) and known[0] == language]
            for manifest in found:
                included = {normpath(join(dirname(manifest.path), name)) for name in manifest.includes}
                fresh = sorted(included - {one.path for one in found})
                found += [self._parse(path, language, partial(read_requirements, is_main=False)) for path in fresh]
            self._in_folder[folder, language] = found
        return self._in_folder[folder, language]

    def locked_for(self, path: str, language: str) -> frozenset[str] | None:
        """The words of the lock files and environment descriptions above a file; None if one is unreadable."""
        pattern = _OTHER_SOURCES.get(language)
        nearby = (file for folder in folders_above(path) for file in self._layout.files_in(folder))
        sources = [self._words_of(file) for file in nearby if pattern and pattern.fullmatch(file.rpartition("/")[2])]
        return None if None in sources else frozenset().union(*filter(None, sources))

    def unreadable(self) -> list[Manifest]:
        """Those that a rule asked for in vain, and that speak for a file in focus."""
        faulty = [one for one in self._parsed.values() if one.fault and one.path in self._repo.paths]
        above = {folder for path in self._repo.focus for folder in folders_above(path)} if faulty else set()
        return [one for one in faulty if package_folder(one.path) in above]

    @cached_property
    def _paths(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in sorted(self._repo.paths):
            if known := format_of(path):
                paths.setdefault(known[0], []).append(path)
        return paths

    def _words_of(self, path: str) -> frozenset[str] | None:
        if path not in self._words:
            text = self._text(path)
            words = _WORD.findall((text or "").replace("node_modules/", " ").lower())
            self._words[path] = None if text is None else frozenset(words)
        return self._words[path]

    def _text(self, path: str) -> str | None:
        text = self._repo.read(path)
        return None if text is None or "\0" in text else text

    def _parse(self, path: str, language: str, read: Reader) -> Manifest:
        if path not in self._parsed:
            text = self._text(path)
            try:
                manifest = Manifest(fault="too large or not UTF-8") if text is None else read(text)
            except _MALFORMED as error:
                manifest = Manifest(fault=f"malformed ({error})")
            self._parsed[path] = replace(manifest, language=language, path=path, text=text or "")
        return self._parsed[path]
