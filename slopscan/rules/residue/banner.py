import re
from collections.abc import Iterator

from slopscan.density.prose import DIRECTIVE
from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.edits.comments import delete_comments
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.comments import Comment
from slopscan.syntax.queries import locate, quote
from slopscan.syntax.unit import Unit

_INK = "-=*#~_/+─━═"
_STROKE = regex(rf"([{_INK}])\1{{2}}")
_RULED = regex(
    rf"^\s*[{_INK}]{{8,}}|^\s*[{_INK}]{{3,}} .* [{_INK}]{{3,}}\s*$|^\s*[─━═]{{2}} .*[─━═]{{3}}", re.MULTILINE
)
_TITLE = regex(r"([^\W_][\w &/,:'-]*(?:\. [\w &/,'-]+)?)?")
_NOTICE = regex(r"(?i)licen[cs]e|copyright|\b(begin|end|todo|fixme|not|never|must|only|keep|because)\b")
_LONGEST_TITLE = 6


@rule(Unit, item=11, level=Level.HINT, languages=EVERY_LANGUAGE, one_per_file=True)
def banner(unit: Unit) -> Iterator[Hit]:
    """A comment is only a ruled line, or a short title set in ruled lines.

    ## Why it matters
    Nothing keeps code under the right banner, and a file that needs signposts usually holds several jobs.

    ## Not reported
    Comments that also explain something, licences, tables and diagrams, and doc comments. Markers that an editor
    or a tool reads, such as `MARK:` and `region`. Example files.

    ## Example
    ```python
    # ==============================
    # Helper functions
    # ==============================
    def to_cents(amount):
        return round(amount * 100)
    ```
    Instead:
    ```python
    def to_cents(amount):
        return round(amount * 100)
    ```
    """
    for stack in _stacks(unit.comments) if unit.role is not Role.EXAMPLE else ():
        titles = [_title(comment) for comment in stack]
        if None not in titles:
            title = " ".join(filter(None, titles))
            name = f"the banner {quote(title)}" if title else "this ruled line"
            yield Hit(
                stack[0].node,
                f"Does {name} tell a reader anything that the names below it do not?",
                "Delete it. If the sections are separate jobs, move each to a file or function of its own.",
                related=[locate(comment.node) for comment in stack[1:]],
                key=title or "rule",
                edit=delete_comments(unit, stack),
            )


def _stacks(comments: list[Comment]) -> list[list[Comment]]:
    """Comments on consecutive lines, as a banner drawn with three block comments is."""
    stacks: list[list[Comment]] = []
    for comment in comments:
        if comment.is_trailing or comment.is_doc:
            continue
        if stacks and comment.node.source.data.count(b"\n", stacks[-1][-1].node.end, comment.node.start) == 1:
            stacks[-1].append(comment)
        else:
            stacks.append([comment])
    return stacks


def _title(comment: Comment) -> str | None:
    """What a banner says, which may be nothing. None for any other comment."""
    written = comment.node.text
    if not _STROKE.search(written) or not (_RULED.search(comment.text) or _RULED.match(written)):
        return None
    lines = [words for line in comment.text.split("\n") if (words := line.strip(f"{_INK} \t"))]
    title = lines[0] if lines else ""
    is_short = len(lines) <= 1 and len(title.split()) <= _LONGEST_TITLE and _TITLE.fullmatch(title)
    return title if is_short and not _NOTICE.search(title) and not DIRECTIVE.match(title) else None
