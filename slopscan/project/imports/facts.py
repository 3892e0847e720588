"""Imports and module surfaces as stored facts, with the keys that lead from a file to its importers."""

from collections import Counter
from collections.abc import Iterator
from posixpath import dirname, join, normpath

from msgspec import Struct
from msgspec.structs import replace

from slopscan.facts.collector import Collector
from slopscan.findings import Location
from slopscan.patterns import regex
from slopscan.project.imports.model import STAR, WHOLE, Binding, Statement, Surface
from slopscan.project.imports.reading import import_statements, imported_name_uses, surface_of
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

_FOLDER_FILES = frozenset({"index", "__init__", "mod", "lib", "main", "src"})
_SEPARATOR = regex(r"::|\.")
_BINDING_SLOTS = (Slot.TARGET, Slot.PATTERN, Slot.NAME)


class Wanted(Struct, frozen=True, array_like=True):
    """A name that an importer takes from a module."""

    name: str
    line: int
    is_certain: bool = True
    """False for an attribute that is only read, which other code may have set."""


class Import(Struct, frozen=True, array_like=True):
    at: Location
    language: str
    module: str
    names: tuple[Wanted, ...] = ()
    is_lazy: bool = False
    is_type_only: bool = False
    is_optional: bool = False
    is_implied: bool = False
    """Stands for the uses of a name that may be a module, such as `b.c` after `from a import b`."""


def package_name(language: str, module: str) -> str:
    """The part of an import that a manifest would have to provide."""
    if language == "javascript":
        return "/".join(module.partition("?")[0].split("/")[: 2 if module.startswith("@") else 1])
    return module if language == "go" else _SEPARATOR.split(module)[0]


def file_keys(path: str) -> set[str]:
    """The keys of the imports that may lead to a file."""
    folder, _, name = path.rpartition("/")
    parts = [name.partition(".")[0], *reversed(folder.split("/"))]
    depth = (
        2 if path.endswith(".go") else 1 + next(at for at, part in enumerate([*parts, ""]) if part not in _FOLDER_FILES)
    )
    return set(parts[:depth])


def _keys(one: Import) -> Iterator[str]:
    yield f"package {package_name(one.language, one.module)}"
    yield from (wanted.name for wanted in one.names)
    if one.language == "javascript":
        path = normpath(join(dirname(one.at.path), one.module)) if one.module.startswith(".") else one.module
        yield path.rpartition("/")[2].partition(".")[0]
    elif one.language == "go":
        yield one.module.rpartition("/")[2]
    else:
        yield from filter(None, _SEPARATOR.split(one.module))


def _imports(unit: Unit) -> Iterator[Import]:
    language = unit.language.group
    for statement in unit.once(import_statements):
        node, bindings = statement.node, statement.bindings
        names = [Wanted(one.name, one.node.line) for one in bindings if one.name not in (WHOLE, STAR)]
        names += [member for one in bindings if one.name == WHOLE for member in _members(unit, one)]
        is_lazy = node.enclosing(Kind.FUNCTION) is not None or node.text_of(Slot.CALLEE) == "import"
        is_type_only = statement.is_type_only or _is_erased(unit, statement)
        fact = Import(
            locate(node), language, statement.module, tuple(names), is_lazy, is_type_only, statement.is_optional
        )
        yield fact
        for binding in bindings if language == "python" else ():
            if binding.name.islower() and (members := _members(unit, binding)):
                module = statement.module + "." * (not statement.module.endswith(".")) + binding.name
                yield replace(fact, module=module, names=members, is_implied=True)


def _is_erased(unit: Unit, statement: Statement) -> bool:
    """TypeScript drops an import whose names are only used as types."""
    if not unit.path.endswith((".ts", ".tsx", ".mts")) or statement.is_reexport or not statement.bindings:
        return False
    uses = unit.once(imported_name_uses)
    return all(node.kind is Kind.TYPE for one in statement.bindings for node in uses.get(one.local, ()))


def _members(unit: Unit, binding: Binding) -> tuple[Wanted, ...]:
    """The names that the file reaches through an imported module. None if it also binds the module's name."""
    first, *rest = binding.local.split(".")
    uses = unit.once(imported_name_uses).get(first, [])
    if unit.language.group == "rust" or any(map(_is_bound, uses)) or unit.once(_local_counts)[binding.local] > 1:
        return ()
    members = [member for use in uses if (member := _member_after(use, rest))]
    assigned = {member.text_of(Slot.NAME) for member in members if member.slot is Slot.TARGET}
    is_compiled = unit.language.group in ("go", "java")
    found: dict[str, Wanted] = {}
    for member in members:
        name = member.text_of(Slot.NAME)
        if name not in assigned and not (name in found and found[name].is_certain):
            found[name] = Wanted(name, member.line, is_compiled or member.slot is Slot.CALLEE)
    return tuple(found.values())


def _local_counts(unit: Unit) -> Counter[str]:
    sources = {(one.module, binding.local) for one in unit.once(import_statements) for binding in one.bindings}
    return Counter(local for _, local in sources)


def _is_bound(name: Node) -> bool:
    while name.parent and name.parent.kind in (Kind.LIST, Kind.MAP, Kind.PAIR, Kind.SPREAD, Kind.OTHER):
        if name.slot in _BINDING_SLOTS:
            break
        name = name.parent
    return name.slot in _BINDING_SLOTS


def _member_after(node: Node, path: list[str]) -> Node | None:
    for expected in [*path, None]:
        parent = node.parent
        if not parent or parent.kind is not Kind.MEMBER or node.slot is not Slot.OBJECT:
            return None
        if expected not in (None, parent.text_of(Slot.NAME)):
            return None
        node = parent
    return node


def _surfaces(unit: Unit) -> Iterator[Surface]:
    if surface := surface_of(unit):
        yield replace(surface, is_open=True) if unit.nodes(Kind.ERROR) else surface


def _announced_keys(surface: Surface) -> Iterator[str]:
    return (STAR if STAR in name else name for name in surface.announces)


IMPORTS = Collector("imports", Import, _imports, _keys)
SURFACES = Collector("surfaces", Surface, _surfaces, _announced_keys)
