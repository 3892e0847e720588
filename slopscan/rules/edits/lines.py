"""What every edit must mind: the file as a whole, and the lines around the place."""

import re

from slopscan.density.prose import DIRECTIVE
from slopscan.rules.edits.model import Edit
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_STRAY = "\N{REPLACEMENT CHARACTER}"
_UNTOUCHABLE = (f"{_STRAY}\\", "# SIG # Begin signature block")
"""In Shift JIS and its kin a character can end in a backslash. A signed script must stay as it is."""
_FIRST_LINES_ONLY = re.compile(rb"^(#!|[ \t\f]*#.*coding[:=])", re.MULTILINE)
_STATEMENT_END = re.compile(rb"[ \t]*;?[ \t]*(\n|\Z)")
_CONTINUES_SCRIPT = re.compile(rb"(\s|//.*|/\*[\s\S]*?\*/)*+[(\[`+\-/*<]")


def is_editable(unit: Unit) -> bool:
    """For `unit.once`. Whether the whole file was understood."""
    return not unit.nodes(Kind.ERROR) and not any(sign in unit.source.text for sign in _UNTOUCHABLE)


def delete_lines(unit: Unit, first: int, last: int) -> Edit | None:
    """None if a line above or below would come to mean something else."""
    data, starts = unit.source.data, unit.source.line_starts
    start, end = starts[first - 1], min(starts[last], len(data))
    if data.endswith((b"\\\n", b"`\n"), 0, start) or has_directive(unit, first - 1, last):
        return None
    if first <= 2 and _FIRST_LINES_ONLY.search(data, start):
        return None
    return Edit(start, end) if unit.once(is_editable) else None


def replace_span(unit: Unit, start: int, end: int, text: str) -> Edit | None:
    """None on lines with bytes that are not UTF-8, where columns in the text are not those in the file."""
    source = unit.source
    lines = source.lines[source.line_at(start) - 1 : source.line_at(end)]
    if "\n" in text or len(text.encode()) >= end - start or any(_STRAY in line for line in lines):
        return None
    return Edit(start, end, text) if unit.once(is_editable) else None


def has_directive(unit: Unit, first: int, last: int) -> bool:
    comments = (one for one in unit.comments_between(first, last) if not one.is_doc)
    lines = (line for comment in comments for line in comment.text.split("\n"))
    return any(DIRECTIVE.match(line) and re.search(r"\w", line) for line in lines) or any(
        one.node.line <= last and first <= one.node.end_line for one in unit.directives
    )


def has_comment(unit: Unit, first: int, last: int) -> bool:
    return bool(unit.comments_between(first, last)) or has_directive(unit, first, last)


def statement_end(unit: Unit, first: Node, last: Node) -> int | None:
    """Where the last one ends with its semicolon, if these statements share their lines with no other code."""
    data = unit.source.data
    trailing = [one.node for one in unit.comments_between(last.end_line, last.end_line) if one.node.start >= last.end]
    if trailing and data[trailing[0].end : trailing[0].end + 1] not in b"\n":
        return None
    rest = _STATEMENT_END.match(data, last.end, trailing[0].start if trailing else len(data))
    if not rest or unit.source.before(first.start).strip():
        return None
    # Without semicolons, a next line that starts with a bracket would go on with the one that now precedes it.
    if unit.language.group == "javascript" and _CONTINUES_SCRIPT.match(data, rest.end()):
        return None
    return last.end + len(rest[0].rstrip())


def may_promote_string(node: Node) -> bool:
    """Whether deleting it, and its like, could turn a later string into a docstring or a `"use strict"`."""
    siblings = node.parent.children if node.parent else []
    first = next((one for one in siblings if one.kind not in (Kind.IMPORT, Kind.IF) and not _requires(one)), None)
    return first is not None and first.kind is Kind.STRING and first.start > node.start


def _requires(node: Node) -> bool:
    return node.kind is Kind.ASSIGN and "require(" in node.text
