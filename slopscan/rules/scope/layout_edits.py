"""Splits the edits of a file into those that only restyle code and those that rewrite it."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.rules.change import FileChange, Version
from slopscan.syntax.kinds import Kind

_TOKEN = regex(r"""\"(?:\\.|[^"\\\n])*\"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\w+|\S""")
_CLOSERS = frozenset(")]}")
_NEAR = 2
"""Layout this many lines from a real edit, such as realigned fields, may have been forced by it."""

Hunk = tuple[range, range]


class Edits(Struct, frozen=True):
    path: str
    restyled: list[range]
    """The lines, after the change, of each hunk that only alters the layout of code and that nothing forced."""
    rewritten: int
    """How many lines of code the other hunks alter."""


def edits_of(file: FileChange) -> Edits:
    before, after = file.before, file.after
    if not before or not after:
        return Edits("", [], sum(_code_lines(one, range(len(one.lines) + 1)) for one in (before, after) if one))
    real: list[Hunk] = []
    cosmetic: list[Hunk] = []
    for hunk in _joined(file, before, after):
        old, new = _text(before, hunk[0]), _text(after, hunk[1])
        if _tokens(old) != _tokens(new):
            real.append(hunk)
        elif _code_lines(after, hunk[1]) and _untidied(old) != _untidied(new):
            cosmetic.append(hunk)
    shifted = [hunk for hunk in cosmetic if _is_shifted(before, after, hunk)]
    if shifted and not real and not _has_same_tree(before, after):
        real = shifted
    forced = set(shifted) if real else set()
    free = [hunk[1] for hunk in cosmetic if hunk not in forced and not _is_near(hunk, real)]
    rewritten = sum(max(_code_lines(before, old), _code_lines(after, new)) for old, new in real)
    return Edits(after.path, [lines for lines in free if not _is_in_string(after, lines)], rewritten)


def _joined(file: FileChange, before: Version, after: Version) -> Iterator[Hunk]:
    """Rewrapping can leave a line, such as a lone bracket, that splits one cosmetic hunk into two unequal halves."""
    pending: Hunk | None = None
    for old, new in file.hunks:
        if pending and new.start - pending[1].stop <= _NEAR:
            both = range(pending[0].start, old.stop), range(pending[1].start, new.stop)
            if _tokens(_text(before, both[0])) == _tokens(_text(after, both[1])):
                pending = None
                yield both
                continue
        if pending:
            yield pending
        pending = old, new
    if pending:
        yield pending


def _text(version: Version, lines: range) -> str:
    return "\n".join(version.lines[lines.start - 1 : lines.stop - 1])


def _tokens(text: str) -> list[str]:
    """Without what formatters add and remove: semicolons at line ends, trailing commas, a style of quotes."""
    tokens = _TOKEN.findall(re.sub(r"(?m);[ \t]*$", "", text))
    return [
        _unquoted(token)
        for token, following in zip(tokens, [*tokens[1:], ")"], strict=False)
        if token != "," or following not in _CLOSERS
    ]


def _untidied(text: str) -> str:
    """Without what nobody would ask to have back: blank lines, what trails a line, a break before a stub's `...`."""
    return re.sub(r"(?m)[,\s]+$|\s+(?=\.\.\.$)", "", text).lstrip("\n")


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"":
        return token
    return '"' + re.sub(r"\\(['\"])", r"\1", token[1:-1])


def _is_shifted(before: Version, after: Version, hunk: Hunk) -> bool:
    """Whether its depth changed, which an edit of the block around it forces."""
    old, new = _text(before, hunk[0]).lstrip("\n"), _text(after, hunk[1]).lstrip("\n")
    return len(old) - len(old.lstrip()) != len(new) - len(new.lstrip())


def _has_same_tree(before: Version, after: Version) -> bool:
    old, new = (
        [len(block.children) for block in version.unit.nodes(Kind.BLOCK)] if version.unit else []
        for version in (before, after)
    )
    return old == new


def _is_near(hunk: Hunk, real: list[Hunk]) -> bool:
    lines = hunk[1]
    return any(other.start - _NEAR < lines.stop and lines.start < other.stop + _NEAR - 1 for _, other in real)


def _code_lines(version: Version, lines: range) -> int:
    numbers = version.unit.source_lines if version.unit else []
    return bisect_left(numbers, lines.stop) - bisect_left(numbers, lines.start)


def _is_in_string(version: Version, lines: range) -> bool:
    strings = version.unit.nodes(Kind.STRING) if version.unit else ()
    return any(string.line < lines.start <= string.end_line for string in strings)
