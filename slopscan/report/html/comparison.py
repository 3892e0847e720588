"""Two copies side by side, with the words in which they differ marked."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, product, zip_longest

from slopscan.patterns import regex
from slopscan.report.html.excerpts import Line, Piece, merged

Row = tuple[Line | None, Line | None]
Key = Callable[[Line], str]

_WORD = regex(r"\w+|\s+|.")
_KEYS: tuple[Key, ...] = (lambda line: line.text.strip(), lambda line: re.sub(r"\w+", "_", line.text.strip()))
"""Lines are paired by their text, then by their shape, which survives renaming, and last by the words they share."""
_LEAST_SHARED = 0.4


def compare(left: list[Line], right: list[Line]) -> list[Row]:
    return [_marked(*row) for row in _aligned(left, right, _KEYS)]


def _aligned(left: list[Line], right: list[Line], keys: Sequence[Key]) -> Iterator[Row]:
    matcher = SequenceMatcher(None, [*map(keys[0], left)], [*map(keys[0], right)], autojunk=False)
    for operation, start, end, other_start, other_end in matcher.get_opcodes():
        sides = left[start:end], right[other_start:other_end]
        if operation != "replace":
            yield from zip_longest(*sides)
        else:
            yield from _aligned(*sides, keys[1:]) if keys[1:] else _aligned_by_words(*sides)


def _aligned_by_words(left: list[Line], right: list[Line]) -> Iterator[Row]:
    """The likest lines are paired first, and no later pair may cross an earlier one."""
    ours, theirs = ([set(_WORD.findall(line.text.strip())) for line in side] for side in (left, right))
    likeness = {
        (row, other_row): len(words & other_words) / max(1, len(words | other_words))
        for (row, words), (other_row, other_words) in product(enumerate(ours), enumerate(theirs))
    }
    pairs: list[tuple[int, int]] = []
    for row, other_row in sorted(likeness, key=lambda pair: -likeness[pair]):
        if likeness[row, other_row] >= _LEAST_SHARED and all((row - a) * (other_row - b) > 0 for a, b in pairs):
            pairs.append((row, other_row))
    for (start, other_start), (end, other_end) in pairwise([(0, 0), *sorted(pairs), (len(left), len(right))]):
        yield from zip_longest(left[start:end], right[other_start:other_end])


def _marked(left: Line | None, right: Line | None) -> Row:
    if left is None or right is None:
        return _alone(left), _alone(right)
    if left.text.split() == right.text.split():
        return left, right
    ours, theirs = ([word.text for word in _words(line) if not word.text.isspace()] for line in (left, right))
    blocks = SequenceMatcher(None, ours, theirs, autojunk=False).get_matching_blocks()
    return (
        _changed(left, {block.a + step for block in blocks for step in range(block.size)}),
        _changed(right, {block.b + step for block in blocks for step in range(block.size)}),
    )


def _changed(line: Line, shared: set[int]) -> Line:
    """`shared` numbers the visible words that the other side has too. A mark runs on over the spaces inside it."""
    words = _words(line)
    visible = [at for at, word in enumerate(words) if not word.text.isspace()]
    differing = {at for number, at in enumerate(visible) if number not in shared}
    differing |= {at for start, end in pairwise(visible) if {start, end} <= differing for at in range(start, end)}
    pieces = (Piece(word.text, "differs") if at in differing else word for at, word in enumerate(words))
    return Line(line.number, merged(pieces), "changed")


def _alone(line: Line | None) -> Line | None:
    return line._replace(style="alone") if line and line.text.strip() else line


def _words(line: Line) -> list[Piece]:
    return [Piece(word, piece.style) for piece in line.pieces for word in _WORD.findall(piece.text)]
