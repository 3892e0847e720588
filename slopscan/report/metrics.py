"""Metrics as tables."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from slopscan.engine.metrics import Metrics, Shares
from slopscan.report.text import skipped_lines
from slopscan.wording import counted, printable

_HEADINGS = ("Lines", "Density", "Cloned", "Verbosity", "Erosion", "Cyclo", "Cognitive", "Nesting", "Volume", "MI")
_Row = tuple[str, Shares, float | None, float | None]


def print_metrics(console: Console, metrics: Metrics, top: int) -> None:
    """The repository, then the `top` files and functions with the most cognitive complexity."""
    files: list[_Row] = [(file.path, file, file.halstead_volume, file.maintainability) for file in metrics.files]
    functions: list[_Row] = [
        (f"{file.path}:{one.line} {one.name}", one, one.halstead_volume, None)
        for file in metrics.files
        for one in file.functions
    ]
    console.print(_table("Repository", [(counted(len(files), "file"), metrics, None, None)]))
    for noun, rows in (("file", files), ("function", functions)):
        if worst := sorted(rows, key=lambda row: -row[1].cognitive)[:top]:
            console.print(_table(f"Most complex: {len(worst)} of {counted(len(rows), noun)}", worst))
    for line in skipped_lines(metrics.skipped):
        console.print(Text(printable(line)))


def _table(title: str, rows: Sequence[_Row]) -> Table:
    numbers = (Column(heading, justify="right", no_wrap=True) for heading in _HEADINGS)
    table = Table(Column(title, overflow="fold"), *numbers, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
    for name, shares, *python in rows:
        ratios = (f"{ratio:.2f}" for ratio in (shares.density, shares.duplication, shares.verbosity, shares.erosion))
        counts = map(str, (shares.cyclomatic, shares.cognitive, shares.nesting))
        extras = ("" if figure is None else f"{figure:,.0f}" for figure in python)
        table.add_row(Text(printable(name)), f"{shares.source_lines:,}", *ratios, *counts, *extras)
    return table
