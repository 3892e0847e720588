"""Turns the separate edits of one file into a list that can be made together."""

from collections import Counter
from collections.abc import Iterable, Iterator

from slopscan.rules.edits.model import Edit
from slopscan.syntax.node import Source


def plan(source: Source, edits: Iterable[Edit]) -> list[Edit]:
    """In order and without overlaps. An edit inside another is left for the next round, if it still applies."""
    planned: list[Edit] = []
    for edit in sorted(_with_wholes(set(edits)), key=lambda one: (one.start, -one.end)):
        last = planned[-1] if planned else None
        if last and is_lines(source, last) and is_lines(source, edit) and _meet(source, last, edit):
            planned[-1] = Edit(last.start, max(last.end, edit.end))
        elif not last or last.end <= edit.start:
            planned.append(edit)
    return [_with_blank_lines(source, edit) if is_lines(source, edit) else edit for edit in planned]


def is_lines(source: Source, edit: Edit) -> bool:
    """Whether it deletes whole lines."""
    return not edit.text and not edit.wholes and not source.before(edit.start)


def _with_wholes(edits: set[Edit]) -> Iterator[Edit]:
    going = Counter(whole for edit in edits for whole in edit.wholes)
    for edit in edits:
        gone = [whole for whole in edit.wholes if going[whole] == whole.parts]
        yield Edit(gone[-1].start, gone[-1].end) if gone else edit


def _meet(source: Source, above: Edit, below: Edit) -> bool:
    return not source.data[above.end : below.start].strip()


def _with_blank_lines(source: Source, edit: Edit) -> Edit:
    """Of the gaps above and below, only the wider stays, and none at the edge of the file or of a block."""
    lines = source.lines
    first, last = source.line_at(edit.start) - 1, source.line_at(edit.end - 1)
    top, bottom = first, last
    while top and not lines[top - 1].strip():
        top -= 1
    while bottom < len(lines) and not lines[bottom].strip():
        bottom += 1
    if bottom == len(lines) or lines[bottom].lstrip().startswith(("}", ")")):
        first = top
    elif not top or lines[top - 1].endswith(("{", "(", ":")) or first - top >= bottom - last:
        last = bottom
    else:
        first = top
    return Edit(source.line_starts[first], min(source.line_starts[last], len(source.data)))
