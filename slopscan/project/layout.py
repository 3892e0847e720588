"""The folders of a tree, and what may lie in them without being tracked."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from posixpath import join

from slopscan.errors import ScanError
from slopscan.facts.repository import Repository
from slopscan.patterns import regex
from slopscan.settings import glob_matcher

_BUILT = regex(
    r"(^|/)(dist|build|out|target|node_modules|vendor|_*gen(erated)?_*|\.\w[^/]*|\+types)(/|$)"
    r"|[._-](gen|generated|pb|pb2|pb2_grpc)(\.[^/]*)?$|(^|/)\$types|\.(node|wasm)$"
)


def folders_above(path: str) -> Iterator[str]:
    """From a file's own folder up to the root, which is `""`."""
    while path:
        path = path.rpartition("/")[0]
        yield path


class Layout:
    """For `repo.once`."""

    def __init__(self, repo: Repository) -> None:
        self._repo = repo
        self._stems: dict[str, dict[str, list[str]]] = {}

    @cached_property
    def folders(self) -> dict[str, list[str]]:
        """The names of the files directly in each folder."""
        folders: dict[str, list[str]] = defaultdict(list)
        for path in self._repo.paths:
            folder, _, name = path.rpartition("/")
            folders[folder].append(name)
        pending = list(folders)
        for folder in pending:
            if (parent := folder.rpartition("/")[0]) not in folders:
                folders[parent] = []
                pending.append(parent)
        return dict(folders)

    def files_in(self, folder: str) -> list[str]:
        return [join(folder, name) for name in sorted(self.folders.get(folder, ()))]

    def with_any_suffix(self, path: str) -> list[str]:
        """The files whose path is this one, with or without suffixes after it."""
        folder, _, name = path.rpartition("/")
        if folder not in self._stems:
            stems = self._stems[folder] = defaultdict(list)
            for file in self.files_in(folder):
                stems[file.rpartition("/")[2].partition(".")[0]].append(file)
        alike = self._stems[folder].get(name.partition(".")[0], ())
        return [file for file in alike if file == path or file.startswith(f"{path}.")]

    def may_appear(self, path: str, *suffixes: str) -> bool:
        """Whether a path that the tree lacks may be built, ignored by git, in a submodule or outside the root."""
        if path.startswith("..") or _BUILT.search(path):
            return True
        if any(above in self._repo.tree.absent for above in (path, *folders_above(path))):
            return True
        return self.is_hidden(path, *suffixes)

    def is_hidden(self, path: str, *suffixes: str) -> bool:
        """Whether git ignores a path, or it passes through a symbolic link, which a tree leaves out."""
        spellings = [path + suffix for suffix in ("", *suffixes)]
        links = filter(None, (*spellings, *folders_above(path)))
        with suppress(OSError):
            if any((self._repo.tree.git.folder / one).is_symlink() for one in links):
                return True
        return any(map(self.is_ignored, spellings))

    def is_ignored(self, path: str) -> bool:
        for folder in folders_above(path):
            patterns = (self._repo.read(join(folder, ".gitignore")) or "").split("\n")
            # Git skips a pattern that it cannot read.
            with suppress(ScanError):
                if glob_matcher(tuple(filter(None, patterns)))(path[len(folder) :].lstrip("/")):
                    return True
        return False
