"""Draws a seeded sample of each rule's findings, and prints those that have no label yet, with their code."""

import argparse
import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import slopscan
from corpus.labels import CRITERION, Place, read_labels
from corpus.packages import Package, packages
from slopscan.findings import Finding, Level
from slopscan.source.text import decode

SAMPLE_SIZE = 20
_LINES_BEFORE, _MOST_LINES = 5, 24


class Drawn(NamedTuple):
    package: Package
    finding: Finding

    @property
    def place(self) -> Place:
        return Place(self.package.name, self.finding.path, self.finding.line, self.finding.rule)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--select", type=lambda names: names.split(","), default=[], metavar="RULES")
    parser.add_argument("--hints", action="store_true", help="sample hints too")
    parser.add_argument("--size", type=int, default=SAMPLE_SIZE, help="for each rule and level")


def run(arguments: argparse.Namespace) -> int:
    labelled = read_labels()
    print(CRITERION)
    for (_, level), drawn in shuffled_findings(
        packages(arguments.packages, arguments.held_out), arguments.select
    ).items():
        for one in drawn[: arguments.size] if arguments.hints or level is not Level.HINT else ():
            if one.place not in labelled:
                show(one, one.package.fetch())
    return 0


def shuffled_findings(chosen: Sequence[Package], select: Sequence[str] = ()) -> dict[tuple[str, Level], list[Drawn]]:
    """By rule and level. The order depends on each place alone, so a sample changes little when a rule does."""
    found = defaultdict(list)
    for package in chosen:
        for finding in slopscan.scan(root=package.fetch(), all=True, select=select).findings:
            found[finding.rule, finding.level].append(Drawn(package, finding))
    return {key: sorted(found[key], key=_lot) for key in sorted(found)}


def _lot(drawn: Drawn) -> bytes:
    return hashlib.sha256(repr(tuple(drawn.place)).encode()).digest()


def show(drawn: Drawn, root: Path) -> None:
    finding = drawn.finding
    print("\n===", *drawn.place, sep="\t")
    print(f"{finding.level}: {finding.message} {finding.remedy}")
    _print_code(root / finding.path, finding.line - _LINES_BEFORE, max(finding.end_line, finding.line + 3) + 2)
    for other in finding.related[:1]:
        print(f"related: {other}")
        _print_code(root / other.path, other.line, other.end_line)


def _print_code(path: Path, first: int, last: int) -> None:
    lines = decode(path.read_bytes()).split("\n") if path.is_file() else []
    for number in range(max(first, 1), min(last, first + _MOST_LINES, len(lines)) + 1):
        print(f"{number:>5} {lines[number - 1][:160]}")
