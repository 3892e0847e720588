"""Reads the trees of a repository or plain folder: a commit, the index or the working tree."""

from functools import cached_property
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.source.git import FolderGit, open_repository, top_level
from slopscan.source.roles import INSTALLED_FOLDERS
from slopscan.source.tree import Tree, Unreadable, blob_id, read_file

_SUBMODULE, _SYMLINK = "160000", "120000"
_NESTED = "a repository of its own; scan it with --root"
_NEVER_LISTED = [f"--exclude={name}/" for name in INSTALLED_FOLDERS]


class Checkout:
    def __init__(self, root: Path, *, known_repository: bool = False) -> None:
        if not root.is_dir():
            raise ScanError(f"{root} is not a folder.")
        self.root = root.resolve()
        self.is_repository = known_repository or top_level(self.root) is not None
        self.git = open_repository(self.root) if self.is_repository else FolderGit(self.root)

    @classmethod
    def around(cls, folder: Path, fallback: Path) -> "Checkout":
        """The repository that holds `folder`, or else the plain folder `fallback`."""
        top = top_level(folder)
        return cls(top, known_repository=True) if top else cls(fallback)

    def commit(self, commit: str | None) -> Tree:
        """The tree of a commit; the empty tree for None."""
        tree = Tree(self.git)
        for record in self.git.records("ls-tree", "-r", "-z", commit) if commit else ():
            details, path = record.split("\t", 1)
            mode, _, blob = details.split()
            _enter(tree, path, mode, blob)
        return tree

    def index(self) -> Tree:
        tree = Tree(self.git)
        for flag, mode, blob, path in self._index_entries:
            if flag.upper() == "M":
                raise ScanError(f"{path} has an unresolved merge conflict. Resolve and stage it first.")
            _enter(tree, path, mode, blob)
        return tree

    def working_tree(self) -> Tree:
        """Tracked and untracked files. Only those that git cannot vouch for are read from disk."""
        tree = Tree(self.git)
        doubtful = set(self.git.records("ls-files", "-z", "--others", "--exclude-standard", *_NEVER_LISTED))
        compare = ("diff-files", "-z", "--name-only", "--relative", "--ignore-submodules")
        doubtful.update(self.git.records(*self.git.without_filters, *compare))
        for flag, mode, blob, path in self._index_entries:
            _enter(tree, path, mode, blob)
            # Git does not look at assume-unchanged and skip-worktree files; the latter may be checked out.
            if flag != "H" and (flag.upper() != "S" or (self.root / path).exists()):
                doubtful.add(path)
        for path in doubtful:
            self._refresh(tree, path)
        return tree

    def ignored(self) -> list[str]:
        """What the ignore rules hide. A folder hidden as a whole is one entry, ending in `/`."""
        listing = ("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return self.git.records(*listing, *_NEVER_LISTED)

    @cached_property
    def _index_entries(self) -> list[tuple[str, str, str, str]]:
        entries = []
        for record in self.git.records("ls-files", "-z", "--stage", "-v"):
            details, path = record.split("\t", 1)
            flag, mode, blob, _ = details.split()
            entries.append((flag, mode, blob, path))
        return entries

    def _refresh(self, tree: Tree, path: str) -> None:
        if path.endswith("/"):
            tree.absent[path.rstrip("/")] = _NESTED
            return
        indexed = tree.ids.pop(path, None)
        content = read_file(self.root / path)
        if content is None or not _accept_name(tree, path):
            return
        if isinstance(content, Unreadable):
            blob = f"unreadable:{path}"
        else:
            blob = blob_id(content)
            # With `core.autocrlf`, an unchanged file differs from its blob in line ends alone.
            if indexed and blob != indexed and blob_id(content.replace(b"\r\n", b"\n")) == indexed:
                blob = indexed
        tree.ids[path] = blob
        tree.loose[blob] = content


def _enter(tree: Tree, path: str, mode: str, blob: str) -> None:
    if mode == _SUBMODULE:
        tree.absent[path] = _NESTED
    elif mode != _SYMLINK and _accept_name(tree, path):
        tree.ids[path] = blob


def _accept_name(tree: Tree, path: str) -> bool:
    printable = path if path.isascii() else path.encode(errors="replace").decode()
    if printable != path:
        tree.absent[printable] = "its name is not UTF-8"
    return printable == path
