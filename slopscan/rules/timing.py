"""Code that measures how long something takes."""

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee

_CLOCK = regex(
    r"(.*\.)?((perf_counter|monotonic|process_time)(_ns)?|nanoTime|currentTimeMillis|hrtime(\.bigint)?)"
    r"|(time\.)?time(_ns)?|(performance|Date)\.now|time\.(Now|Since)"
)
_LONGEST_RUN = 3


def clock_readings(node: Node) -> int:
    return sum(bool(_CLOCK.fullmatch(callee(call))) for call in node.find(Kind.CALL))


def is_timed(statement: Node) -> bool:
    """Whether it, or a block that holds nothing else, is one of a few statements between a start and a stop."""
    block = statement.parent
    if block is None:
        return False
    run = list(block.children)
    if len(run) == 1:
        return block.parent is not None and block.parent.kind in (Kind.WITH, Kind.LOOP) and is_timed(block.parent)
    at = run.index(statement)
    near = range(max(0, at - _LONGEST_RUN), min(len(run), at + _LONGEST_RUN + 1))
    starts = [one for one in near if one < at and _starts_clock(run[one])]
    stops = [one for one in near if one > at and clock_readings(run[one])]
    return bool(starts and stops) and stops[0] - starts[-1] <= _LONGEST_RUN + 1


def _starts_clock(statement: Node) -> bool:
    return statement.kind is Kind.ASSIGN and any(_CLOCK.fullmatch(callee(part)) for part in statement.children)
