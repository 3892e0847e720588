"""Scores the rules on `cases/`: faults and innocent look-alikes written from the checklist, without seeing a rule."""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import slopscan
from corpus.scratch import commit_everything
from slopscan.rules.catalogue import all_rules

FOLDER = Path(__file__).with_name("cases")
_CASE = re.compile(r"^=== (fault|innocent) ([\w-]+)[ \t]*(.*)\n", re.MULTILINE)
_FILE = re.compile(r"^--- (file|before|after) (\S+)\n", re.MULTILINE)


@dataclass
class Case:
    """`=== fault RULE title` or `=== innocent RULE title`, then files under `--- file PATH`.

    With any `--- before PATH` or `--- after PATH`, it is a change, in which `file` means untouched.
    """

    is_fault: bool
    rule: str
    title: str
    files: dict[str, dict[str, str]] = field(default_factory=lambda: {"file": {}, "before": {}, "after": {}})

    def is_flagged(self) -> bool:
        """A fault counts as found by any rule of its item. A look-alike counts as flagged only by its own rule."""
        is_change = bool(self.files["before"] or self.files["after"])
        with tempfile.TemporaryDirectory() as scratch:
            root = Path(scratch)
            _write(root, self.files["file"] | self.files["before"])
            if is_change:
                commit_everything(root)
                for path in self.files["before"]:
                    (root / path).unlink()
                _write(root, self.files["after"])
            select = all_rules()[self.rule].item if self.is_fault else self.rule
            return bool(slopscan.scan(root=root, all=not is_change, select=[select], cache=False).findings)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--files", default="*.txt", metavar="GLOB", help="within cases/")


def run(arguments: argparse.Namespace) -> int:
    totals: Counter[bool] = Counter()
    flagged: Counter[bool] = Counter()
    for path in sorted(FOLDER.glob(arguments.files)):
        for case in _cases(path.read_text(encoding="utf-8")):
            is_flagged = case.is_flagged()
            totals[case.is_fault] += 1
            flagged[case.is_fault] += is_flagged
            if is_flagged != case.is_fault:
                print(f"{'missed' if case.is_fault else 'flagged'}: {path.name} {case.rule} {case.title}")
    print(f"Found {flagged[True]} of {totals[True]} faults. Flagged {flagged[False]} of {totals[False]} look-alikes.")
    return 0


def _cases(text: str) -> Iterator[Case]:
    parts = _CASE.split(text)
    for kind, rule, title, body in zip(parts[1::4], parts[2::4], parts[3::4], parts[4::4], strict=True):
        case, files = Case(kind == "fault", rule, title), _FILE.split(body)
        for side, path, content in zip(files[1::3], files[2::3], files[3::3], strict=True):
            case.files[side][path] = content.rstrip("\n") + "\n"
        yield case


def _write(root: Path, files: dict[str, str]) -> None:
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(content, encoding="utf-8")
