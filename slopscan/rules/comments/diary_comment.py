import re
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.comments.diary_phrases import CUES, PHRASES
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.syntax.comments import Comment
from slopscan.syntax.queries import quote
from slopscan.syntax.unit import Unit

_SPACED = bytes.maketrans(b"()[].,:;!-*", b" " * 11)
_STORY = regex(r"(?i)(\w+ )?(previous|formerly|original|used to|old\b|pre-fix|lived|removed here|fixed: )")
_ARGUES = regex(r"(?i)\b(so|because|but|which|hence|that \w+s)\b")
_LINES_OF_AN_ARGUMENT = 3
_RELEASE_NOTE = regex(
    r"(?i)version(changed|added)|deprecat|@since|compat|legacy|changelog|https?://|#\d\d"
    r"|\b(in|since|as of|before|until) (\w+ )?v?\d+\.\d"
)


@rule(Unit, item=10, level=Level.WARNING, languages=EVERY_LANGUAGE)
def diary_comment(unit: Unit) -> Iterator[Hit]:
    """A comment tells of an edit ("now uses", "changed from", "as requested") instead of the code as it is.

    ## Why it matters
    It speaks to whoever reviews this one change. Later readers never saw the old code, and cannot tell how long
    ago "now" was. History belongs in the commit message.

    ## Not reported
    Comments on what happens as the program runs ("the list is now sorted"). Notes on releases, deprecations and
    compatibility, or with a link or ticket. A test's account of the bug that it guards against. An account of the
    old code that is long, or goes on to argue from it, is a hint.

    ## Example
    ```python
    def digest(data):
        # Changed from hash() to crc32 as requested.
        return zlib.crc32(data)
    ```
    Instead:
    ```python
    def digest(data):
        # hash() is salted per process, and digests are compared across runs.
        return zlib.crc32(data)
    ```
    """
    for comment in unit.comments:
        if passage := _passage(unit, comment):
            may_explain = _may_explain(comment, passage)
            yield Hit(
                comment.node,
                f"This comment tells of an edit, not of the code: {quote(passage)}."
                + (" Does the history explain today's code?" if may_explain else ""),
                "Keep only what is true of the code as it stands, and put the history in the commit message.",
                level=Level.HINT if may_explain else None,
                key=passage,
            )


def _may_explain(comment: Comment, passage: str) -> bool:
    is_long = comment.node.end_line - comment.node.line >= _LINES_OF_AN_ARGUMENT
    return bool(_STORY.match(passage) and (is_long or _ARGUES.search(passage)))


def _passage(unit: Unit, comment: Comment) -> str:
    """The text from where it starts to tell of an edit; empty if it does not."""
    cues = CUES.intersection(comment.text.encode().lower().translate(_SPACED).split())
    if not cues:
        return ""
    text = " ".join(comment.text.split())
    for phrase in PHRASES:
        found = re.search(phrase.pattern, text, re.IGNORECASE) if cues & phrase.cues else None
        if found and not _RELEASE_NOTE.search(text) and not (phrase.suits_tests and unit.is_test_code(comment.parent)):
            return text[found.start() :].lstrip(" .:;!-—")
    return ""
