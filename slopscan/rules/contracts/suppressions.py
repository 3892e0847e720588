"""Suppression comments, and the rules that keep them honest."""

from bisect import bisect_right
from collections.abc import Iterator

from msgspec import Struct

from slopscan.errors import suggestion
from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Level, Location
from slopscan.patterns import regex
from slopscan.rules.catalogue import all_rules
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.comments import Comment
from slopscan.syntax.kinds import Kind
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

_DIRECTIVE = regex(r"slopscan:\s*ignore\s*(?:\[([^\]]*)\])?(.*)")


class Suppression(Struct, frozen=True, array_like=True):
    at: Location
    rule: str
    has_reason: bool
    lines: tuple[int, ...]
    """The lines that it speaks for: its own, and for one on a line of its own, that of the code below."""


def _collect(unit: Unit) -> Iterator[Suppression]:
    for comment in unit.directives:
        for directive in _DIRECTIVE.finditer(comment.text):
            has_reason = any(letter.isalpha() for letter in directive[2])
            for name in (directive[1] or "").split(","):
                yield Suppression(locate(comment.node), name.strip(), has_reason, _lines(unit, comment))


def _lines(unit: Unit, comment: Comment) -> tuple[int, ...]:
    line = comment.node.line
    if comment.is_trailing:
        return (line,)
    position = bisect_right(unit.source_lines, line)
    below = unit.source_lines[position : position + 1]
    decorated = [locate(node.parent).line for node in unit.nodes(Kind.DECORATOR) if node.parent and node.line in below]
    return (line, comment.node.end_line + 1, *below, *decorated)


SUPPRESSIONS = Collector("suppressions", Suppression, _collect)


def used_suppressions(_: Repository) -> set[Suppression]:
    """For `repo.once`. The engine adds each one that it applies, and each that it is in no position to judge."""
    return set()


@rule(Unit, item=12, level=Level.WARNING, languages=EVERY_LANGUAGE)
def invalid_suppression(unit: Unit) -> Iterator[Hit]:
    """A `slopscan: ignore` comment names no known rule, or gives no reason. It suppresses nothing.

    ## Why it matters
    Without a reason, the next reader cannot tell a considered exception from a silenced fault.

    ## Not reported
    `slopscan: ignore[RULE] reason`, on the finding's line or on the line above it.

    ## Example
    ```python
    rate = 1 if paid else 1  # slopscan: ignore[identical-branches]
    ```
    Instead:
    ```python
    rate = 1 if paid else 1  # slopscan: ignore[identical-branches] the rates part in March
    ```
    """
    remedy = "Repair the finding and delete the comment, or write `slopscan: ignore[RULE] reason`."
    for found in unit.once(SUPPRESSIONS.gather):
        if found.rule not in all_rules():
            named = f"`{found.rule}`, which is no rule" if found.rule else "no rule"
            message = f"This suppression names {named}.{suggestion(found.rule, all_rules())}"
            yield Hit(found.at, message, remedy, key=found.rule)
        elif not found.has_reason:
            yield Hit(found.at, f"This suppression of `{found.rule}` gives no reason.", remedy, key=found.rule)


@rule(Repository, item=12, level=Level.WARNING, languages=EVERY_LANGUAGE, needs=[SUPPRESSIONS])
def stale_suppression(repo: Repository) -> Iterator[Hit]:
    """A `slopscan: ignore` comment no longer suppresses anything.

    ## Why it matters
    It misleads the reader, and will hide the next real finding on that line.

    ## Not reported
    Suppressions of rules that are switched off, or that run only on a change.

    ## Example
    ```python
    total = 0  # slopscan: ignore[identical-branches] the rates part in March
    ```
    Instead:
    ```python
    total = 0
    ```
    """
    for found in repo.facts(SUPPRESSIONS):
        if found not in repo.once(used_suppressions):
            message = f"There is no `{found.rule}` finding here for this comment to suppress."
            yield Hit(found.at, message, "Delete the comment.", key=found.rule)
