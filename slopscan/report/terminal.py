"""The text format on a terminal: grouped by file, with excerpts and colour."""

from collections.abc import Callable, Iterator
from itertools import groupby
from textwrap import dedent

from rich.console import Console, RenderableType
from rich.padding import Padding
from rich.text import Text

from slopscan.findings import Finding, Level, Result
from slopscan.report.text import closing_line, shown_findings, skipped_lines
from slopscan.wording import printable

_STYLES = {Level.ERROR: "bold red", Level.WARNING: "bold yellow", Level.HINT: "bold blue"}
_EXCERPT_LINES = 3
_INDENT = (0, 0, 0, 4)


def print_result(console: Console, result: Result, hints: bool, read: Callable[[str], str | None]) -> None:
    for path, findings in groupby(shown_findings(result, hints), key=lambda finding: finding.path):
        console.print(Text(printable(path), "bold underline"))
        lines = (read(path) or "").split("\n")
        for finding in findings:
            console.print(*_parts(finding, lines), sep="\n")
            console.print()
    for line in skipped_lines(result.skipped):
        console.print(Text(printable(line), "dim"))
    console.print(Text(printable(closing_line(result, hints)), "bold"))


def _parts(finding: Finding, lines: list[str]) -> Iterator[RenderableType]:
    place = f"  {finding.line}:{finding.column} "
    yield Text.assemble(place, (finding.level.value, _STYLES[finding.level]), " ", (finding.rule, "bold"))
    yield Padding(_prose(finding.message), _INDENT, expand=False)
    last = min(finding.end_line, finding.line + _EXCERPT_LINES - 1)
    excerpt = dedent("\n".join(lines[finding.line - 1 : last]).expandtabs(4))
    for number, line in enumerate(excerpt.split("\n") if excerpt else (), finding.line):
        code = Text.assemble((f"{number:>5} │ ", "dim"), printable(line), no_wrap=True, overflow="ellipsis")
        yield Padding(code, _INDENT, expand=False)
    yield Padding(Text.assemble(("Fix: ", "green"), _prose(finding.remedy)), _INDENT, expand=False)


def _prose(sentence: str) -> Text:
    text = Text(printable(sentence))
    text.highlight_regex(r"`[^`]*`", "cyan")
    return text
