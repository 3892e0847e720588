"""A whole repository's findings by category, in the order in which they are best fixed, and the hand-off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from slopscan.findings import Finding, Result
from slopscan.folders import shipped_folder
from slopscan.report.text import closing_line, finding_line, shown_findings, skipped_lines
from slopscan.rules.checklist import items
from slopscan.wording import counted, listed, printable, shortened

_FIRST = {
    "Exact duplicates": {"duplicate-function", "duplicate-helper"},
    "Near-duplicates": {"2"},
    "Dead and single-use code": {"39", "40", "pass-through", "unused-dependency", "commented-out-code"},
    "Swallowed errors": {"14"},
    "Premature abstractions": {"5"},
}
_LAST = {"Names": {"36", "convention-drift"}}
"""By rule name or item number. Deleting comes before tidying, and renaming last, so no effort is spent twice."""
_MOST_CHARACTERS = 600


def render_sweep(result: Result, hints: bool, top: int, rescan: str) -> str:
    """`rescan` is the command that scans the same files again."""
    categories = _categories(shown_findings(result, hints))
    lines = ["# Sweep", "", closing_line(result, hints), *skipped_lines(result.skipped)]
    if not categories:
        return "".join(f"{printable(line)}\n" for line in lines)
    lines += ["", *(f"{step}. {title}: {len(found):,}" for step, (title, found) in enumerate(categories.items(), 1))]
    for step, (title, found) in enumerate(categories.items(), 1):
        lines += ["", f"## {step}. {title}", *_category(found, top, rescan)]
    hand_off = (shipped_folder("checklist") / "sweep.md").read_text(encoding="utf-8")
    return "".join(f"{printable(line)}\n" for line in lines) + f"\n{hand_off}"


def _categories(findings: Sequence[Finding]) -> dict[str, list[Finding]]:
    found = defaultdict(list)
    for finding in findings:
        named = (title for title, keys in (_FIRST | _LAST).items() if keys & {finding.rule, str(finding.item)})
        found[next(named, items()[finding.item].title)].append(finding)
    order = [*_FIRST, *(item.title for item in items().values()), *_LAST]
    return {title: found[title] for title in order if title in found}


def _category(findings: list[Finding], top: int, rescan: str) -> Iterator[str]:
    files = Counter(finding.path for finding in findings)
    worst = listed(f"{path} ({count})" for path, count in files.most_common(3))
    yield f"{counted(len(findings), 'finding')} in {counted(len(files), 'file')}. Most in {worst}."
    ranked = sorted(findings, key=lambda one: (one.level.rank, -len(one.related), one.line - one.end_line))
    yield from (shortened(finding_line(finding), _MOST_CHARACTERS) for finding in ranked[:top])
    rules = ",".join(sorted({finding.rule for finding in findings}))
    purpose = f"All {len(findings):,}, and to rescan" if len(findings) > top else "To rescan"
    yield f"{purpose}: `{rescan} --select {rules}`"
