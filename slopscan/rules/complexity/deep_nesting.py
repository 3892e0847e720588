from collections.abc import Iterator, Sequence
from itertools import pairwise

from slopscan.density.complexity import complexities
from slopscan.findings import Level
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.kinds import EXITS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit
from slopscan.wording import listed

_LEAST_GUARDS_FOR_A_HINT = 2
_LONGEST_EXIT = 2


@rule(Unit, item=15, level=Level.WARNING, languages=EVERY_LANGUAGE, threshold=5)
def deep_nesting(unit: Unit) -> Iterator[Hit]:
    """Branches and loops are nested five deep, mostly for want of early exits, or seven deep in any way.

    ## Why it matters
    To follow the innermost line, a reader must hold every condition around it in mind. Five levels are a warning
    when all could be early exits, or when three could and one condition is split over two; six, when four could.
    Other nests of five or six are a hint, and so are those of four that early exits would flatten.

    ## Not reported
    `else if` chains, which stay at one level, `try` and `with` blocks, and loops directly inside loops, as over
    the axes of a grid. Four levels that early exits would not flatten. Tests. An inner function counts anew.

    ## Example
    ```python
    def notify(teams):
        for team in teams:
            if team.active:
                for user in team.users:
                    if user.email:
                        if user.subscribed:
                            send(user)
    ```
    Instead:
    ```python
    def notify(teams):
        users = (user for team in teams if team.active for user in team.users)
        for user in users:
            if user.email and user.subscribed:
                send(user)
    ```
    """
    limit = unit.thresholds["deep-nesting"]
    for measured in unit.once(complexities):
        levels = measured.deepest
        if not levels or len(levels) < limit - 1 or unit.is_test_code(levels[-1]):
            continue
        guards = [level for level in levels if _could_exit_early(level)]
        depth = len(levels) - sum(outer.kind is inner.kind is Kind.LOOP for outer, inner in pairwise(levels))
        is_over = depth > limit + 1 or _is_arrow(unit, levels, guards, limit)
        if is_over or depth >= limit or len(guards) >= _LEAST_GUARDS_FOR_A_HINT:
            yield Hit(
                levels[-1],
                f"{measured.function.title} nests {len(levels)} levels of branches and loops here."
                + ("" if is_over else " Could it be flatter?"),
                _remedy(guards),
                level=None if is_over else Level.HINT,
                key="deepest",
            )


def _is_arrow(unit: Unit, levels: Sequence[Node], guards: list[Node], limit: int) -> bool:
    if len(guards) >= (limit - 1 if len(levels) > limit else limit):
        return True
    is_split = any(_is_one_condition(unit, outer, inner) for outer, inner in pairwise(levels))
    return is_split and len(levels) >= limit and len(guards) >= limit - 2


def _is_one_condition(unit: Unit, outer: Node, inner: Node) -> bool:
    """Whether an `if` holds only another, with no `else` and no comment that tells them apart."""
    are_plain = all(one.kind is Kind.IF and not one.get(Slot.ELSE) for one in (outer, inner))
    return are_plain and list(outer.statements()) == [inner] and not unit.comments_between(outer.line, inner.line - 1)


def _could_exit_early(level: Node) -> bool:
    """Whether it is an `if` that wraps all that is left of its block, or whose other arm only leaves."""
    if level.kind is not Kind.IF:
        return False
    if otherwise := level.get(Slot.ELSE):
        return otherwise.kind is Kind.BLOCK and (_leaves(otherwise.children) or _leaves(level.statements()))
    return level.next is None or level.next.kind in EXITS


def _leaves(arm: Sequence[Node]) -> bool:
    return 0 < len(arm) <= _LONGEST_EXIT and arm[-1].kind in EXITS


def _remedy(guards: list[Node]) -> str:
    if len(guards) < _LEAST_GUARDS_FOR_A_HINT:
        return "Move the inner levels into a function."
    lines = listed((str(guard.line) for guard in guards), most=5)
    return f"Merge the conditions on lines {lines}, or turn them into early exits."
