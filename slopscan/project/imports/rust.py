"""Rust's `use` trees, `mod` declarations and module-level names."""

from collections.abc import Iterator

from slopscan.patterns import regex
from slopscan.project.imports.model import STAR, WHOLE, Binding, Statement, Surface
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_TOKEN = regex(r"//.*|/\*[\s\S]*?\*/|(?:r#)?(\w+|[{},*])")
_ITEM = regex(r"\b(?:fn|struct|enum|union|trait|type|const|static|mod|macro_rules!)\s+(?:mut |fn |r#)?(\w+)")
_GENERATOR = regex(r"\bpath\s*=|Builder|Discriminants|EnumIter|Derive[A-Z]|pin_project|automock|Archive|GraphQL")
_EXPORTED_MACRO = regex(r"#\[macro_export[\s\S]{0,400}?macro_rules!\s*(\w+)")


def statements(unit: Unit) -> Iterator[Statement]:
    for node in unit.nodes(Kind.IMPORT):
        leaves = list(_leaves(node))
        for path, local, place in leaves:
            is_module = len(path) == 1 or path[-1] == "self"
            binding = Binding(WHOLE if is_module else path[-1], local, place)
            # Inside an inline module, `self` and `super` do not start from the file.
            is_moved = path[0] in ("self", "super") and node.enclosing(Kind.NAMESPACE) is not None
            flags = {"is_reexport": "pub" in node.text[:3] or "pub" in node.words}
            module = "::".join(path[:-1] or path)
            yield Statement(node, module, [binding], is_optional=is_moved or _is_conditional(node), **flags)
    for node in unit.nodes(Kind.NAMESPACE):
        if node.text.endswith(";") and node.parent is unit.root and not node.get(Slot.DECORATOR):
            yield Statement(node, f"self::{node.text_of(Slot.NAME).removeprefix('r#')}")


def surface(unit: Unit, imports: list[Statement]) -> Surface:
    bindings = [binding for one in imports if one.node.parent is unit.root for binding in one.bindings]
    names = {binding.local for binding in bindings}
    is_open = STAR in names or any(_GENERATOR.search(node.text) for node in unit.nodes(Kind.DECORATOR))
    for node in unit.root.children:
        if name := node.get(Slot.NAME) if node.kind in (*DEFINITIONS, Kind.NAMESPACE) else None:
            names.add(name.text.removeprefix("r#"))
        elif node.kind is not Kind.IMPORT:
            names.update(_ITEM.findall(node.text))
            is_open = is_open or node.kind in (Kind.CALL, Kind.RAISE, Kind.ASSERT)
    macros = tuple(_EXPORTED_MACRO.findall(unit.source.text))
    return Surface(frozenset(names - {STAR}), is_open=is_open, announces=macros)


def _is_conditional(node: Node) -> bool:
    attributes = (one.text for holder in (node, *node.ancestors()) for one in holder.all(Slot.DECORATOR))
    return any("cfg" in text and "cfg(test)" not in text for text in attributes)


def _leaves(statement: Node) -> Iterator[tuple[list[str], str, Node]]:
    """Each full path in a use tree, with the name that it binds and that name's node."""
    tokens = [token for token in _TOKEN.findall(statement.text) if token]
    keyword = "use" if "use" in tokens else "crate"
    places = {node.text: node for node in statement.walk() if not node.children}
    prefixes: list[list[str]] = [[]]
    path: list[str] = []
    for token in [*tokens[tokens.index(keyword) + 1 :], ","] if keyword in tokens else ():
        if token == "{":
            prefixes.append(prefixes[-1] + path)
        elif token not in ",}":
            path = [*path, token]
            continue
        elif path:
            full = prefixes[-1] + (path[:-2] if "as" in path[1:] else path)
            local = full[-2] if path == ["self"] and len(full) > 1 else path[-1]
            yield full, local, places.get(path[-1], statement)
        if token == "}" and len(prefixes) > 1:
            prefixes.pop()
        path = []
