"""What can be known about the values in a test without running it."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from slopscan.rules.testing.assertions import Assertion, meaning_of
from slopscan.rules.testing.matchers import Relation, opposite
from slopscan.syntax.kinds import LITERALS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import bound_names, unwrapped

_ARITHMETIC = frozenset({Kind.NUMBER, Kind.BINARY})
_COMPARISONS: dict[Relation, Callable[[float, float], bool]] = {
    Relation.EQUAL: operator.eq,
    Relation.UNEQUAL: operator.ne,
    Relation.ABOVE: operator.gt,
    Relation.BELOW: operator.lt,
}


def single_values(scope: Node) -> dict[str, Node]:
    """The value of each variable that is assigned just once in `scope`."""
    assigned: dict[str, list[Node | None]] = defaultdict(list)
    for target in scope.walk():
        if target.slot is Slot.TARGET and (holder := target.parent):
            value = holder.get(Slot.VALUE) if holder.kind is Kind.ASSIGN and holder.operator in ("=", "") else None
            for name in bound_names(target):
                assigned[name.text].append(value)
    return {name: unwrapped(values[0]) for name, values in assigned.items() if len(values) == 1 and values[0]}


def alternatives(condition: Node, joint: str = "||") -> list[Node]:
    """The operands of a chain of one operator."""
    found, pending = [], [condition]
    while pending:
        node = pending.pop()
        if node.kind is Kind.BINARY and node.operator == joint:
            pending += reversed(node.children)
        else:
            found.append(node)
    return found


def squeezed(node: Node) -> str:
    """Its text without layout, trailing commas or a style of quotes."""
    return "".join(node.text.split()).replace("'", '"').replace(",)", ")").replace(",]", "]").replace(",}", "}")


def leaves(node: Node) -> Counter[str]:
    """The names and literals in it."""
    return Counter(squeezed(part) for part in node.walk() if not part.children)


def holds_for_constants(relation: Relation, operands: Sequence[Node]) -> bool:
    first = operands[0]
    if len(operands) == 2 and all(part.kind in _ARITHMETIC for one in operands for part in one.walk()):
        return _holds_for_numbers(relation, *operands)
    if first.kind not in LITERALS or first.children:
        return False
    if len(operands) == 2:
        return relation is Relation.EQUAL and first.text == operands[1].text
    if meaning := meaning_of(first):
        return relation is meaning
    return relation in (Relation.TRUE, Relation.PRESENT) and first.unquoted not in ("", "0", "0.0")


def _holds_for_numbers(relation: Relation, left: Node, right: Node) -> bool:
    """Arithmetic is taken to be right, or the test would never have passed."""
    if not (left.text.isdecimal() and right.text.isdecimal()):
        return relation is Relation.EQUAL and bool(left.children or right.children or left.text == right.text)
    return relation in _COMPARISONS and _COMPARISONS[relation](float(left.text), float(right.text))


def always_fails(assertion: Assertion) -> bool:
    operands = assertion.operands
    return assertion.relation is Relation.FAIL or bool(
        operands and holds_for_constants(opposite(assertion.relation), operands)
    )
