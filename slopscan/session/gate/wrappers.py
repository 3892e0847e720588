"""Commands that run another command or a script."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from slopscan.session.gate.command import UNKNOWN, Arguments, Command

_SHELLS = frozenset("sh bash zsh dash ksh ash fish".split())
_STANDARD_INPUT = ("-", "/dev/stdin")
SUBSTITUTED_FILE = "\ue002"
"""Opens a word that stands for a file, such as a heredoc or `<(...)`. The file's content follows."""

# Each wrapper's options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --host --prompt --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "xargs": "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs",
    "timeout": "-k -s --kill-after --signal",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "time": "-f -o --format --output",
    "exec": "-a",
    "npx": "-p --package",
    "wsl": "-d -u --distribution --user --cd",
    **dict.fromkeys("nohup command builtin setsid busybox caffeinate bunx uvx corepack".split(), ""),
}
_RUNNERS = frozenset(
    {"uv run", "poetry run", "pipx run", "pdm run", "bundle exec", "pnpm exec", "pnpm dlx", "tman run"}
)


class Script(NamedTuple):
    text: str
    is_powershell: bool = False
    shares_state: bool = False
    """It runs in the calling shell, so its `cd` lasts."""


class Wrapped(NamedTuple):
    words: Sequence[str] = ()
    folder: str = "."
    assignments: Sequence[str] = ()


def wrapped_by(command: Command, stdin: str) -> Wrapped:
    """The command that a wrapper runs. It has no words if this is no wrapper."""
    name, arguments = command.name, command.arguments
    if re.fullmatch(r"py|python[\d.]*", name) and arguments[:1] == ["-m"]:
        return Wrapped(arguments[1:])
    if " ".join([name, *arguments[:1]]) in _RUNNERS:
        return Wrapped(Arguments(arguments[1:], ("--with", "--python", "--group"), options_first=True).operands)
    if name not in _WRAPPERS:
        return Wrapped()
    given = Arguments(arguments, _WRAPPERS[name].split(), options_first=True)
    if name in ("command", "sudo") and given.has("-v", "-V", "-l"):
        return Wrapped()
    assignments = list(takewhile(lambda word: re.match(r"\w+=", word), given.operands))
    words = given.operands[1 if name == "timeout" else len(assignments) :]
    if name == "xargs" and words:
        words = _with_input(words, given.options.get("-I", ""), stdin)
    folder = given.options.get("--chdir") or given.options.get("-C" if name == "env" else "-D")
    return Wrapped(words, folder or ".", assignments)


def _with_input(words: list[str], placeholder: str, stdin: str) -> list[str]:
    if placeholder:
        return [word.replace(placeholder, stdin.strip()) for word in words]
    return [*words, *stdin.split()]


def script_of(command: Command, stdin: str) -> Script | None:
    """The script that a shell is handed."""
    name, arguments = command.name, command.arguments
    if name in _SHELLS:
        return Script(_shell_script(arguments, stdin))
    if name == "eval":
        return Script(" ".join(arguments), shares_state=True)
    if name in ("source", ".") and arguments:
        return Script(content_of(arguments[0], stdin), shares_state=True)
    if name == "su":
        return Script(Arguments(arguments, ("-c",)).options.get("-c", stdin))
    if name in ("iex", "invoke-expression") and command.is_powershell:
        text = " ".join(word for word in arguments if word.lower() != "-command")
        return Script(text or stdin, is_powershell=True, shares_state=True)
    if name in ("pwsh", "powershell"):
        return Script(_powershell_script(arguments, stdin), is_powershell=True)
    if name == "cmd":
        start = next((index for index, word in enumerate(arguments, 1) if word.lower() in ("/c", "//c")), None)
        return Script(" ".join(arguments[start:]), is_powershell=True) if start else None
    return None


def content_of(file: str, stdin: str) -> str:
    if file.startswith(SUBSTITUTED_FILE):
        return file[1:]
    return stdin if file in _STANDARD_INPUT else UNKNOWN


def _shell_script(arguments: list[str], stdin: str) -> str:
    given = Arguments(arguments, ("-o", "-O", "--rcfile"), options_first=True)
    if given.has("-n", "--version", "--help"):
        return ""
    if given.has("-c"):
        return "".join(given.operands[:1])
    return stdin if given.has("-s") or not given.operands else content_of(given.operands[0], stdin)


def _powershell_script(arguments: list[str], stdin: str) -> str:
    rest = iter(arguments)
    for word in rest:
        option = word.lower()
        if option in ("-f", "-file"):
            return content_of(next(rest, ""), stdin)
        if len(option) > 1 and "-command".startswith(option):
            text = " ".join(rest)
            return stdin if text == "-" else text
        if option in ("-ep", "-ex", "-executionpolicy", "-windowstyle", "-workingdirectory"):
            next(rest, "")
        elif not option.startswith("-"):
            return " ".join([word, *rest])
    return stdin
