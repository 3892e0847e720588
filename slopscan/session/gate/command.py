"""One simple command that a script would run, and how its arguments are read."""

import re
from collections.abc import Collection, Sequence

UNKNOWN = "\ue000"
"""Stands in a word for text that only running the script would give."""
DOWNLOAD = "\ue001"
"""Stands for text that was fetched from the network."""


class Command:
    def __init__(self, words: Sequence[str], text: str, folder: str, writes: Sequence[str] = ()) -> None:
        self.words = list(words)
        """With quotes removed, and with the variables whose values are known filled in."""
        self.text = text
        """As it was written."""
        self.folder = folder
        self.writes = writes
        """The targets of its redirections."""
        self.name = program_name(words[0]) if words else ""
        self.arguments = self.words[1:]
        self.is_powershell = False
        self.runs_download = False
        self.is_fork_bomb = False


def program_name(word: str) -> str:
    return re.sub(r"\.(exe|cmd|bat|com)$", "", word.replace("\\", "/").rpartition("/")[2].lower())


class Arguments:
    """Read as getopt does. `valued` names the options that take a value."""

    def __init__(self, words: Sequence[str], valued: Collection[str] = (), *, options_first: bool = False) -> None:
        self.options: dict[str, str] = {}
        self.operands: list[str] = []
        rest = iter(words)
        for word in rest:
            if word == "--":
                self.operands += rest
            elif word.startswith("--"):
                name, equals, value = word.partition("=")
                self.options[name] = next(rest, "") if name in valued and not equals else value
            elif word.startswith("-"):
                if waiting := self._read_letters(word[1:], valued):
                    self.options[waiting] = next(rest, "")
            else:
                self.operands += [word, *rest] if options_first else [word]

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def _read_letters(self, letters: str, valued: Collection[str]) -> str:
        """Returns the option whose value is the next word, if there is one."""
        for index, letter in enumerate(letters, 1):
            name = f"-{letter}"
            if name in valued:
                self.options[name] = letters[index:]
                return "" if letters[index:] else name
            self.options[name] = ""
        return ""
