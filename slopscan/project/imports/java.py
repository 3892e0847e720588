"""Java's imports, and the members of the class that a file declares."""

from collections.abc import Iterator

from slopscan.project.imports.model import STAR, WHOLE, Binding, Statement, Surface
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.unit import Unit


def statements(unit: Unit) -> Iterator[Statement]:
    for node in unit.nodes(Kind.IMPORT):
        if not node.children:
            continue
        path = node.children[0].text
        owner, _, last = path.rpartition(".")
        if len(node.children) > 1:
            yield Statement(node, path, [Binding(STAR, STAR, node)])
        elif "static" in node.words:
            yield Statement(node, owner, [Binding(last, last, node)])
        else:
            yield Statement(node, path, [Binding(WHOLE, last, node)])


def surface(unit: Unit, _: list[Statement]) -> Surface:
    outer = [found for found in unit.classes if found.parent is None]
    members = (member for found in outer for member in found.statements)
    names = {part.text for member in members for part in (*member.all(Slot.NAME), *member.all(Slot.TARGET))}
    # Bases, enums, records and annotation processors all add members.
    is_plain = all(found.node.type == "class_declaration" and not found.bases for found in outer)
    return Surface(frozenset({*names, "class", "this"}), is_open=not is_plain or "lombok" in unit.source.text)
