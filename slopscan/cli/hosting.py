"""What the commands that work on hosts' hooks share."""

import argparse
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.targets import repository_root
from slopscan.wording import printable


def add_host_arguments(parser: argparse.ArgumentParser, default: str) -> None:
    hosts = ", ".join(HOST_NAMES)
    parser.add_argument("--host", action="append", default=[], help=f"{hosts}; may be repeated (default: {default})")
    parser.add_argument("--project", action="store_true", help="this repository's hook files, not the user's")


def project_of(arguments: argparse.Namespace) -> Path | None:
    return repository_root("--project") if arguments.project else None


def say(name: str, lines: Iterable[str]) -> None:
    for line in lines:
        print(f"{name:<13}{printable(line)}".rstrip(), flush=True)
        name = ""


def attempt(name: str, work: Callable[[], Iterable[str]]) -> bool:
    """Reports a failure and returns false, so that one host's broken file does not hold up the others."""
    try:
        say(name, work())
    except BrokenPipeError:
        raise
    except (ScanError, OSError) as error:
        print(f"slopscan: {name}: {printable(str(error))}", file=sys.stderr)
        return False
    return True
