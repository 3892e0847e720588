"""Runs a judge's command under a time limit that also ends whatever it started."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_MOST_BYTES = 100_000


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
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin.encode(errors="replace"))
        given.seek(0)
        process = subprocess.Popen(
            command,
            shell=isinstance(command, str),
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=given,
            stdout=output,
            stderr=output if with_errors else subprocess.DEVNULL,
            start_new_session=True,
        )
        try:
            status = process.wait(seconds)
        except subprocess.TimeoutExpired:
            status = None
        finally:
            _end_with_children(process)
        output.seek(max(0, output.seek(0, os.SEEK_END) - _MOST_BYTES))
        return Outcome(status, output.read().decode(errors="replace"))


def _end_with_children(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
