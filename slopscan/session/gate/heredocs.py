"""Lifts heredocs out of a script, as the Bash grammar reads the body as code when `;` follows the opening."""

import re
from typing import NamedTuple

from tree_sitter import Node, Parser

PLACEHOLDER = "\ue003"
"""With a number, it names the file that a heredoc's command reads instead."""
_OPENING = re.compile(rb"""(?<!<)<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|[^\s'";&|<>()])+)""")
_LINE_END = re.compile(rb"(?<!\\)\n|\Z")


class Heredoc(NamedTuple):
    body: str
    expands: bool


def parse_without_heredocs(parser: Parser, source: bytes) -> tuple[Node, dict[str, Heredoc]]:
    heredocs: dict[str, Heredoc] = {}
    position, root = 0, parser.parse(source).root_node
    while opening := _OPENING.search(source, position):
        position = opening.end()
        if not _is_redirection(root, opening.start()):
            continue
        line_end = _LINE_END.search(source, position)
        start = line_end.end() if line_end else len(source)
        delimiter = re.sub(rb"""['"\\]""", b"", opening[2])
        indent = rb"\t*" if opening[1] else b""
        closing = re.compile(rb"^%s%s(?=\r?$|\))" % (indent, re.escape(delimiter)), re.MULTILINE).search(source, start)
        end, resume = closing.span() if closing else (len(source), len(source))
        name = f"{PLACEHOLDER}{len(heredocs)}"
        head = source[: opening.start()] + f"<{name} ".encode()
        heredocs[name] = Heredoc(source[start:end].decode(errors="replace"), delimiter == opening[2])
        source, position = head + source[position:start] + source[resume:], len(head)
        root = parser.parse(source).root_node
    return root, heredocs


def _is_redirection(root: Node, position: int) -> bool:
    """Not in a string, a comment or arithmetic."""
    token = root.descendant_for_byte_range(position, position + 1)
    if token is None or token.parent is None:
        return False
    return token.type in ("<", "<<", "<<-") and token.parent.type != "binary_expression"
