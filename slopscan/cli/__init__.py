"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is used."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from slopscan import __version__
from slopscan.errors import ScanError, suggestion
from slopscan.wording import printable

COMMANDS = {
    "scan": "report the slop that a change introduced, or all of it (the default command)",
    "sweep": "break all findings down by category, with a hand-off for an agent",
    "baseline": "accept today's findings, so that only new ones are reported",
    "metrics": "measure density, complexity and duplication",
    "explain": "describe a rule or checklist item, or list them all",
    "review": "print the final review of the current change",
    "goal": "keep an agent working until a condition is met",
    "stats": "show how many findings agents were given, and fixed",
    "install": "add slopscan's hooks and skills to agent hosts, or a git hook",
    "uninstall": "remove what `install` added",
    "verify": "try the installed hooks in a scratch repository",
    "doctor": "name missing, stale or doubled hooks, and recent failures",
    "hook": "answer an agent host's hook",
}
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    # Nearly all that a command allocates lives until it ends, so collections, the last one too, find nothing.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    words = list(sys.argv[1:] if arguments is None else arguments)
    if words[:1] == ["hook"] and "--help" not in words:
        # Not through argparse, which is slow to load and exits 2 on a mistake: hosts read that as "block".
        return int(import_module("slopscan.cli.hook").answer(words[1:]))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _dispatch(words)
        sys.stdout.flush()
    except ScanError as error:
        print(f"slopscan: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes standard output once more as it exits, and would complain again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        # Python would exit 1, which a gate's caller would take for findings.
        sys.excepthook(type(error), error, error.__traceback__)
        print("slopscan: the work was not done, because of a fault in slopscan itself.", file=sys.stderr)
        return 2
    return status


def _dispatch(words: list[str]) -> int:
    import argparse

    first = words[0] if words else ""
    if first.isalpha() and first not in COMMANDS and not Path(first).exists() and suggestion(first, COMMANDS):
        raise ScanError(f"There is no command or path `{first}`.{suggestion(first, COMMANDS)}")
    name = words.pop(0) if first in COMMANDS else "scan"
    listing = "\n".join(f"  {command:<11}{summary}" for command, summary in COMMANDS.items())
    parser = argparse.ArgumentParser(
        prog=f"slopscan {name}" if first == name else "slopscan",
        description=COMMANDS[name].capitalize() + ".",
        epilog=None if first == name else f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"slopscan {__version__}")
    command = import_module(f"slopscan.cli.{name}")
    command.add_arguments(parser)
    status: int = command.run(parser.parse_intermixed_args(words))
    return status
