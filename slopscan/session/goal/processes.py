"""Runs a judge's command under a time limit that also ends whatever it started."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from slopscan.session import KEPT_PYTHONPATH

_MOST_BYTES = 100_000
_POLL_SECONDS = 0.02


class Outcome(NamedTuple):
    status: int | None
    """None when time ran out."""
    output: str
    """The end of it."""


def run_bounded(
    command: str | list[str],
    folder: Path,
    seconds: float,
    *,
    stdin: str = "",
    variables: Mapping[str, str] | None = None,
    with_errors: bool = True,
) -> Outcome:
    """A string is run by the shell. Files stand in for pipes, which a surviving child would hold open."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output, _deferring_signals() as signals:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={**_users_environment(), **(variables or {})},
            stdin=given,
            stdout=output,
            stderr=output if with_errors else subprocess.DEVNULL,
            start_new_session=True,
        )
        end = time.monotonic() + seconds
        while (status := process.poll()) is None and not signals and time.monotonic() < end:
            time.sleep(_POLL_SECONDS)
        _end_with_children(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _MOST_BYTES))
        return Outcome(status, output.read().decode(errors="replace"))


def _users_environment() -> dict[str, str]:
    environment = dict(os.environ)
    if kept := environment.pop(KEPT_PYTHONPATH, ""):
        environment["PYTHONPATH"] = kept
    return environment


@contextmanager
def _deferring_signals() -> Iterator[list[int]]:
    """A host that ends the hook does not reach the command, which has its own session. So that is ended first."""
    received: list[int] = []
    endings = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {ending: signal.signal(ending, lambda number, _: received.append(number)) for ending in endings}
    try:
        yield received
    finally:
        for ending, handler in before.items():
            signal.signal(ending, handler)
    if received:
        sys.exit(0)


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
