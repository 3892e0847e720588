import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import PurePosixPath

from slopscan.findings import Level, Location
from slopscan.patterns import regex
from slopscan.rules.change import Change
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.rules.scope.layout_edits import Edits, edits_of
from slopscan.source.roles import NOT_WRITTEN_HERE
from slopscan.syntax.languages import is_code
from slopscan.wording import counted

_QUOTED = regex(r"""(?s:\"\"\".*?\"\"\")|(?:#|//).*|(["'])(?:\\.|(?!\1)[^\\\n])*\1""")
_PROJECT_WIDE = 5
"""Restyling this many files is the work of a formatter, and so the project's decision."""
_REQUOTED = 4
_STYLE_SAMPLE = 20
_REMEDY = "Restore their layout, or reformat in a change of its own."


@rule(Change, item=38, level=Level.WARNING, languages=MAIN_LANGUAGES, threshold=12)
def format_churn(change: Change) -> Iterator[Hit]:
    """A change restyles more of a file than it edits there, or requotes strings against the project's style.

    The threshold is the number of restyled lines in one file. It is a hint when the file has no other edit.

    ## Why it matters
    The real edit is lost among the cosmetic ones, which also cause merge conflicts and hide who wrote a line.

    ## Not reported
    A change that is all formatting, reformats five files or more, or edits a formatter's settings; requoting into
    the project's style; blank lines, comments and trailing commas; re-indenting that an edit nearby forced.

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
    edits = [] if any(map(_configures_formatter, change.after.changed)) else [edits_of(file) for file in files]
    restyled = [one for one in edits if one.restyled]
    if len(restyled) < _PROJECT_WIDE and any(one.rewritten for one in edits):
        yield from filter(None, (_judge(change, one) for one in restyled))


def _judge(change: Change, edits: Edits) -> Hit | None:
    first, *rest = (Location(edits.path, hunk.start, hunk.stop - 1) for hunk in edits.restyled)
    lines = sum(map(len, edits.restyled))
    what = f"{counted(lines, 'line')} of this file changed only in layout"
    if mark := _adopted_quote(change, edits.path):
        usual = _usual_quote(change, edits.path)
        message = f"{what}, and now quote with `{mark}` where the project uses `{usual}`."
        return None if mark == usual else Hit(first, message, _REMEDY, related=rest)
    if lines < change.after.settings.thresholds["format-churn"] or lines <= edits.rewritten:
        return None
    if edits.rewritten:
        return Hit(first, f"{what}, around an edit of {counted(edits.rewritten, 'line')}.", _REMEDY, related=rest)
    return Hit(first, f"{what}. Does that belong in a change that alters other code?", _REMEDY, Level.HINT, rest)


def _adopted_quote(change: Change, path: str) -> str:
    """The quotation mark that took the place of the other in several strings of a file."""
    before, after = _quotes([change.before.read(path)]), _quotes([change.after.read(path)])
    lost, gained = before - after, after - before
    return next(iter(gained)) if min(lost.total(), gained.total()) >= _REQUOTED else ""


def _usual_quote(change: Change, path: str) -> str:
    suffix, old = PurePosixPath(path).suffix, change.before
    peers = (one for one in old.analysed if one.endswith(suffix) and old.role(one) not in NOT_WRITTEN_HERE)
    quotes = _quotes(map(old.read, {path, *islice(peers, _STYLE_SAMPLE)}))
    return max("\"'", key=quotes.__getitem__)


def _quotes(texts: Iterable[str | None]) -> Counter[str]:
    return Counter(mark for text in texts for mark in _QUOTED.findall(text or "") if mark)


def _configures_formatter(path: str) -> bool:
    return re.search(r"prettier|rustfmt|clang-format|editorconfig|biome\.json|scalafmt|pre-commit", path) is not None
