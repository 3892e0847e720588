import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from slopscan.findings import Level, Location
from slopscan.patterns import regex
from slopscan.rules.change import Change, FileChange, Version
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.kinds import Kind
from slopscan.syntax.languages import is_code
from slopscan.wording import counted

_TOKEN = regex(r"""\"(?:\\.|[^"\\\n])*\"|'(?:\\.|[^'\\\n])*'|`[^`]*`|\w+|\S""")
_CLOSERS = frozenset(")]}")
_NEAR = 2
"""Layout this many lines from a real edit, such as realigned fields, may have been forced by it."""

Hunk = tuple[range, range]


@dataclass(frozen=True)
class Edits:
    path: str
    cosmetic: list[range]
    """The lines, after the change, of each hunk that only alters layout and that nothing forced."""
    rewritten: list[tuple[Version, range]]
    """The lines of the other hunks, on both sides."""

    @cached_property
    def alters_code(self) -> bool:
        return any(_touches_code(version, lines) for version, lines in self.rewritten)


@rule(Change, item=38, level=Level.WARNING, languages=MAIN_LANGUAGES, threshold=4)
def format_churn(change: Change) -> Iterator[Hit]:
    """A change that alters behaviour also reformats lines that it has no other reason to touch.

    The threshold is the number of such lines in one file.

    ## Why it matters
    The real edit is lost among the cosmetic ones, which also cause merge conflicts and hide who wrote a line.

    ## Not reported
    A change that is all formatting, or that edits a formatter's settings; blank lines; re-indenting and
    realigning that an edit nearby forced.

    ## Example
    ```python
    # before: shop.py
    NAME = 'shop'
    CITY = 'Oslo'
    UNIT = 'kg'
    SIGN = 'kr'
    # before: rates.py
    RATE = 1
    # after: shop.py
    NAME = "shop"
    CITY = "Oslo"
    UNIT = "kg"
    SIGN = "kr"
    # after: rates.py
    RATE = 2
    ```
    Instead:
    ```python
    # before: rates.py
    RATE = 1
    # after: rates.py
    RATE = 2
    ```
    """
    files = [file for file in change.files if any(is_code(one.path) for one in (file.before, file.after) if one)]
    edits = [] if any(map(_configures_formatter, change.after.changed)) else [_edits(file) for file in files]
    for one in edits:
        lines = sum(map(len, one.cosmetic))
        if lines >= change.after.settings.thresholds["format-churn"] and any(other.alters_code for other in edits):
            first, *rest = (Location(one.path, hunk.start, hunk.stop - 1) for hunk in one.cosmetic)
            yield Hit(
                first,
                f"{counted(lines, 'line')} of this file changed only in layout, in a change that also alters code.",
                "Restore their layout, or reformat in a change of its own.",
                related=rest,
            )


def _configures_formatter(path: str) -> bool:
    return re.search(r"prettier|rustfmt|clang-format|editorconfig|biome\.json|scalafmt|pre-commit", path) is not None


def _edits(file: FileChange) -> Edits:
    before, after = file.before, file.after
    if not before or not after:
        return Edits("", [], [(one, range(len(one.lines) + 1)) for one in (before, after) if one])
    real: list[Hunk] = []
    cosmetic: list[Hunk] = []
    for hunk in _joined(file, before, after):
        old, new = _text(before, hunk[0]), _text(after, hunk[1])
        if _tokens(old) != _tokens(new):
            real.append(hunk)
        elif new.strip():
            cosmetic.append(hunk)
    shifted = [hunk for hunk in cosmetic if _is_shifted(before, after, hunk)]
    if shifted and not real and not _has_same_tree(before, after):
        real = shifted
    forced = set(shifted) if real else set()
    free = [hunk[1] for hunk in cosmetic if hunk not in forced and not _is_near(hunk, real)]
    rewritten = [side for old, new in real for side in ((before, old), (after, new))]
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


def _touches_code(version: Version, lines: range) -> bool:
    return version.unit is not None and any(line in lines for line in version.unit.source_lines)


def _is_in_string(version: Version, lines: range) -> bool:
    strings = version.unit.nodes(Kind.STRING) if version.unit else ()
    return any(string.line < lines.start <= string.end_line for string in strings)
