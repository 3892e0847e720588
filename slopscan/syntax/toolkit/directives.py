"""Follows the `#if` directives that a grammar drops or splices."""

import re

from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.edits import gaps, leaf_at

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)", re.MULTILINE)
CONDITIONAL = "conditional_compilation"
"""The type of the OTHER statement that holds one BLOCK for each branch of an `#if`."""


def group_conditionals(block: Node) -> None:
    """Keeps the branches of an `#if` apart, so that one does not read as following a `return` in another."""
    data = block.source.data
    statements: list[Node] = []
    opened: list[Node] = []
    for (start, end), statement in zip(gaps(block), [*block.children, None], strict=True):
        for directive in _DIRECTIVE.finditer(data, start, end):
            _follow_directive(directive, block, statements, opened)
        if statement:
            (opened[-1].children[-1].children if opened else statements).append(statement)
    block.children = statements


def _follow_directive(directive: re.Match[bytes], block: Node, statements: list[Node], opened: list[Node]) -> None:
    word, at = directive[1], directive.start(1)
    if word == b"if":
        group = Node(block.source, Kind.OTHER, CONDITIONAL, None, directive.start(), block.end)
        (opened[-1].children[-1].children if opened else statements).append(group)
        opened.append(group)
    elif opened:
        opened[-1].children[-1].end = at
    if opened and word == b"endif":
        opened.pop().end = directive.end()
    elif opened:
        opened[-1].children.append(leaf_at(block, Kind.BLOCK, None, at, block.end))
