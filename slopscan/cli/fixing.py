"""What `--fix` and `--diff` print. Notes go to standard error, so that the report or the patch can be piped."""

import sys
from collections.abc import Iterable
from pathlib import Path

from slopscan.cli.scanning import write_output
from slopscan.findings import Result
from slopscan.fix.diff import patch_lines
from slopscan.fix.run import Fixer
from slopscan.report.text import closing_line, skipped_lines
from slopscan.wording import counted, printable


def print_outcome(fixer: Fixer, needs_staging: bool) -> None:
    advice = " The fixes are not staged: `git add` them." if needs_staging and fixer.files else ""
    _note([*_refusals(fixer), _tally(fixer, "Fixed") + advice])


def print_patch(fixer: Fixer, result: Result, output: Path | None) -> None:
    lines = list(patch_lines(fixer.files))
    if output:
        write_output(output, b"".join(lines))
    elif sys.stdout.isatty():
        for line in lines:
            print(printable(line.decode(errors="replace").rstrip("\r\n").expandtabs(4)))
    else:
        sys.stdout.buffer.writelines(lines)
    sys.stdout.flush()
    _note([*skipped_lines(result.skipped), closing_line(result, True), *_refusals(fixer), _tally(fixer, "Would fix")])


def _refusals(fixer: Fixer) -> list[str]:
    return [f"Not fixed: {path}: {reason}." for path, reason in sorted(fixer.refused.items())]


def _tally(fixer: Fixer, verb: str) -> str:
    if not fixer.files:
        return "Nothing can be fixed safely."
    findings = sum(file.findings for file in fixer.files.values())
    return f"{verb} {counted(findings, 'finding')} in {counted(len(fixer.files), 'file')}."


def _note(lines: Iterable[str]) -> None:
    sys.stderr.writelines(f"{printable(line)}\n" for line in lines)
