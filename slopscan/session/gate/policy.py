"""Weighs commands against the built-in entries and the settings."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase

from slopscan.session.events import SILENCE, Answer
from slopscan.session.gate.command import Command, program_name
from slopscan.session.gate.entries import ENTRIES
from slopscan.session.workspace import Workspace
from slopscan.wording import printable

_MAX_QUOTED = 300


def judge(commands: Sequence[Command], workspace: Workspace, can_ask: bool) -> Answer:
    """A denial anywhere in the script outweighs a question."""
    allowed, asked = workspace.listed_by_user("gate.allow"), workspace.listed_by_user("gate.ask")
    denied = {words: "project" for one in workspace.and_enclosing() for words in one.listed("gate.deny")}
    denied |= dict.fromkeys(workspace.listed_by_user("gate.deny"), "user")
    question = ""
    for command in commands:
        for name, reason, instead in _objections(command, denied):
            if _covers(asked, name, command):
                question = question or reason
            elif not _covers(allowed, name, command):
                return Answer(deny=f"slopscan: {reason} Nothing was run. {instead}")
        for entry in asked:
            if not question and _matches(entry, command):
                question = f"{_quoted(command.text)} matches {_quoted(entry)} in the user's `gate.ask` setting."
    if not question:
        return SILENCE
    if can_ask:
        return Answer(ask=f"slopscan: {question}")
    return Answer(
        deny=f"slopscan: {question} It needs the user's approval, which a hook cannot ask for on this host. "
        "Nothing was run. Ask the user to run it."
    )


def _objections(command: Command, denied: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """Each entry that the command matches: its name, the reason, and what to do instead."""
    for entry in ENTRIES:
        if entry.matches(command):
            yield entry.name, f"{_quoted(command.text)} {entry.harm} (gate entry `{entry.name}`).", entry.instead
    for words, owner in denied.items():
        if _matches(words, command):
            reason = f"{_quoted(command.text)} matches {_quoted(words)} in the {owner}'s `gate.deny` setting."
            yield words, reason, "Do the task without it, or ask the user to run it."


def _covers(entries: Sequence[str], name: str, command: Command) -> bool:
    return any(entry == name or _matches(entry, command) for entry in entries)


def _matches(entry: str, command: Command) -> bool:
    """The first word names the program. The others are among its arguments, in that order."""
    program, *patterns = entry.split() or [""]
    if not program or not fnmatchcase(command.name, program_name(program)):
        return False
    fold = str.lower if command.is_powershell else str
    arguments = map(fold, command.arguments)
    return all(any(fnmatchcase(word, fold(pattern)) for word in arguments) for pattern in patterns)


def _quoted(text: str) -> str:
    line = printable(" ".join(text.replace("\\\n", "").split()))
    return f"`{line}`" if len(line) <= _MAX_QUOTED else f"`{line[:_MAX_QUOTED]}...`"
