from collections.abc import Iterator

from slopscan.density.complexity import complexities
from slopscan.findings import Level
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.unit import Unit


@rule(Unit, item=15, level=Level.WARNING, languages=EVERY_LANGUAGE, threshold=5)
def deep_nesting(unit: Unit) -> Iterator[Hit]:
    """Branches and loops are nested five deep. One level less is a hint.

    ## Why it matters
    To follow the innermost line, a reader must hold every condition around it in mind.

    ## Not reported
    `else if` chains, which stay at one level, and `try` and `with` blocks. An inner function counts anew.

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
        if measured.deepest and measured.nesting >= limit - 1:
            is_over = measured.nesting >= limit
            yield Hit(
                measured.deepest,
                f"{measured.function.title} nests {measured.nesting} levels of branches and loops here."
                + ("" if is_over else " Could it be flatter?"),
                "Exit early on the outer conditions, or move the inner levels into a function.",
                level=None if is_over else Level.HINT,
                key="deepest",
            )
