"""Verdicts on findings. They are model-labelled, and hold no source text."""

import csv
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).with_name("labels")
CRITERION = "Would a careful reviewer, seeing this code arrive in a pull request, ask for the change? In doubt, no."


class Place(NamedTuple):
    package: str
    path: str
    line: int
    rule: str


def read_labels() -> dict[Place, bool]:
    """From every `labels/*.tsv`, whose columns are package, path, line, rule, `true` or `false`, and the reason."""
    verdicts = {}
    for path in sorted(FOLDER.glob("*.tsv")):
        rows = csv.reader(path.read_text(encoding="utf-8").splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
        for package, file, line, rule, verdict, _ in rows:
            verdicts[Place(package, file, int(line), rule)] = {"true": True, "false": False}[verdict]
    return verdicts
