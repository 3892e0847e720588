"""Options and output that the scanning commands share."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from slopscan.engine.loading import Progress
from slopscan.errors import ScanError

_PROGRESS_FROM_FILES = 150


def add_engine_arguments(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report everything in these files and folders")
    parser.add_argument("--root", metavar="DIR", help="the folder to scan (default: the enclosing repository)")
    parser.add_argument("--format", choices=formats, default="text")
    parser.add_argument("--output", metavar="FILE", type=Path, help="write the report here")
    parser.add_argument("--jobs", metavar="N", type=int, help="worker processes (default: one for each core)")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def write_report(text: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(text)
    else:
        write_output(output, text.encode())


def write_output(output: Path, content: bytes) -> None:
    try:
        output.write_bytes(content)
    except OSError as error:
        raise ScanError(f"Cannot write {output}: {error.strerror}.") from error


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Draws on a terminal's standard error, and only for a long run."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    # Without auto_refresh there is no drawing thread, which would make it unsafe to fork workers.
    bar = progress.Progress(console=console.Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("Scanning")

    def advance(done: int, total: int) -> None:
        if total >= _PROGRESS_FROM_FILES and done % 16 == 1:
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)

    try:
        yield advance
    finally:
        bar.live.stop()
