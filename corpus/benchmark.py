"""Times a normally installed copy on Django, beside the parse floor and jscpd."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import tree_sitter
import tree_sitter_python

import slopscan
from corpus.packages import Package, packages
from corpus.scratch import commit_everything, copy_of

_CHECKOUT = Path(__file__).parent.parent
_EDITED = "django/django/utils/text.py"
_JSCPD = "jscpd@5.4.2"
_LARGE_LINES = 1_600_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Further packages are put beside Django, to time a larger repository."
    parser.add_argument("--runs", type=int, default=3, help="the median is printed")
    parser.add_argument("--large", action="store_true", help=f"add packages up to {_LARGE_LINES:,} lines")


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        bench = _Bench(Path(scratch), arguments.runs)
        for package in _large_set() if arguments.large else packages(["django", *arguments.packages]):
            copy_of(package, bench.root)
        commit_everything(bench.root)
        bench.report(with_peer=not arguments.large)
    return 0


def _large_set() -> Iterator[Package]:
    """Django comes first in the corpus."""
    lines = 0
    for package in packages():
        yield package
        lines += slopscan.scan(root=package.fetch(), all=True).summary.lines
        if lines >= _LARGE_LINES:
            return


class _Bench:
    def __init__(self, scratch: Path, runs: int) -> None:
        self.scratch, self.runs, self.root = scratch, runs, scratch / "repository"
        self.edits = 0
        self.environment = {"PATH": os.environ["PATH"], "HOME": str(scratch / "home")}
        venv.create(scratch / "venv", with_pip=True)
        self.python, self.slopscan = (str(scratch / "venv/bin" / name) for name in ("python", "slopscan"))
        subprocess.run([self.python, "-m", "pip", "install", "--quiet", _CHECKOUT], check=True, capture_output=True)

    def report(self, with_peer: bool) -> None:
        floor = self._median(self._parse_only)
        scan = [self.slopscan, "--all", "--format=json"]
        rows = {"parse floor": floor, "`--all`, cold": self._timed(scan, self._empty_cache)}
        if with_peer:
            subprocess.run(
                ["npm", "install", "--silent", "--ignore-scripts", "--prefix", self.scratch, _JSCPD], check=True
            )
            rows["jscpd `--similarity`"] = self._timed(
                [str(self.scratch / "node_modules/.bin/jscpd"), ".", "--similarity"]
            )
        rows["`--all`, warm, one file edited"] = self._timed(scan, self._edit)
        rows["a one-file change, warm"] = self._timed([self.slopscan], self._edit)
        rows["the stop hook, warm"] = self._timed(self._hook("stop"), self._take_turn, {"stop_hook_active": False})
        for name, seconds in rows.items():
            print(f"{name:<34}{seconds:7.2f} s {seconds / floor:6.2f} x floor")
        bare = self._timed([self.python, "-c", "import json, subprocess"])
        gate = self._timed(self._hook("pre-shell"), payload={"tool_name": "Bash", "tool_input": {"command": "ls -l"}})
        print(f"{'the pre-shell hook':<34}{gate:7.3f} s {gate / bare:5.2f} x bare Python")
        print(f"{json.loads(self._run(scan))['summary']['lines']:,} lines; peak memory {_peak_megabytes():,} MB")

    def _hook(self, event: str) -> list[str]:
        return [self.slopscan, "hook", event, "--host=claude-code"]

    def _run(self, command: Sequence[str], payload: object = None) -> bytes:
        given = json.dumps(payload).encode()
        return subprocess.run(
            command, cwd=self.root, env=self.environment, input=given, stdout=subprocess.PIPE, check=True
        ).stdout

    def _timed(
        self, command: Sequence[str], prepare: Callable[[], None] = lambda: None, payload: object = None
    ) -> float:
        def once() -> float:
            prepare()
            start = time.perf_counter()
            self._run(command, payload)
            return time.perf_counter() - start

        return self._median(once)

    def _median(self, measure: Callable[[], float]) -> float:
        return statistics.median(measure() for _ in range(self.runs))

    def _parse_only(self) -> float:
        parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
        sources = [path.read_bytes() for path in (self.root / "django").rglob("*.py")]
        start = time.perf_counter()
        for source in sources:
            parser.parse(source)
        return time.perf_counter() - start

    def _empty_cache(self) -> None:
        shutil.rmtree(self.scratch / "home", ignore_errors=True)

    def _edit(self) -> None:
        self.edits += 1
        with (self.root / _EDITED).open("a", encoding="utf-8") as file:
            file.write(f"\n\ndef indent_{self.edits}(text):\n    return text.rjust({self.edits}).upper()\n")

    def _take_turn(self) -> None:
        self._run(self._hook("prompt"), {"prompt": "Add a function."})
        self._edit()


def _peak_megabytes() -> int:
    """Of the largest single process."""
    if sys.platform != "linux":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
