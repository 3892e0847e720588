"""Cyclomatic complexity, cognitive complexity and nesting, written once for every language."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_SHORT_CIRCUITS = frozenset({"&&", "||", "??"})
_NESTING = frozenset({Kind.IF, Kind.LOOP, Kind.SWITCH, Kind.HANDLER, Kind.TERNARY, Kind.COMPREHENSION})
_RELEVANT = _NESTING | {Kind.CASE, Kind.TRY, Kind.CLAUSE, Kind.ASSERT, Kind.BINARY}


class Complexity(Struct):
    function: Function
    cyclomatic: int = 1
    """Paths through the function, counted as radon counts them."""
    cognitive: int = 0
    """Sonar's measure: each break in the flow costs one, and one more for each level that it is nested."""
    sequences: int = 0
    """The part of `cognitive` that comes from `&&` and `||`."""
    deepest: Sequence[Node] = ()
    """The first of the longest chains of nested branches and loops, outermost first."""

    @property
    def branching(self) -> int:
        """The part of `cognitive` that comes from branches and loops."""
        return self.cognitive - self.sequences

    @property
    def nesting(self) -> int:
        """The most branches and loops around one statement. An `else if` is no deeper than its `if`."""
        return len(self.deepest)


def complexities(unit: Unit) -> list[Complexity]:
    """For `unit.once`. An inner function counts anew, unless it is a lambda of one expression."""
    inline = {function.node for function in unit.functions if function.is_inline}
    measured = (function for function in unit.functions if function.node.get(Slot.BODY))
    return [_measure(function, inline) for function in measured if function.node not in inline]


def is_else_if(node: Node) -> bool:
    """Also for an `if` that stands alone in an `else` block, and for a chained ternary."""
    parent = node.parent
    if parent and parent.kind is Kind.BLOCK and len(parent.children) == 1:
        return node.kind is Kind.IF and parent.slot is Slot.ELSE and _kind_of(parent.parent) is Kind.IF
    return node.slot is Slot.ELSE and node.kind is _kind_of(parent) and node.kind in (Kind.IF, Kind.TERNARY)


def _measure(function: Function, inline: set[Node]) -> Complexity:
    result = Complexity(function)
    around: list[Node] = []
    assertion_stop = 0
    for node in _branch_points(function, inline):
        while around and not around[-1].contains(node):
            around.pop()
        if node.index >= assertion_stop:
            result.cyclomatic += _paths(node)
        if node.kind is Kind.ASSERT:
            assertion_stop = node.stop
        elif node.kind is Kind.BINARY:
            result.sequences += _starts_sequence(node)
        elif node.kind in _NESTING:
            _add_structure(result, node, around)
    result.cognitive += result.sequences
    return result


def _add_structure(result: Complexity, node: Node, around: list[Node]) -> None:
    otherwise = node.get(Slot.ELSE) if node.kind is Kind.IF else None
    if otherwise and otherwise.kind is Kind.BLOCK and not any(map(is_else_if, otherwise.children[:1])):
        result.cognitive += 1
    if is_else_if(node):
        result.cognitive += 1
        return
    outer = [one for one in around if not _is_in_header(node, one)]
    result.cognitive += 1 + len(outer)
    around.append(node)
    levels = [one for one in (*outer, node) if one.kind not in (Kind.TERNARY, Kind.COMPREHENSION)]
    if len(levels) > result.nesting:
        result.deepest = levels


def _branch_points(function: Function, inline: set[Node]) -> Iterator[Node]:
    pending = [iter(function.own_nodes)]
    while pending:
        node = next(pending[-1], None)
        if node is None:
            pending.pop()
        elif node.kind in _RELEVANT:
            yield node
        elif node in inline:
            pending.append(node.walk_until((Kind.FUNCTION, Kind.CLASS)))


def _paths(node: Node) -> int:
    match node.kind:
        case Kind.BINARY:
            return node.operator in _SHORT_CIRCUITS
        case Kind.LOOP:
            return 1 + (node.get(Slot.ELSE) is not None)
        case Kind.TRY:
            return node.get(Slot.ELSE) is not None
        case Kind.CASE:
            return Trait.DEFAULT not in node.words
    return node.kind not in (Kind.SWITCH, Kind.COMPREHENSION)


def _starts_sequence(node: Node) -> bool:
    """`a && b && c` is one sequence; `a && b || c` is two. A default given with `??` costs nothing."""
    parent = node.parent
    continued = parent is not None and parent.kind is Kind.BINARY and parent.operator == node.operator
    return node.operator in ("&&", "||") and not continued


def _is_in_header(node: Node, outer: Node) -> bool:
    header = outer.get(Slot.CONDITION) or (outer.get(Slot.VALUE) if outer.kind is not Kind.COMPREHENSION else None)
    return header is not None and header.contains(node)


def _kind_of(node: Node | None) -> Kind | None:
    return node.kind if node else None
