"""Markdown for a job summary or a comment on a pull request."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from slopscan.findings import Finding, Level
from slopscan.patterns import regex
from slopscan.report.report import Report
from slopscan.report.text import closing_line, skipped_lines
from slopscan.rules.checklist import items
from slopscan.wording import counted, printable

# A comment on GitHub holds 65,536 characters. What these two leave is for the heading and the table.
_ROOM_FOR_FINDINGS, _ROOM_FOR_SKIPPED = 50_000, 8_000
_WORD = regex(r"(?:`[^`]+`|\S)+")
_INERT = regex(r"`[^`]+`(?:'s)?|(?!.*www\.)(?:[^\W_]|[-.,;'\"%/=+…])+(?::\d+)?", re.IGNORECASE)


def render_markdown(report: Report) -> str:
    parts = ["## slopscan", _prose(closing_line(report.result, report.hints))]
    if report.findings:
        entries = _fitted(map(_entry, report.findings), _ROOM_FOR_FINDINGS, "more finding")
        parts += ["\n".join(_table(report)), "### Findings", entries]
    if skipped := sorted(report.result.skipped, key=lambda file: not file.failed):
        entries = _fitted((f"- {_prose(line)}" for line in skipped_lines(skipped)), _ROOM_FOR_SKIPPED, "more file")
        parts += ["### Files that were not judged", entries]
    return "\n\n".join(parts) + "\n"


def _table(report: Report) -> Iterator[str]:
    levels = [level for level in Level if report.hints or level is not Level.HINT]
    counts = Counter((finding.item, finding.level) for finding in report.findings)
    yield f"| Item | {' | '.join(f'{level.title()}s' for level in levels)} |"
    yield "|---|" + "--:|" * len(levels)
    for item, _ in Counter(finding.item for finding in report.findings).most_common():
        yield f"| {item}. {items()[item].title} | {' | '.join(f'{counts[item, level]:,}' for level in levels)} |"


def _entry(finding: Finding) -> str:
    place = _code(printable(f"{finding.path}:{finding.line}"))
    return f"- **{finding.level}** {place} {finding.rule}: {_prose(finding.message)} **Fix:** {_prose(finding.remedy)}"


def _fitted(entries: Iterable[str], room: int, noun: str) -> str:
    kept, dropped = [], 0
    for entry in entries:
        room -= len(entry) + 1
        if room >= 0:
            kept.append(entry)
        else:
            dropped += 1
    if dropped:
        kept.append(f"\nLeft out for length: {counted(dropped, noun)}. `--format json` has everything.")
    return "\n".join(kept)


def _prose(sentence: str) -> str:
    """Words that could be markup become code, since GitHub links and notifies `@name` even after a backslash."""
    return _WORD.sub(_inert_word, printable(sentence))


def _inert_word(word: re.Match[str]) -> str:
    core = word[0].lstrip("(").rstrip(").,;:?")
    return word[0] if not core or _INERT.fullmatch(core) else word[0].replace(core, _code(core), 1)


def _code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if len(fence) > 1 else f"`{text}`"
