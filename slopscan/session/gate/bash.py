"""Reads a Bash script into a dry run. It recurses only as shells nest, which `Shell` limits."""

import re
from collections.abc import Sequence

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from slopscan.session.gate.command import UNKNOWN
from slopscan.session.gate.heredocs import PLACEHOLDER, Heredoc, parse_without_heredocs
from slopscan.session.gate.shell import Shell
from slopscan.session.gate.wrappers import SUBSTITUTED_FILE, content_of

_PARSER = Parser(Language(tree_sitter_bash.language()))


def read_bash(shell: Shell, script: str) -> str:
    root, heredocs = parse_without_heredocs(_PARSER, script.encode(errors="replace"))
    # The grammar splits a word that is continued on the next line.
    joined, count = re.subn(rb"(?<=[^\s\\])\\\n(?=\S)", b"", root.text or b"")
    root = _PARSER.parse(joined).root_node if count else root
    return _Reader(shell, heredocs).run([root], UNKNOWN)


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


class _Reader:
    def __init__(self, shell: Shell, heredocs: dict[str, Heredoc]) -> None:
        self._shell = shell
        self._heredocs = heredocs

    def run(self, nodes: Sequence[Node], stdin: str, redirects: Sequence[Node] = ()) -> str:
        """Returns what the statements print."""
        outputs = []
        pending = [(node, redirects) for node in reversed(nodes)]
        while pending and not self._shell.is_too_deep:
            node, redirects = pending.pop()
            children = node.named_children
            match node.type:
                case "command":
                    outputs.append(self._command(node, stdin, redirects))
                case "pipeline":
                    outputs.append(self._pipeline(children, stdin, redirects))
                case "subshell" | "command_substitution" | "process_substitution":
                    outputs.append(self._subshell().run(children, stdin, redirects))
                case "function_definition":
                    self._function(node)
                case "variable_assignment":
                    self._assign(node)
                case "variable_name" if node.parent and node.parent.type in ("for_statement", "unset_command"):
                    self._shell.assign(_text(node), UNKNOWN)
                case "redirected_statement" if node.child_by_field_name("body"):
                    pending.append((children[0], [*children[1:], *redirects]))
                case "file_redirect":
                    self._command(node, stdin, [node])
                case _:
                    # The grammar hangs a redirection on a whole list, but it belongs to the last command.
                    pending += [(child, redirects if child == children[-1] else ()) for child in reversed(children)]
        return "\n".join(outputs)

    def _subshell(self) -> "_Reader":
        return _Reader(self._shell.subshell(), self._heredocs)

    def _assign(self, node: Node) -> None:
        name, value = _text(node.children[0]), node.child_by_field_name("value")
        start = self._shell.value(name) if node.children[1].type == "+=" else ""
        self._shell.assign(name, start + (self._word(value) if value else ""))

    def _pipeline(self, stages: list[Node], stdin: str, redirects: Sequence[Node]) -> str:
        first = len(self._shell.commands)
        for stage in stages:
            if stage.type == "redirected_statement" and stage.named_children[0].type == "list":
                # `cd x && a 2>&1 | b` is parsed as if the `cd` were piped too.
                body, *own = stage.named_children
                self.run(body.named_children[:-1], stdin)
                stdin = self._subshell().run(body.named_children[-1:], stdin, own)
            elif stage.type != "comment":
                stdin = self._subshell().run([stage], stdin, redirects if stage == stages[-1] else ())
        self._shell.quote_downloads(first, " | ".join(map(_text, stages)))
        return stdin

    def _command(self, node: Node, stdin: str, redirects: Sequence[Node]) -> str:
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
        assignments = [child for child in node.named_children if child.type == "variable_assignment"]
        runner = self._subshell() if assignments else self
        runner.run(assignments, UNKNOWN)
        writes, text = [], _text(node)
        for redirect in (*node.children_by_field_name("redirect"), *redirects):
            targets = [child for child in redirect.named_children if child.type != "file_descriptor"]
            operator = next((child.type for child in redirect.children if not child.is_named), "")
            target = self._word(targets[0]) if targets else ""
            # Arguments that follow a redirection are parsed as further targets.
            parts += targets[1:]
            if ">" in operator:
                writes.append(target)
            else:
                stdin = target if operator == "<<<" else self._content(target, stdin)
            if redirect in redirects and redirect != node and PLACEHOLDER not in target:
                text += f" {_text(redirect)}"
        return runner._shell.execute([self._word(part) for part in parts], text, stdin, writes)

    def _content(self, file: str, stdin: str) -> str:
        if (heredoc := self._heredocs.get(file)) is None:
            return content_of(file, stdin)
        if not heredoc.expands or not re.search("[$`]", heredoc.body):
            return heredoc.body
        quoted = re.sub(r'\\.|"', lambda found: found[0].replace('"', "\ue004"), heredoc.body)
        root = _PARSER.parse(f'"{quoted}"'.encode()).root_node
        string = root.named_descendant_for_byte_range(0, 1)
        return heredoc.body if root.has_error or not string else self._word(string).replace("\ue004", '"')

    def _function(self, node: Node) -> None:
        """Its body is judged as if it were called."""
        first = len(self._shell.commands)
        self._subshell().run(node.named_children[1:], UNKNOWN)
        name, calls = _text(node.child_by_field_name("name")), self._shell.commands[first:]
        self._shell.functions.add(name.lower())
        if len(calls) > 1 and all(call.words == [name] for call in calls) and re.search("[|&]", _text(node)):
            self._shell.record([name], _text(node)).is_fork_bomb = True

    def _word(self, node: Node) -> str:
        text = _text(node)
        match node.type:
            case "command_name" | "concatenation":
                return "".join(self._word(child) for child in node.children)
            case "string":
                return self._string(node)
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return text[2:-1].replace("\\n", "\n").replace("\\'", "'")
            case "simple_expansion" | "expansion" if found := re.fullmatch(r"\s*\$\{?(\w+)(:?\?.*)?\}?", text):
                return self._shell.value(found[1])
            case "command_substitution" | "process_substitution":
                output = self.run([node], UNKNOWN).rstrip("\n") or UNKNOWN
                return SUBSTITUTED_FILE + output if node.type == "process_substitution" else output
        if node.child_count:
            self._subshell().run(node.named_children, UNKNOWN)
            return UNKNOWN
        if text == "~" or text.startswith("~/"):
            return self._shell.value("HOME") + text[1:]
        return re.sub(r"\\(.)", r"\1", text)

    def _string(self, node: Node) -> str:
        source, position, pieces = node.text or b"", 1, []
        for child in node.named_children:
            if child.type != "string_content":
                # The grammar counts the spaces before an expansion as part of it.
                start = child.end_byte - node.start_byte - len((child.text or b"").lstrip())
                pieces += [_unescaped(source[position:start]), self._word(child)]
                position = child.end_byte - node.start_byte
        return "".join([*pieces, _unescaped(source[position:-1])])


def _unescaped(quoted: bytes) -> str:
    return re.sub(r'\\([$`"\\])|\\\n', r"\1", quoted.decode(errors="replace"))
