"""Source lines as coloured pieces of text."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby
from pathlib import PurePosixPath
from textwrap import dedent
from typing import NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Token, is_token_subtype
from pygments.util import ClassNotFound

from slopscan.findings import Location
from slopscan.wording import printable

_CONTEXT_LINES = 2
_MOST_LINES = 12
_MOST_COLUMNS = 240
_STYLES = (
    (Token.Comment, "comment"),
    (Token.String, "string"),
    (Token.Number, "number"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Name.Function, "name"),
    (Token.Name.Class, "name"),
)


class Piece(NamedTuple):
    text: str
    style: str = ""


class Line(NamedTuple):
    number: int
    pieces: list[Piece]
    style: str = ""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def excerpt(place: Location, source: Sequence[str]) -> list[Line]:
    """The first lines of a place, amid a little context."""
    first, last = max(1, place.line - _CONTEXT_LINES), min(place.end_line, place.line + _MOST_LINES - 1)
    texts = _displayed(source[first - 1 : last + _CONTEXT_LINES * (last == place.end_line)])
    # Context has no colours: it may begin inside a string or comment, which would turn the rest inside out.
    lines = [Line(number, [Piece(text)], "context") for number, text in enumerate(texts, first)]
    flagged = slice(place.line - first, last - first + 1)
    lines[flagged] = _coloured(place, texts[flagged])
    return lines


def listing(place: Location, source: Sequence[str], most: int) -> list[Line]:
    return _coloured(place, _displayed(source[place.line - 1 : place.end_line][:most]))


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    runs = groupby(pieces, key=lambda piece: piece.style)
    return [Piece("".join(piece.text for piece in run), style) for style, run in runs]


def _displayed(lines: Sequence[str]) -> list[str]:
    texts = dedent("\n".join(lines).expandtabs(4)).split("\n") if lines else []
    return [printable(text if len(text) <= _MOST_COLUMNS else f"{text[:_MOST_COLUMNS]}…") for text in texts]


def _coloured(place: Location, texts: list[str]) -> list[Line]:
    rows: list[list[Piece]] = [[]]
    for token, text in _lexer(PurePosixPath(place.path).suffix).get_tokens("\n".join(texts) + "\n"):
        style = next((style for family, style in _STYLES if is_token_subtype(token, family)), "")
        first, *rest = text.split("\n")
        rows[-1].append(Piece(first, style))
        rows += ([Piece(part, style)] for part in rest)
    return [Line(number, merged(row)) for number, row in enumerate(rows[: len(texts)], place.line)]


@cache
def _lexer(suffix: str) -> Lexer:
    try:
        return get_lexer_for_filename(f"file{suffix}", stripnl=False, startinline=True)
    except ClassNotFound:
        return get_lexer_by_name("text", stripnl=False)
