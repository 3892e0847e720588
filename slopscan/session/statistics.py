"""One local record for each turn. Nothing here is ever sent anywhere."""

import sqlite3
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from msgspec import Struct

from slopscan.folders import state_folder
from slopscan.session.log import log_failure

_SCHEMA = """
    CREATE TABLE IF NOT EXISTS turns (turn TEXT PRIMARY KEY, root TEXT, time REAL);
    CREATE TABLE IF NOT EXISTS findings (turn TEXT, rule TEXT, raised INT, standing INT, PRIMARY KEY (turn, rule));
"""


class RuleStatistics(Struct):
    rule: str
    raised: int
    fixed: int
    left: int


class Statistics(Struct):
    turns: int
    rules: list[RuleStatistics]
    schema: int = 1


def record_turn(turn: str, root: Path, raised: Mapping[str, str], standing: Mapping[str, str]) -> None:
    """The mappings give each finding's rule. Recording a turn again replaces its record."""
    left = Counter(standing.values())
    rows = [(turn, rule, count, left[rule]) for rule, count in Counter(raised.values()).items()]
    try:
        with closing(_open()) as database, database:
            database.execute("INSERT OR REPLACE INTO turns VALUES (?, ?, ?)", (turn, ascii(str(root)), time.time()))
            database.executemany("INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?)", rows)
    except sqlite3.Error as error:
        log_failure("statistics", error)


def statistics(root: Path | None = None) -> Statistics:
    """For one repository, or for all."""
    within = "FROM turns WHERE :root IS NULL OR root = :root"
    totals = f"""SELECT rule, SUM(raised), SUM(raised - standing), SUM(standing) FROM findings
        WHERE turn IN (SELECT turn {within}) GROUP BY rule ORDER BY 2 DESC, rule"""
    parameters = {"root": root and ascii(str(root))}
    with closing(_open()) as database:
        (turns,) = database.execute(f"SELECT COUNT(*) {within}", parameters).fetchone()
        return Statistics(turns, [RuleStatistics(*row) for row in database.execute(totals, parameters)])


def _open() -> sqlite3.Connection:
    database = sqlite3.connect(state_folder() / "statistics.sqlite")
    database.executescript(_SCHEMA)
    return database
