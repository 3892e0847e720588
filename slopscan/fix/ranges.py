"""Makes edits by byte range, in the file's own bytes."""

import re
from collections.abc import Sequence
from itertools import accumulate

from slopscan.rules.edits.model import Edit
from slopscan.syntax.node import Source

_COMMA_AFTER = re.compile(rb"\s*,[ \t]*")
_LINE_END = re.compile(rb"\r?\n")
_EMPTY_BRACES = re.compile(rb",\s*\{\s*\}")


def edit_ranges(content: bytes, source: Source, edits: Sequence[Edit]) -> bytes:
    """`content` has no BOM. Its lines are those of `source`, and so are the columns that edits name."""
    starts = [0, *accumulate(map(len, content.splitlines(keepends=True)))]

    def place(offset: int) -> int:
        line = source.line_at(offset) - 1
        return len(content) if offset == len(source.data) else starts[line] + offset - source.line_starts[line]

    data = bytearray(content)
    for edit in reversed(edits):
        if edit.wholes:
            _delete_item(data, place(edit.start), place(edit.end))
        else:
            data[place(edit.start) : place(edit.end)] = edit.text.encode()
    return bytes(data)


def _delete_item(data: bytearray, start: int, end: int) -> None:
    """With its comma, its line if it has one to itself, and its braces if a default import is all that is left."""
    previous = len(data[:start].rstrip()) - 1
    if comma := _COMMA_AFTER.match(data, end):
        end = comma.end()
        if line_end := _LINE_END.match(data, end):
            start = len(data[:start].rstrip(b" \t"))
            end = line_end.end() if data.endswith(b"\n", 0, start) else end
    elif data.startswith(b",", previous):
        start = previous
    del data[start:end]
    if data.startswith(b"{", previous) and (empty := _EMPTY_BRACES.match(data, len(data[:previous].rstrip()) - 1)):
        del data[empty.start() : empty.end()]
