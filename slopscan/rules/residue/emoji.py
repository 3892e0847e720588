from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, is_logging
from slopscan.syntax.unit import Unit

# Plain ticks, crosses, stars and arrows are typography, and are left out.
_EMOJI = regex("[\U0001f300-\U0001faff✅❌❎✨❓❗⚠⚡⛔⭐⏰⏳]|.\ufe0f")
_ABOUT_CHARACTERS = regex(r"(?i)emoji|unicode|utf|grapheme|surrogate|code ?point|\b(width|bytes?|char\w*|icons?)\b")
_QUOTED = regex(r"\"[^\"\n]*\"|'[^'\n]*'|`[^`\n]*`")
_LOGGER = regex(r"(?i)(^|[._])(s?log|logger|logging|tracing|nslog)(\.|$)|^(debug|info|warn|error|trace)$")
_TERMINAL = regex(r"(?i)console\.(print|rule|status)|^(echo|Write-Host)$")


@rule(Unit, item=11, level=Level.HINT, languages=EVERY_LANGUAGE, one_per_file=True)
def emoji(unit: Unit) -> Iterator[Hit]:
    """An emoji decorates a comment or a log line.

    ## Why it matters
    It is the tone of a chat reply left in the code. In a log it repeats the level, is hard to search for, and
    fails on consoles that are not UTF-8.

    ## Not reported
    Strings for users, and the output of a command-line program. Plain ticks and arrows. Comments that quote a
    character or are about Unicode, doc comments, tests and examples.

    ## Example
    ```python
    def start(port):
        logger.info("🚀 Listening on %s", port)
    ```
    Instead:
    ```python
    def start(port):
        logger.info("Listening on %s", port)
    ```
    """
    if unit.source.text.isascii() or unit.role in (Role.TEST, Role.EXAMPLE) or not _EMOJI.search(unit.source.text):
        return
    for comment in unit.comments:
        found = None if comment.is_doc else _EMOJI.search(_QUOTED.sub("", comment.text))
        if found and not _ABOUT_CHARACTERS.search(comment.text):
            yield _hit(comment.node, found[0], "comment")
    for call in unit.nodes(Kind.CALL):
        if call.is_statement and _is_log_line(unit, call) and (found := _EMOJI.search(call.text)):
            yield _hit(call, found[0], "log line")


def _is_log_line(unit: Unit, call: Node) -> bool:
    name = callee(call)
    is_logger = _LOGGER.search(name) and not name.startswith("console")
    is_output = unit.role is Role.CLI or _TERMINAL.search(name)
    return is_logging(call) and bool(is_logger or not is_output)


def _hit(node: Node, picture: str, place: str) -> Hit:
    return Hit(node, f"Does this {place} need the emoji {picture}?", "Remove it, and let the words carry the meaning.")
