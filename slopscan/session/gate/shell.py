"""A dry run of a script: it lists the commands, and follows folders, variables and pipes where they are plain."""

from collections.abc import Callable, Sequence

from slopscan.session.gate.command import DOWNLOAD, UNKNOWN, Arguments, Command
from slopscan.session.gate.paths import absolute, home
from slopscan.session.gate.wrappers import Script, content_of, script_of, wrapped_by

_MAX_DEPTH = 24
_MAX_VALUE = 100_000
_DOWNLOADERS = frozenset("curl wget iwr irm invoke-webrequest invoke-restmethod".split())
_FILTERS = frozenset("tee gunzip gzip zcat xz base64 sed tr grep head tail envsubst out-string".split())


class Shell:
    def __init__(self, folder: str, read: Callable[["Shell", Script], str]) -> None:
        """`read` parses a script, calls `execute` for each command in it, and returns what it prints."""
        self.folder = folder
        self.variables = {"HOME": home(), "USER": home().rpartition("/")[2]}
        self.commands: list[Command] = []
        self.functions: set[str] = set()
        self.is_powershell = False
        self._read = read
        self._depth = 0
        self._scripts: tuple[Script, ...] = ()
        self._pushed: list[str] = []
        self._previous = UNKNOWN

    @property
    def is_too_deep(self) -> bool:
        return self._depth > _MAX_DEPTH

    def subshell(self) -> "Shell":
        inner = Shell(self.folder, self._read)
        inner.variables, inner.commands, inner.is_powershell = dict(self.variables), self.commands, self.is_powershell
        inner.functions = self.functions
        inner._depth, inner._scripts = self._depth + 1, self._scripts
        return inner

    def value(self, variable: str) -> str:
        return self.folder if variable == "PWD" else self.variables.get(variable, UNKNOWN)

    def assign(self, variable: str, value: str) -> None:
        self.variables[variable] = value if len(value) < _MAX_VALUE else UNKNOWN

    def run(self, script: Script) -> str:
        inner = self.subshell()
        inner.is_powershell = script.is_powershell
        inner._scripts += (script,)
        output = UNKNOWN if inner.is_too_deep or script in self._scripts else self._read(inner, script)
        if script.shares_state:
            self.folder, self.variables = inner.folder, inner.variables
        return output

    def record(self, words: Sequence[str], text: str, writes: Sequence[str] = ()) -> Command:
        command = Command(words, text, self.folder, writes)
        command.is_powershell = self.is_powershell
        self.commands.append(command)
        return command

    def quote_downloads(self, first: int, pipeline: str) -> None:
        """From that command on, a shell that runs a download is quoted with its whole pipeline."""
        for command in self.commands[first:]:
            if command.runs_download:
                command.text = pipeline

    def execute(self, words: Sequence[str], text: str, stdin: str, writes: Sequence[str] = ()) -> str:
        """Records the command and whatever it runs in turn. Returns what it prints."""
        command = self.record(words, text, writes)
        command.runs_download = command.name == DOWNLOAD
        wrapped = wrapped_by(command, stdin)
        if wrapped.words and not self.is_too_deep:
            inner = self.subshell()
            inner.folder = absolute(wrapped.folder, self.folder)
            inner.variables.update(word.partition("=")[::2] for word in wrapped.assignments)
            output = inner.execute(wrapped.words, text, stdin)
            if command.name in ("builtin", "command"):
                self.folder = inner.folder
            return output
        if script := script_of(command, stdin):
            command.runs_download = script.text.strip() == DOWNLOAD
            return UNKNOWN if command.runs_download or script.text == UNKNOWN else self.run(script)
        if command.name in ("read", "mapfile"):
            self.variables.update(dict.fromkeys(command.arguments, UNKNOWN))
        self._move(command)
        return self._output(command, stdin)

    def _move(self, command: Command) -> None:
        if command.name in self.functions:
            self.folder = UNKNOWN
        elif command.name in ("popd", "pop-location"):
            self.folder = self._pushed.pop() if self._pushed else UNKNOWN
        if command.name not in ("cd", "chdir", "pushd", "sl", "set-location", "push-location"):
            return
        if command.name.startswith("push"):
            self._pushed.append(self.folder)
        operands = [word for word in Arguments(command.arguments).operands if word != "/d"]
        target = self._previous if "-" in command.arguments else next(iter(operands), self.value("HOME"))
        self._previous, self.folder = self.folder, absolute(target, self.folder)

    def _output(self, command: Command, stdin: str) -> str:
        if command.name in _DOWNLOADERS:
            given = Arguments(command.arguments, ("-o", "--output", "-H", "-X", "-w"))
            is_saved = given.has("-O") or given.options.get("-o", given.options.get("--output", "-")) != "-"
            return UNKNOWN if command.name == "curl" and is_saved else DOWNLOAD
        operands = Arguments(command.arguments, options_first=True).operands
        match command.name:
            case "pwd":
                return self.folder
            case "echo" | "write-output":
                return " ".join(operands)
            case "printf" if operands:
                is_plain = operands[0] in ("%s", "%s\\n")
                return "\n".join(operands[1:]) if is_plain else operands[0].replace("\\n", "\n").replace("%", UNKNOWN)
            case "cat":
                return "".join(content_of(file, stdin) for file in operands or ["-"])
        return stdin if command.name == "tee" or (stdin == DOWNLOAD and command.name in _FILTERS) else UNKNOWN
