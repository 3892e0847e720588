"""The judge that needs no model: a command whose exit code decides."""

import shlex
from pathlib import Path

from slopscan.patterns import regex
from slopscan.session import RUN_MODULE
from slopscan.session.goal.processes import run_bounded
from slopscan.session.goal.record import Goal, Verdict

_TAIL_CHARACTERS = 3000
_READ_ONLY_OPTIONS = frozenset(
    "--all --staged --base --root --gate --fail-on --hints --select --ignore --no-baseline --no-cache".split()
)
_QUOTED = regex("'[^']*'|\"[^\"$`]*\"")
_SHELL_SYNTAX = regex(r"[;&|<>()$`*?\[~#\n]")
_COLOUR = regex(r"\x1b\[[0-9;]*[A-Za-z]")


def own_scan(check: str) -> list[str] | None:
    """The arguments of a check that only runs slopscan's gate. It is then run by this Python, with no shell."""
    try:
        program, *arguments = shlex.split(check, posix=True) or [""]
    except ValueError:
        return None
    options = {word.partition("=")[0] for word in arguments if word.startswith("-")}
    is_plain = not _SHELL_SYNTAX.search(_QUOTED.sub("", check))
    if program != "slopscan" or "--gate" not in options or not options <= _READ_ONLY_OPTIONS or not is_plain:
        return None
    return ["scan", *arguments[arguments[:1] == ["scan"] :]]


def run_check(goal: Goal, root: Path) -> Verdict:
    arguments = own_scan(goal.check)
    command = [*RUN_MODULE, "slopscan", *arguments] if arguments else goal.check
    outcome = run_bounded(command, root, goal.check_seconds)
    ending = f"was stopped after {goal.check_seconds} s" if outcome.status is None else f"exited {outcome.status}"
    tail = _COLOUR.sub("", outcome.output).strip()[-_TAIL_CHARACTERS:]
    is_met = outcome.status == 0
    return Verdict(is_met, f"`{goal.check}` {ending}." + (f" Its output ends:\n{tail}" if tail and not is_met else ""))
