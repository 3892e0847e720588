from collections.abc import Iterator, Sequence

from slopscan.clones.certainty import worded
from slopscan.density.complexity import is_else_if
from slopscan.findings import Level
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import quote, same_code
from slopscan.syntax.unit import Unit

_MIN_STATEMENTS_IN_A_CHAIN = 3
"""Short arms of a chain often repeat on purpose, to keep one case to an arm."""
_MIN_STATEMENTS_TO_WARN_IN_A_CHAIN = 5


@rule(Unit, item=2, level=Level.WARNING, languages=EVERY_LANGUAGE)
def identical_branches(unit: Unit) -> Iterator[Hit]:
    """Both sides of a condition do the same thing.

    ## Why it matters
    Either the condition is needless, or one side was pasted and never edited.

    ## Not reported
    Neighbouring arms of an `else if` chain with one or two statements each, and conditions that bind a name
    or narrow a type, after which the same text may be other code. Arms of three or four statements are a hint.

    ## Example
    ```python
    if user.is_admin:
        limit = quota(user)
    else:
        limit = quota(user)
    ```
    Instead:
    ```python
    limit = quota(user)
    ```
    """
    for node in (*unit.nodes(Kind.IF), *unit.nodes(Kind.TERNARY)):
        condition, otherwise = node.get(Slot.CONDITION), node.get(Slot.ELSE)
        if not condition or not otherwise or _narrows(unit, condition):
            continue
        chained = node.kind is Kind.IF and otherwise.kind is Kind.IF
        first, second = node.statements(), otherwise.statements() if chained else node.statements(Slot.ELSE)
        least = _MIN_STATEMENTS_IN_A_CHAIN if chained or is_else_if(node) else 1
        if len(first) < least or not _same(first, second):
            continue
        if not chained:
            message = f"The code is the same whether or not {quote(condition.text)} holds."
            yield Hit(node, message, "Correct the side that should differ, or drop the condition.")
        elif not otherwise.get(Slot.SETUP):
            level = Level.HINT if len(first) < _MIN_STATEMENTS_TO_WARN_IN_A_CHAIN else Level.WARNING
            message = worded(f"This arm repeats the one for {quote(condition.text)} above it.", level)
            yield Hit(otherwise, message, "Join the two conditions in one arm.", level)


def _same(first: Sequence[Node], second: Sequence[Node]) -> bool:
    return len(first) == len(second) and all(map(same_code, first, second))


def _narrows(unit: Unit, condition: Node) -> bool:
    tests_type = any({"typeof", "instanceof"} & set(part.words) for part in condition.walk())
    return bool(condition.find(Kind.ASSIGN)) or (tests_type and unit.language.name != "javascript")
