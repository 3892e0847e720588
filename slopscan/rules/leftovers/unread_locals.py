"""Finds the locals that are given a value and never read. Any other name of the same spelling counts as a read."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from slopscan.syntax.kinds import LITERALS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit


class UnreadLocal(NamedTuple):
    name: Node
    statement: Node
    """The one that declares it, or first assigns it."""
    function: Node
    scope: Node
    """Where it can be read."""
    writes: list[Node]
    """Every statement that names it, the first included."""

    @property
    def values(self) -> list[Node]:
        return [value for write in self.writes for value in write.all(Slot.VALUE)]


def unread_locals(unit: Unit) -> Iterator[UnreadLocal]:
    data = unit.source.data
    introduced = [
        (name, statement)
        for statement in unit.nodes(Kind.ASSIGN)
        if statement.is_statement
        for name in _introduced(unit, statement)
    ]
    spelled: dict[bytes, list[Node]] = {data[name.start : name.end]: [] for name, _ in introduced}
    for node in unit.nodes(Kind.NAME) if spelled else ():
        if (same := spelled.get(data[node.start : node.end])) is not None:
            same.append(node)
    judged: dict[Node, set[str]] = defaultdict(set)
    for name, statement in introduced:
        function = statement.enclosing(Kind.FUNCTION, Kind.CLASS)
        if not function or function.kind is Kind.CLASS:
            continue
        scope = _block_scope(unit, statement) or function
        if name.text in judged[scope]:
            continue
        judged[scope].add(name.text)
        same = spelled[data[name.start : name.end]]
        inside = same[bisect_left(same, scope.index, key=_index) : bisect_left(same, scope.stop, key=_index)]
        others = [node for node in inside if node is not name]
        if all(_is_only_written(node, statement) for node in others):
            yield UnreadLocal(name, statement, function, scope, [statement, *(node.parent or node for node in others)])


def _index(node: Node) -> int:
    return node.index


def _introduced(unit: Unit, statement: Node) -> list[Node]:
    """A lone name, or those picked from an object by key. Beside a rest element, a name also omits its key."""
    is_new = Trait.DECLARATION in statement.words if unit.language.declares_variables else statement.words == ("=",)
    target = statement.get(Slot.TARGET) if is_new else None
    if target and target.kind is Kind.NAME:
        return [target] if len(statement.all(Slot.TARGET)) == 1 else []
    if target and target.kind is Kind.MAP and not any("..." in part.words for part in target.children):
        values = (part.get(Slot.VALUE) for part in target.children if part.kind is Kind.PAIR)
        return [value for value in values if value and value.kind is Kind.NAME]
    return []


def _block_scope(unit: Unit, statement: Node) -> Node | None:
    """None where its names can be read throughout the function."""
    is_hoisted = unit.language.group == "javascript" and "var" in statement.words
    block = statement.parent
    if is_hoisted or not unit.language.declares_variables or not block or not block.parent:
        return None
    # Cases may share their variables, and the condition of a `do` loop may see those of its body.
    return block.enclosing(Kind.SWITCH, Kind.LOOP) if block.parent.kind in (Kind.CASE, Kind.LOOP) else block


def _is_only_written(name: Node, first: Node) -> bool:
    """On anything but a literal, `+=` may change an object that others hold."""
    write = name.parent
    if not write or name.slot is not Slot.TARGET or write.kind is not Kind.ASSIGN or not write.is_statement:
        return False
    if write.operator == "=":
        return Trait.DECLARATION not in write.words or write.parent is first.parent
    initial = first.get(Slot.VALUE)
    return write.operator in ("+=", "-=", "++", "--") and initial is not None and initial.kind in LITERALS
