"""The `linguist-generated` and `linguist-vendored` attributes."""

import tempfile
from collections.abc import Iterable
from pathlib import Path, PurePosixPath

from slopscan.source.git import FolderGit, Git
from slopscan.source.roles import Role
from slopscan.source.tree import Tree

_ATTRIBUTES = {"linguist-generated": Role.GENERATED, "linguist-vendored": Role.VENDORED}


def is_attributes_file(path: str) -> bool:
    return path.rpartition("/")[2] == ".gitattributes"


def marked_roles(git: Git, paths: Iterable[str]) -> dict[str, Role]:
    """What the attributes on disk say. `Role.SOURCE` means that one is switched off explicitly."""
    listing = "".join(f"{path}\0" for path in paths).encode()
    fields = git.records("check-attr", "-z", "--stdin", *_ATTRIBUTES, stdin=listing)
    roles: dict[str, Role] = {}
    for path, attribute, value in zip(fields[::3], fields[1::3], fields[2::3], strict=True):
        if value in ("set", "true"):
            roles[path] = _ATTRIBUTES[attribute]
        elif value != "unspecified":
            roles.setdefault(path, Role.SOURCE)
    return roles


def marked_roles_in(tree: Tree, paths: Iterable[str]) -> dict[str, Role]:
    """The same, under the attributes that `tree` holds."""
    with tempfile.TemporaryDirectory(prefix="slopscan-") as scratch:
        for path in filter(is_attributes_file, tree.ids):
            if ".." not in PurePosixPath(path).parts:
                copy = Path(scratch, path)
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(tree.read(path) or "", encoding="utf-8")
        return marked_roles(FolderGit(Path(scratch)), paths)
