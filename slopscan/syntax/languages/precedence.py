"""Regroups expressions that the Swift and Kotlin grammars bind in the wrong order."""

from collections.abc import Mapping

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.language import Refiner
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import shaped_copy

_CLOSED = "parenthesized"
_OPEN_ENDED = (Kind.BINARY, Kind.UNARY, Kind.AWAIT, Kind.TERNARY)
_LEVELS = ("||", "&&", "== != < > <= >=", "??", "... ..<", "+ - | ^", "* / % &", "<< >>")
_SWIFT_RANKS: Mapping[str, int] = {sign: rank for rank, signs in enumerate(_LEVELS) for sign in signs.split()}


def parenthesized(node: Node) -> list[Node]:
    """Splices parentheses, and notes that what they held must not be regrouped."""
    for child in node.children:
        child.slot = None
        if child.kind in _OPEN_ENDED:
            child.type = _CLOSED
    return node.children


def suffix(refine: Refiner) -> Refiner:
    """Before `refine`, moves the call or member of `!a.b()` or `x + f(y)` to the last operand, where it belongs."""

    def bind(node: Node) -> list[Node] | None:
        spine = node.children[:1]
        while spine and _is_open(spine[-1]):
            spine.append(spine[-1].children[-1])
        if len(spine) < 2:
            return refine(node) if spine else None
        operand, outermost = spine.pop(), spine[0]
        slot, operand.slot, outermost.slot = operand.slot, outermost.slot, None
        node.children[0], node.start = operand, operand.start
        for outer in spine:
            outer.end = node.end
        refine(node)
        spine[-1].children[-1] = shaped_copy(node, slot)
        return [outermost]

    return bind


def by_rank(node: Node) -> None:
    """Rotates `a && (b || c)` and `(a + b) * c` back where the parentheses are the grammar's own."""
    while len(node.children) == 2 and (rank := _SWIFT_RANKS.get(node.operator)) is not None:
        left, right = node.children
        if _binds_looser(right, rank):
            _exchange(node, right, [left, right.children[0]], [right, right.children[1]])
            node = right
        elif _binds_looser(left, rank):
            _exchange(node, left, [left.children[1], right], [left.children[0], left])
            node = left
        else:
            return


def _exchange(outer: Node, inner: Node, inner_operands: list[Node], outer_operands: list[Node]) -> None:
    outer.words, inner.words = inner.words, outer.words
    outer.children, inner.children = outer_operands, inner_operands
    inner.start, inner.end = inner_operands[0].start, inner_operands[1].end
    for left, right in (outer_operands, inner_operands):
        left.slot, right.slot = Slot.LEFT, Slot.RIGHT


def _binds_looser(operand: Node, rank: int) -> bool:
    is_binary = operand.kind is Kind.BINARY and operand.type != _CLOSED and len(operand.children) == 2
    return is_binary and _SWIFT_RANKS.get(operand.operator, rank) < rank


def _is_open(node: Node) -> bool:
    """Whether it ends in an operand, as `-a` does and `a!!` does not."""
    return node.kind in _OPEN_ENDED and node.type != _CLOSED and bool(node.children) and "!!" not in node.words
