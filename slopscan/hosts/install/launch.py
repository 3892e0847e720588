"""The commands that start slopscan from a hook. Each is harmless once slopscan is gone."""

import re
import shlex
import sys
from pathlib import Path

from slopscan.hosts.host import Host
from slopscan.hosts.setup import Launch
from slopscan.patterns import regex
from slopscan.session import KEPT_PYTHONPATH
from slopscan.session.events import SILENCE, Answer, Event

MANAGED = regex(r"slopscan hook [a-z-]+ --host [a-z-]+( --project)? --managed(?![\w-])")
"""Marks an entry as ours. It lies in the command, as some hosts drop a file over a key that they do not know."""
STOP_SECONDS, OTHER_SECONDS = 600, 30
# Either set of flags keeps the working folder and PYTHONPATH, and so the scanned repository, off the import path.
# `-I` also hides the user's own packages, but an unknown Python may be too old for `-P`, and would then exit 2.
ANY_PYTHON = ["python3", "-I"]
NO_PYTHONPATH = "PYTHONPATH="
"""Does the same for the `slopscan` on the PATH, whose interpreter takes no flags from us."""


def own_python() -> list[str]:
    running = Path(sys.executable)
    # One environment has several names for its interpreter, and entries should not differ by which was typed.
    usual = running.with_name("python")
    return [(usual if usual.exists() and usual.samefile(running) else running).as_posix(), "-E", "-P"]


def programs(in_project: bool) -> list[list[str]]:
    """The ways to start slopscan, in the order to try them."""
    return [["slopscan"], [*ANY_PYTHON, "-m", "slopscan"]] if in_project else [[*own_python(), "-m", "slopscan"]]


def hook_words(host: Host, event: str, in_project: bool) -> list[str]:
    return ["hook", event, "--host", host.name, *(["--project"] if in_project else []), "--managed"]


def launch(host: Host, event: Event, in_project: bool, on_windows: bool) -> Launch:
    commands = [[*program, *hook_words(host, event, in_project)] for program in programs(in_project)]
    denies_by_status = event in (Event.PRE_EDIT, Event.PRE_SHELL) and host.write(event, Answer(deny="no"), {}).status
    posix = [shlex.join(command) for command in commands]
    if in_project:
        kept = f'{KEPT_PYTHONPATH}="${{PYTHONPATH-}}" ' if event is Event.STOP else ""
        posix[0] = f"{kept}{NO_PYTHONPATH} {posix[0]}"
    if denies_by_status:
        script = _keeping_denial(posix)
    else:
        script = _always_succeeding(posix, "echo {}" if host.write(event, SILENCE, {}).stdout else "true")
    first = commands[0]
    windows = _invocation(first)
    if in_project:
        module = _invocation(["python", *commands[1][1:]])
        windows = f"if (Get-Command slopscan -ErrorAction Ignore) {{ {windows} }} else {{ {module} }}"
    ending = "if ($LASTEXITCODE -eq 2) { exit 2 }; exit 0" if denies_by_status else "exit 0"
    seconds = STOP_SECONDS if event is Event.STOP else OTHER_SECONDS
    return Launch(script, f"try {{ {windows} }} catch {{ exit 0 }}; {ending}", _invocation(first), seconds, on_windows)


def _always_succeeding(commands: list[str], silence: str) -> str:
    return " || ".join([*(f"{command} 2>/dev/null" for command in commands[:-1]), commands[-1], silence])


def _keeping_denial(commands: list[str]) -> str:
    """With `||`, a denial would start the next command on drained input, and be lost."""
    first, *others = commands
    chosen = f"if command -v slopscan >/dev/null; then {first}; else {others[0]}; fi" if others else first
    return f"{chosen}; [ $? -ne 2 ] || exit 2"


def _invocation(command: list[str]) -> str:
    """In PowerShell's spelling, which for an ordinary path is that of every shell."""
    program, *arguments = command
    if not re.fullmatch(r"[\w./:-]+", program):
        program = "& '" + re.sub(r"['\u2018-\u201b]", r"\g<0>\g<0>", program) + "'"
    return " ".join([program, *arguments])
