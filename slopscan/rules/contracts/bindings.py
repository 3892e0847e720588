"""Where the names in a file get their values."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import bound_names, dotted, unwrapped
from slopscan.syntax.unit import Unit

_BINDERS = (Kind.PARAMETER, Kind.FIELD, Kind.ASSIGN, Kind.WITH, Kind.LOOP, Kind.CLAUSE)


class Binding(NamedTuple):
    site: Node
    value: Node | None
    """For a destructuring or a loop, the whole that the name is a part of. None for a parameter."""


def bindings_of(unit: Unit, name: Node) -> list[Binding]:
    """What binds a name in the nearest scope that has it, or a member such as `self.db` anywhere in the file."""
    table, text = unit.once(_table), dotted(name)
    scopes = [node for node in name.ancestors() if node.kind is Kind.FUNCTION]
    return next((table[scope, text] for scope in (*scopes, None) if (scope, text) in table), [])


def resolved(unit: Unit, node: Node) -> Node:
    """The value of a name that is bound once; any other expression as it is."""
    node = unwrapped(node)
    found = bindings_of(unit, node) if node.kind in (Kind.NAME, Kind.MEMBER) else []
    values = [binding.value for binding in found if not binding.value or binding.value.kind is not Kind.NULL]
    return unwrapped(values[0]) if len(values) == 1 and values[0] else node


def _table(unit: Unit) -> dict[tuple[Node | None, str], list[Binding]]:
    table: dict[tuple[Node | None, str], list[Binding]] = defaultdict(list)
    for site in sorted((node for kind in _BINDERS for node in unit.nodes(kind)), key=lambda node: node.index):
        scope = site.enclosing(Kind.FUNCTION)
        for target, value in _pairs(site):
            if target.kind is Kind.MEMBER:
                table[None, dotted(target)].append(Binding(site, value))
            for name in bound_names(target):
                table[scope, name.text].append(Binding(site, value))
    return table


def _pairs(site: Node) -> Iterator[tuple[Node, Node | None]]:
    targets = site.all(Slot.TARGET)
    values = [] if site.kind is Kind.PARAMETER else site.all(Slot.VALUE)
    for position, target in enumerate(targets):
        yield target, values[min(position, len(values) - 1)] if values else None
