"""Judges the step from each package's previous release to the pinned one as a change."""

import argparse
import shutil
import tempfile
from pathlib import Path

from msgspec.structs import replace

import slopscan
from corpus.labels import read_labels
from corpus.packages import packages
from corpus.sample import Drawn, show
from corpus.scratch import commit_everything, copy_of
from slopscan.findings import Level


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It prints the errors and warnings that have no label yet, and then the totals."


def run(arguments: argparse.Namespace) -> int:
    labels = read_labels()
    verdicts = []
    for package in (one for one in packages(arguments.packages, arguments.held_out) if one.previous):
        with tempfile.TemporaryDirectory() as scratch:
            previous = replace(package, name=f"{package.name}-previous", pin=package.previous)
            old, root = commit_everything(copy_of(previous, Path(scratch))), copy_of(package, Path(scratch))
            shutil.move(old / ".git", root / ".git")
            result = slopscan.scan(root=root, cache=False)
            drawn = [Drawn(package, finding) for finding in result.findings if finding.level is not Level.HINT]
            for one in (one for one in drawn if one.place not in labels):
                show(one, root if (root / one.finding.path).exists() else old)
        verdicts += [labels.get(one.place) for one in drawn]
        print(f"\n{package.previous} to {package.pin}: {result.summary.changed} files changed, {len(drawn)} findings")
    print(f"{verdicts.count(True)} true, {verdicts.count(False)} false, {verdicts.count(None)} not labelled.")
    return 0
