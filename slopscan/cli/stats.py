import argparse
import sqlite3
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.report.formats import to_json
from slopscan.session.statistics import statistics
from slopscan.session.workspace import Workspace
from slopscan.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", action="store_true", help="count only this repository")
    parser.add_argument("--format", choices=["text", "json"], default="text")


def run(arguments: argparse.Namespace) -> int:
    try:
        totals = statistics(Workspace(Path.cwd()).root if arguments.project else None)
    except (OSError, sqlite3.Error) as error:
        raise ScanError(f"Cannot read the statistics: {error}.") from error
    if arguments.format == "json":
        print(to_json(totals), end="")
        return 0
    if totals.rules:
        print(f"{'rule':<28}{'raised':>8}{'fixed':>8}{'left':>8}")
    for row in totals.rules:
        print(f"{row.rule:<28}{row.raised:>8,}{row.fixed:>8,}{row.left:>8,}")
    print(f"{counted(totals.turns, 'turn')} recorded.")
    return 0
