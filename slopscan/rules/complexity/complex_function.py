from collections.abc import Iterator

from slopscan.density.complexity import Complexity, complexities
from slopscan.findings import Level
from slopscan.rules.change import Change
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_BRANCHES = frozenset({Kind.IF, Kind.LOOP, Kind.CASE, Kind.HANDLER, Kind.TERNARY})
_MIN_ARMS = 8
_MOST_BRANCHES_IN_AN_ARM = 1
_MOST_BRANCHES_BESIDE_A_DISPATCH = 4
_MIN_COMPLEXITY_ADDED = 3
_WIDE_CHOICE = 6
_FAR_OVER_FOR_A_CHOICE = 4
_MARKED_GROWTH = 1.1
_FAR_OVER = {1.5: 150, 2: 100, 3: 0}
"""For a multiple of the threshold, the length from which a function beyond it is a warning."""


@rule(Unit, item=6, level=Level.WARNING, languages=EVERY_LANGUAGE, threshold=30)
def complex_function(unit: Unit) -> Iterator[Hit]:
    """A function's cognitive complexity is over 90, over 60 in 100 lines, or over 45 in 150. Over 30 is a hint.

    ## Why it matters
    Each branch costs one, and one more for every level that it is nested. Past 30, nobody can keep the paths in
    mind or test them all, and each edit adds another special case. The threshold sets the 30, and the other
    complexities scale with it. A function that is mostly one wide `switch` is a hint up to 120.

    ## Not reported
    Flat runs of checks, flat dispatch with one short arm for each case, and tests. An inner function counts anew.
    A function that was already too complex is not reported again when edited; see `erosion`.

    ## Example
    ```python
    def totals(orders):
        for order in orders:
            for line in order.lines:
                if line.taxed:
                    for tax in line.taxes:
                        if tax.local and not order.exempt:
                            yield tax.low if line.food else tax.high
                        elif tax.federal:
                            yield tax.low if order.small else tax.high
                elif line.gift:
                    yield 0 if order.member else line.fee
    ```
    Instead:
    ```python
    def totals(orders):
        for order in orders:
            for line in order.lines:
                yield from taxes(order, line) if line.taxed else fees(order, line)
    ```
    """
    limit = unit.thresholds["complex-function"]
    for measured in unit.once(complexities):
        if _is_complex(unit, measured):
            function = measured.function
            lines = unit.count_source_lines(function.node)
            is_far_over = _is_far_over(measured, lines, limit)
            yield Hit(
                function.node,
                f"{function.title} has a cognitive complexity of {measured.cognitive} (limit {limit})"
                f" in {lines} lines.{'' if is_far_over else ' Does it do more than one job?'}",
                f"Move its steps into functions of their own, starting with {_heaviest_part(function)}.",
                level=None if is_far_over else Level.HINT,
                key="complex",
            )


@rule(Change, item=6, level=Level.WARNING, languages=EVERY_LANGUAGE, threshold=2)
def erosion(change: Change) -> Iterator[Hit]:
    """The change adds two or more branches to a function that was already too complex.

    ## Why it matters
    Each patch looks small, so a function that nobody can follow keeps growing, one special case at a time.

    ## Not reported
    A single new branch, edits that leave the function no harder to follow, and functions that were within the limit
    of `complex-function`, which reports them when they cross it. Growth of under a tenth is a hint.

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
        if _is_complex(unit, measured)
    }
    for file in change.files if old else ():
        if file.after and file.after.unit:
            yield from _eroded(change, file.after.unit, old)


def _eroded(change: Change, unit: Unit, old: dict[Node, Complexity]) -> Iterator[Hit]:
    for now in unit.once(complexities):
        function = now.function
        predecessor = change.predecessor(function)
        was = old.get(predecessor.node) if predecessor else None
        if not was or now.cognitive - was.cognitive < _MIN_COMPLEXITY_ADDED or not _is_complex(unit, now):
            continue
        added = _count_branches(function.node) - _count_branches(was.function.node)
        if added >= unit.thresholds["erosion"]:
            is_slight = now.cognitive < was.cognitive * _MARKED_GROWTH
            yield Hit(
                function.node,
                f"{function.title} was already too complex, and this change adds {added} more branches:"
                f" its cognitive complexity goes from {was.cognitive} to {now.cognitive}."
                + (" Could they live elsewhere?" if is_slight else ""),
                "Put the new logic in a function of its own and call that.",
                level=Level.HINT if is_slight else None,
            )


def _is_complex(unit: Unit, measured: Complexity) -> bool:
    function = measured.function
    if measured.cognitive <= unit.thresholds["complex-function"] or unit.is_test_code(function.node):
        return False
    is_flat = measured.nesting <= 1 and measured.cognitive <= measured.cyclomatic + 1
    is_table = measured.cyclomatic > measured.cognitive * 1.5
    return not (is_flat or is_table or _is_dispatch(function))


def _is_far_over(measured: Complexity, lines: int, limit: int) -> bool:
    """A function that is mostly one wide choice is read an arm at a time, so it is given more room."""
    function = measured.function
    choice = _widest_choice(function)
    if (
        choice
        and len(_arms(choice)) >= _WIDE_CHOICE
        and _count_branches(choice) * 3 >= _count_branches(function.node) * 2
    ):
        return measured.cognitive > limit * _FAR_OVER_FOR_A_CHOICE
    return any(measured.cognitive > limit * times and lines >= least for times, least in _FAR_OVER.items())


def _widest_choice(function: Function) -> Node | None:
    choices = (node for node in function.own_nodes if node.kind in (Kind.SWITCH, Kind.IF))
    return max(choices, key=lambda node: len(_arms(node)), default=None)


def _is_dispatch(function: Function) -> bool:
    """Nearly all of it is one `switch` or `else if` chain with many simple arms."""
    choice = _widest_choice(function)
    if not choice or len(arms := _arms(choice)) < _MIN_ARMS:
        return False
    beside = _count_branches(function.node) - _count_branches(choice)
    busiest = max(map(_count_branches, arms))
    return beside <= _MOST_BRANCHES_BESIDE_A_DISPATCH and busiest <= _MOST_BRANCHES_IN_AN_ARM


def _arms(choice: Node) -> list[Node]:
    if choice.kind is Kind.SWITCH:
        return [child for child in choice.children if child.kind is Kind.CASE]
    arms: list[Node] = []
    link: Node | None = choice
    while link and link.kind is Kind.IF:
        arms += link.all(Slot.BODY)
        link = link.get(Slot.ELSE)
    return [*arms, link] if link else arms


def _count_branches(node: Node) -> int:
    return sum(inner.kind in _BRANCHES for inner in node.walk_until(DEFINITIONS))


def _heaviest_part(function: Function) -> str:
    """The statement with the most branches, among those that are well short of the whole function."""
    body = function.node.get(Slot.BODY) or function.node
    most = (body.stop - body.index) * 2 // 3
    parts, pending = [], list(body.children)
    while pending:
        node = pending.pop()
        if node.is_statement and node.stop - node.index <= most:
            parts.append(node)
        elif node.kind not in DEFINITIONS:
            pending += node.children
    part = max((one for one in parts if one.kind not in DEFINITIONS), key=_count_branches, default=body)
    return f"lines {part.line}-{part.end_line}" if part.end_line > part.line else f"line {part.line}"
