"""Published packages that are there to be run, not imported."""

import re
from collections.abc import Collection
from posixpath import join, normpath

import msgspec

from slopscan.patterns import regex
from slopscan.source.tree import Tree

_DESCRIPTION = regex(
    r"pyproject\.toml|setup\.(py|cfg)|(?i:readme)(\.\w+)?|[^/]+\.dist-info/(METADATA|entry_points\.txt)"
)
_SCRIPTS = regex(r"\[(project|tool\.poetry)\.(gui-)?scripts\]|(console|gui)_scripts")
_SCRIPT = regex(r"""([\w-]+)["']? *= *["']?(\w+)[\w.]*:[\w.]+""")
_EXTENDED_BY_OTHERS = regex(r"Application Frameworks|pytest11")
_SHOWS_AN_API = regex(r"(docs?|examples?)/.*(\.py$|\.ipynb$|api|reference)|.*\bpy\.typed$")
_IMPORT = regex(r"^\s*(?:from +([\w.]+) +)?import +(\([^)]*\)|.*)", re.MULTILINE)
_LAZY_EXPORTS = regex(r"__getattr__|sys\.modules|import_module|lazy|import \*")


def python_command_internals(tree: Tree, root: str) -> frozenset[str]:
    """The files that only a package's own command uses. None unless it installs a command of its own name, and
    neither its README, its documentation nor its metadata invites an import.
    """
    prefix = join(root, "")
    inside = {path[len(prefix) :]: path for path in tree.ids if path.startswith(prefix)}
    described = "\n".join(tree.read(inside[name]) or "" for name in inside if _DESCRIPTION.fullmatch(name))
    if not _SCRIPTS.search(described) or _EXTENDED_BY_OTHERS.search(described) or any(map(_SHOWS_AN_API.match, inside)):
        return frozenset()
    for command, package in _SCRIPT.findall(described):
        if command.replace("-", "_") != package or re.search(rf"\b(from|import) {package}\b", described):
            continue
        for folder in (join(root, package), join(root, "src", package)):
            if (facade := tree.read(f"{folder}/__init__.py")) is not None:
                return _unexported(inside.values(), folder, facade)
    return frozenset()


def _unexported(paths: Collection[str], folder: str, facade: str) -> frozenset[str]:
    if _LAZY_EXPORTS.search(facade):
        return frozenset()
    exported = {"__init__"}
    for module, names in _IMPORT.findall(facade):
        parts = re.findall(r"\w+", module.removeprefix(folder.rpartition("/")[2]))
        exported.update(parts[-1:] or re.findall(r"\w+", names))
    own = (path for path in paths if path.startswith(f"{folder}/"))
    return frozenset(path for path in own if not _is_exported(path[len(folder) + 1 :], exported))


def _is_exported(path: str, exported: set[str]) -> bool:
    *folders, name = path.removesuffix(".py").split("/")
    return (name in exported and not (folders and name == "__init__")) or not exported.isdisjoint(folders)


def is_node_program(tree: Tree, root: str) -> bool:
    """Whether the package installs a command, and even its `main` is a script to run."""
    manifest = msgspec.json.decode(tree.read(join(root, "package.json")) or "{}")
    if not manifest.get("bin") or any(map(manifest.get, ("module", "exports", "types", "typings", "workspaces"))):
        return False
    main = tree.read(normpath(join(root, str(manifest.get("main"))))) or ""
    is_shown = re.search(
        rf"""(require\(|from )["']{re.escape(str(manifest.get("name")))}["'/]""",
        tree.read(join(root, "README.md")) or "",
    )
    return main.startswith("#!") and not is_shown
