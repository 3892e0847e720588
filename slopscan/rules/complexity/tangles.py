"""Which functions are too complex, and which of those beyond doubt."""

from slopscan.density.complexity import Complexity
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import DEFINITIONS, EXITS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_BRANCHES = frozenset({Kind.IF, Kind.LOOP, Kind.CASE, Kind.HANDLER, Kind.TERNARY})
_MIN_ARMS = 8
_MOST_BRANCHES_IN_AN_ARM = 1
_MOST_BRANCHES_BESIDE_A_DISPATCH = 4
_SHALLOW_COST_OF_A_BRANCH = 2
_MIN_STATEMENTS = 25
_TIMES_OVER_AT_ANY_LENGTH = 3
_LINES_AT_THE_LIMIT = 130
_LINES_IF_SHALLOW = 210


def is_complex(unit: Unit, measured: Complexity) -> bool:
    function = measured.function
    if measured.cognitive <= unit.thresholds["complex-function"] or unit.is_test_code(function.node):
        return False
    is_flat = measured.nesting <= 1 and measured.cognitive <= measured.cyclomatic + 1
    is_table = measured.cyclomatic > measured.cognitive * 1.5
    return not (is_flat or is_table or _is_dispatch(function))


def is_tangled(unit: Unit, measured: Complexity) -> bool:
    """Whether it is both too complex and long, or else far too complex."""
    if not is_complex(unit, measured):
        return False
    function = measured.function
    lines = unit.count_source_lines(function.node)
    times_over = measured.cognitive / max(unit.thresholds["complex-function"], 1)
    # Markup, data and inner functions add lines, but no steps to move out.
    has_steps = sum(node.is_statement for node in function.own_nodes) >= _MIN_STATEMENTS
    if _is_shallow(measured):
        return has_steps and lines >= _LINES_IF_SHALLOW
    return times_over > _TIMES_OVER_AT_ANY_LENGTH or (has_steps and times_over * lines >= _LINES_AT_THE_LIMIT)


def _is_shallow(measured: Complexity) -> bool:
    """Whether it reads from top to bottom: its branches are barely nested, or most are checks that leave."""
    branches = [node for node in measured.function.own_nodes if node.kind in _BRANCHES]
    is_level = measured.cognitive <= len(branches) * _SHALLOW_COST_OF_A_BRANCH
    return is_level or sum(map(_is_check, branches)) * 2 > len(branches)


def _is_check(branch: Node) -> bool:
    last = branch.statements()[-1:] if branch.kind is Kind.IF and not branch.get(Slot.ELSE) else ()
    return any(one.kind in EXITS or one.text.startswith("goto ") for one in last)


def _widest_choice(function: Function) -> Node | None:
    choices = (node for node in function.own_nodes if node.kind in (Kind.SWITCH, Kind.IF))
    return max(choices, key=lambda node: len(_arms(node)), default=None)


def _is_dispatch(function: Function) -> bool:
    """Nearly all of it is one `switch` or `else if` chain with many simple arms."""
    choice = _widest_choice(function)
    if not choice or len(arms := _arms(choice)) < _MIN_ARMS:
        return False
    beside = count_branches(function.node) - count_branches(choice)
    busiest = max(map(count_branches, arms))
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


def count_branches(node: Node) -> int:
    return sum(inner.kind in _BRANCHES for inner in node.walk_until(DEFINITIONS))
