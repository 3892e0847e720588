"""Reads a PowerShell script into a dry run. What `cmd /c` is given is near enough to be read here too."""

import re
from collections.abc import Sequence

import tree_sitter_powershell
from tree_sitter import Language, Node, Parser

from slopscan.patterns import regex
from slopscan.session.gate.command import DOWNLOAD, UNKNOWN, program_name
from slopscan.session.gate.entries import REMOVERS
from slopscan.session.gate.shell import Shell

_PARSER = Parser(Language(tree_sitter_powershell.language()))
_TOKEN = re.compile(
    rb"""(?s)@'\r?\n.*?\n'@ | @"\r?\n.*?\n"@ | '[^']*' | "(?:`.|[^"`])*" | <\#.*?\#> | \#[^\n]*
    | (?P<comma>,(?=\ *[A-Za-z~./\\*$]))
    | (?<=[\s,])(?P<bare>(?:\$\{[^}]*\}|[^\s'"(){};|&,`\#<>@])+)""",
    re.VERBOSE,
)
_AWKWARD = re.compile(rb"^--|^\.\.?$|[\\/~*%]|^-\w+[:=]|^[\w.]+=.")
_VARIABLE = regex(r"`(.)|\$\{([^}]*)\}|\$((?:env:)?\w+)|%([\w()]+)%", re.IGNORECASE)
_FOLDERS = {
    "env:systemroot": "C:/Windows",
    "env:windir": "C:/Windows",
    "env:systemdrive": "C:",
    "env:programfiles": "C:/Program Files",
    "env:programfiles(x86)": "C:/Program Files (x86)",
    "env:programdata": "C:/ProgramData",
}
_HOMES = ("home", "env:home", "env:userprofile")
_LISTERS = ("get-childitem", "gci", "ls", "dir")


def read_powershell(shell: Shell, script: str) -> str:
    source = script.encode(errors="replace") + b"\n"
    return _Reader(shell, source).run([_PARSER.parse(_TOKEN.sub(_plain, source)).root_node], UNKNOWN)


def _plain(token: re.Match[bytes]) -> bytes:
    """The grammar fails on `--`, `--a=b`, `$HOME\\*` and `a,b`, so it is shown filler of the same length."""
    if token["comma"]:
        return b" "
    return b"x" * len(token[0]) if token["bare"] and _AWKWARD.search(token[0]) else token[0]


class _Reader:
    def __init__(self, shell: Shell, source: bytes) -> None:
        self._shell = shell
        self._source = source

    def run(self, nodes: Sequence[Node], stdin: str) -> str:
        """Returns the value of the statements or expressions."""
        outputs = []
        pending = list(reversed(nodes))
        while pending:
            node = pending.pop()
            if (output := self._evaluate(node, stdin)) is not None:
                outputs.append(output)
            else:
                pending += reversed(node.named_children)
        return "\n".join(outputs)

    def _evaluate(self, node: Node, stdin: str) -> str | None:
        """None for a node that only groups others."""
        children = node.named_children
        match node.type:
            case "command":
                return self._command(node, stdin)
            case "pipeline_chain" if len(children) > 1:
                return self._pipeline(node, stdin)
            case "assignment_expression":
                self._shell.assign(self._text(children[0]).strip("$ ").lower(), self._nested(children[-1:]))
                return UNKNOWN
            case "variable" | "generic_token" | "command_name" | "command_parameter" | "integer_literal":
                return self._expand(self._text(node))
            case "string_literal":
                return self._string(node)
            case "member_access" | "invokation_expression":
                return self._member(node)
            case "function_statement" | "script_block_expression":
                self._nested(children)
                return UNKNOWN
        return None

    def _nested(self, nodes: Sequence[Node]) -> str:
        shell = self._shell.subshell()
        return UNKNOWN if shell.is_too_deep else _Reader(shell, self._source).run(nodes, UNKNOWN)

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode(errors="replace")

    def _pipeline(self, node: Node, stdin: str) -> str:
        first = len(self._shell.commands)
        for stage in node.named_children:
            stdin = self.run([stage], stdin)
        self._shell.quote_downloads(first, self._text(node))
        return stdin

    def _command(self, node: Node, stdin: str) -> str:
        parts = node.children_by_field_name("command_name")
        for elements in node.children_by_field_name("command_elements"):
            for element in elements.named_children:
                if element.type not in ("command_argument_sep", "redirection"):
                    parts += element.named_children if element.type == "array_literal_expression" else [element]
        words = [re.sub(r"^~(?=$|[\\/])", lambda _: self._variable("home"), self._word(part)) for part in parts]
        name = program_name(words[0]) if words else ""
        if name in REMOVERS and stdin != UNKNOWN:
            words.append(stdin)
        output = self._shell.execute(words, self._text(node), stdin)
        listed = [word for word in words[1:] if word.lower() not in ("-path", "-force", "-recurse")] or ["."]
        return f"{listed[0]}/*" if name in _LISTERS and len(listed) == 1 else output

    def _word(self, node: Node) -> str:
        text = self._text(node)
        return self._nested([node]) if re.search("""['"({]""", text) else self._expand(text)

    def _member(self, node: Node) -> str:
        inner = self._nested(node.named_children)
        member = next((self._text(child).lower() for child in node.named_children if child.type == "member_name"), "")
        is_passed_on = DOWNLOAD in inner and member in ("content", "create")
        return DOWNLOAD if member == "downloadstring" or is_passed_on else UNKNOWN

    def _string(self, node: Node) -> str:
        text = self._text(node)
        width = 2 if text.startswith("@") else 1
        if text[width - 1] == "'":
            return text[width:-width].replace("''", "'")
        position, pieces = node.start_byte + width, []
        for child in (child for string in node.named_children for child in string.named_children):
            if child.type == "sub_expression":
                before = self._source[position : child.start_byte].decode(errors="replace")
                pieces += [self._expand(before), self._nested([child]) or UNKNOWN]
                position = child.end_byte
        return "".join([*pieces, self._expand(self._source[position : node.end_byte - width].decode(errors="replace"))])

    def _expand(self, text: str) -> str:
        return _VARIABLE.sub(lambda found: found[1] or self._variable(found[2] or found[3] or f"env:{found[4]}"), text)

    def _variable(self, name: str) -> str:
        name = name.lower()
        if name in self._shell.variables:
            return self._shell.value(name)
        if name in ("true", "false"):
            return f"${name}"
        if name in _HOMES or name == "pwd":
            return self._shell.value("PWD" if name == "pwd" else "HOME")
        return _FOLDERS.get(name, UNKNOWN)
