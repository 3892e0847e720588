"""The imports of a file in any of the languages whose imports are resolved, and where it uses them."""

from collections import defaultdict

from slopscan.project.imports import go, java, javascript, python, rust
from slopscan.project.imports.model import Statement, Surface
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_READERS = {
    "python": (python.statements, python.surface),
    "javascript": (javascript.statements, javascript.surface),
    "go": (go.statements, go.surface),
    "rust": (rust.statements, rust.surface),
    "java": (java.statements, java.surface),
}


def import_statements(unit: Unit) -> list[Statement]:
    """For `unit.once`."""
    readers = _READERS.get(unit.language.group)
    return list(readers[0](unit)) if readers else []


def surface_of(unit: Unit) -> Surface | None:
    readers = _READERS.get(unit.language.group)
    return readers[1](unit, unit.once(import_statements)) if readers else None


def imported_name_uses(unit: Unit) -> dict[str, list[Node]]:
    """For `unit.once`: where each imported name occurs, imports aside. A dotted name counts as its first part."""
    statements = unit.once(import_statements)
    wanted = {binding.local.partition(".")[0].encode() for one in statements for binding in one.bindings}
    holders = {binding.node for one in statements for binding in one.bindings} | set(unit.nodes(Kind.IMPORT))
    inside = {index for holder in holders for index in range(holder.index, holder.stop)}
    uses: dict[str, list[Node]] = defaultdict(list)
    data = unit.source.data
    for node in (*unit.nodes(Kind.NAME), *unit.nodes(Kind.TYPE)) if wanted else ():
        name = data[node.start : node.end]
        if node.kind is Kind.TYPE:
            name = name.partition(b".")[0]
        if name in wanted and node.index not in inside:
            uses[name.decode()].append(node)
    return dict(uses)
