from collections.abc import Iterator

from slopscan.density.complexity import Complexity, complexities
from slopscan.findings import Level
from slopscan.rules.change import Change
from slopscan.rules.complexity.tangles import count_branches, is_complex
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_MARKED_GROWTH = 1.1
_MANY_BRANCHES = 4
_STEEP_GROWTH = 1.5


@rule(Change, item=6, level=Level.WARNING, languages=EVERY_LANGUAGE, threshold=2)
def erosion(change: Change) -> Iterator[Hit]:
    """The change adds two or more branches to a function that was already too complex.

    It is a warning when it adds four or more, and raises the cognitive complexity by half. Less is a hint.

    ## Why it matters
    Each patch looks small, so a function that nobody can follow keeps growing, one special case at a time.

    ## Not reported
    A single new branch, growth of under a tenth, and functions that were within the limit of `complex-function`,
    which reports them when they cross it.

    ## Example
    ```python
    # before: tax.py
    def totals(orders):
        for order in orders:
            for line in order.lines:
                for tax in line.taxes:
                    if tax.local and not order.exempt:
                        for band in tax.bands:
                            if band.applies:
                                yield band.low if line.food else band.high if order.large else 0
                    elif tax.federal:
                        yield tax.low if order.small else tax.high
    # after: tax.py
    def totals(orders):
        for order in orders:
            for line in order.lines:
                for tax in line.taxes:
                    if tax.local and not order.exempt:
                        for band in tax.bands:
                            if band.applies:
                                yield band.low if line.food else band.high if order.large else 0
                    elif tax.federal:
                        yield tax.low if order.small else tax.high
                    elif tax.customs:
                        yield tax.low if line.gift else tax.high
    ```
    Instead:
    ```python
    def totals(orders):
        for order in orders:
            for line in order.lines:
                yield from (amount(order, line, tax) for tax in line.taxes)
    ```
    """
    old = {
        measured.function.node: measured
        for file in change.files
        if file.before and (unit := file.before.unit)
        for measured in unit.once(complexities)
        if is_complex(unit, measured)
    }
    for file in change.files if old else ():
        if file.after and file.after.unit:
            yield from _eroded(change, file.after.unit, old)


def _eroded(change: Change, unit: Unit, old: dict[Node, Complexity]) -> Iterator[Hit]:
    for now in unit.once(complexities):
        function = now.function
        predecessor = change.predecessor(function)
        was = old.get(predecessor.node) if predecessor else None
        if not was or now.cognitive < was.cognitive * _MARKED_GROWTH or not is_complex(unit, now):
            continue
        added = count_branches(function.node) - count_branches(was.function.node)
        if added >= unit.thresholds["erosion"]:
            is_slight = added < _MANY_BRANCHES or now.cognitive < was.cognitive * _STEEP_GROWTH
            yield Hit(
                function.node,
                f"{function.title} was already too complex, and this change adds {added} more branches:"
                f" its cognitive complexity goes from {was.cognitive} to {now.cognitive}."
                + (" Could they live elsewhere?" if is_slight else ""),
                "Put the new logic in a function of its own and call that.",
                level=Level.HINT if is_slight else None,
            )
