"""The measurements of each file that `slopscan metrics` adds up."""

from collections.abc import Iterator

from msgspec import Struct

from slopscan.density.ceremony import tallies
from slopscan.density.complexity import complexities
from slopscan.facts.collector import Collector
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit


class FunctionFigures(Struct, array_like=True):
    name: str
    line: int
    end_line: int
    source_lines: int
    cyclomatic: int
    cognitive: int
    nesting: int
    work: int
    statements: int
    """Work and ceremony together."""


class FileFigures(Struct, array_like=True):
    source_lines: list[int]
    functions: list[FunctionFigures]


def _collect(unit: Unit) -> Iterator[FileFigures]:
    functions = []
    for measured in unit.once(complexities):
        function = measured.function
        at, tally = locate(function.node), unit.once(tallies)[function]
        size = unit.count_source_lines(function.node)
        scores = measured.cyclomatic, measured.cognitive, measured.nesting
        name = function.qualified_name if function.name else "(unnamed)"
        functions.append(FunctionFigures(name, at.line, at.end_line, size, *scores, tally.work, tally.total))
    yield FileFigures(unit.source_lines, functions)


FIGURES = Collector("figures", FileFigures, _collect)
