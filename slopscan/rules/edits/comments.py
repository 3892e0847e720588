"""Deleting comments."""

import re
from collections.abc import Sequence

from slopscan.patterns import regex
from slopscan.rules.edits.lines import delete_lines, replace_span
from slopscan.rules.edits.model import Edit
from slopscan.syntax.comments import Comment
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.unit import Unit

_MORE_THAN_A_COMMENT = regex(r"[\\\u2028\u2029]|\?>|</|/\*.*/\*", re.DOTALL)
"""Escapes, and what ends a comment or a block of code for some compiler but not for the grammar."""
_NUMBERED = regex(r"^\s*(Step )?\d+[.:)] |\d{3}")
"""A step would leave a gap in its series, and a long number may cite a source."""
_LINE_END = re.compile(rb"[ \t]*(?=\n|\Z)")


def delete_comments(unit: Unit, stack: Sequence[Comment]) -> Edit | None:
    """Takes one comment, or several on consecutive lines."""
    source, first, last = unit.source, stack[0].node, stack[-1].node
    ends = [_LINE_END.match(source.data, comment.node.end) for comment in stack]
    if None in ends or any(_NUMBERED.search(one.text) or _is_read(unit, one) for one in stack):
        return None
    if not any(source.before(comment.node.start).strip() for comment in stack):
        return delete_lines(unit, first.line, last.end_line)
    if not stack[0].is_trailing or first.line != last.end_line:
        return None
    code = source.before(first.start).rstrip(" \t")
    start = source.line_starts[first.line - 1] + len(code.encode())
    return None if code.endswith(("\\", "`")) else replace_span(unit, start, source.line_starts[first.line] - 1, "")


def _is_read(unit: Unit, comment: Comment) -> bool:
    """In JSX or a string, as cgo's preamble, or as the expected output of a Go example."""
    around = [comment.parent, *comment.parent.ancestors()]
    if _MORE_THAN_A_COMMENT.search(comment.node.text) or comment.parent.kind is Kind.MARKUP:
        return True
    if any(node.kind is Kind.STRING and node.type != "concatenated_string" for node in around):
        return True
    return unit.language.group == "go" and (
        '"C"' in unit.source.text or any(node.text_of(Slot.NAME).startswith("Example") for node in around)
    )
