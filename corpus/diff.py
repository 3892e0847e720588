"""Shows how the findings of another revision of slopscan differ from those of the working tree."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus.packages import packages
from slopscan.source.git import Git

_CHECKOUT = Path(__file__).parent.parent


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--old", default="HEAD", metavar="REVISION")
    parser.add_argument("--new", metavar="REVISION", help="default: the working tree")


def run(arguments: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        old = _export(arguments.old, Path(scratch, "old"))
        new = _export(arguments.new, Path(scratch, "new")) if arguments.new else _CHECKOUT
        for package in packages(arguments.packages, arguments.held_out):
            before, after = _findings(old, package.fetch()), _findings(new, package.fetch())
            for sign, ours, theirs in (("-", before, after), ("+", after, before)):
                for place in sorted(ours.keys() - theirs.keys()):
                    print(f"{sign} {package.name} {place}: {ours[place]}")
    return 0


def _export(revision: str, folder: Path) -> Path:
    Git(_CHECKOUT).run("archive", f"--output={folder}.zip", "--end-of-options", revision)
    shutil.unpack_archive(f"{folder}.zip", folder)
    return folder


def _findings(source: Path, root: Path) -> dict[str, str]:
    """Run from `source`, so that Python imports the slopscan there."""
    command = [sys.executable, "-m", "slopscan", "--all", "--format=json", "--root", str(root)]
    report = json.loads(subprocess.run(command, cwd=source, check=True, stdout=subprocess.PIPE).stdout)
    return {"{path}:{line} {level} {rule}".format_map(one): one["message"] for one in report["findings"]}
