"""The text of the final review."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from slopscan.findings import Finding, Level, Result
from slopscan.folders import shipped_folder
from slopscan.report.text import finding_line, skipped_lines
from slopscan.rules.checklist import items
from slopscan.session.contract import Contract
from slopscan.session.events import MARKER, MAX_CHARACTERS
from slopscan.source.roles import Role, role_from_path
from slopscan.syntax.languages import is_code
from slopscan.wording import counted, listed, printable, shortened

_OPENING = (
    f"{MARKER} FINAL REVIEW. Check this turn's work once, mend what is wrong, then finish. Limit fixes to the lines"
    " that this turn changed, and never remove what the user asked for. If a finding is mistaken, leave the code and"
    " say why."
)
_MOST_QUESTIONS = 7
_ITEMS_BY_SUFFIX = {(".tsx", ".jsx"): (27, 28), (".sql",): (31, 19), (".toml", ".json", ".txt", ".mod"): (4,)}
_ITEMS_FOR_CODE = (1, 2, 14, 40)
_TESTS, _SURFACE = 7, 37


class Review(Struct, frozen=True):
    contract: Contract
    touched: Sequence[str]
    notes: Sequence[str] = ()

    def render(self, result: Result | None, failure: str = "") -> str:
        """Without a result, it says that the scan failed and why. Findings get all the room that is left."""
        head = [_OPENING, *(shortened(note, 300) for note in self.notes[:4]), "", *self._request(), *self._files(), ""]
        axes = (shipped_folder("checklist") / "axes.md").read_text(encoding="utf-8").splitlines()
        tail = ["", "Then check, in this order:", *axes, "", *self._questions(result)]
        head, tail = ([printable(line) for line in lines] for lines in (head, tail))
        room = MAX_CHARACTERS - sum(len(line) + 1 for line in (*head, *tail))
        unfinished = f"The scan did not finish ({printable(shortened(failure, 300))}). Do not take this as clean."
        return "\n".join([*head, *(_scanner(result, room) if result else [unfinished]), *tail])

    def _request(self) -> Iterator[str]:
        fields = (("Intent", "intent", 400), ("The user's words", "prompt", 900), ("Acceptance", "acceptance", 600))
        for title, key, length in fields:
            yield f"{title}: {shortened('; '.join(self.contract.strings(key)), length) or '(not stated)'}"

    def _files(self) -> Iterator[str]:
        declared = self.contract.declared
        yield f"Declared: {shortened(listed(declared, 12), 400) or '(nothing)'}"
        yield f"Touched: {shortened(listed(self.touched, 15), 600) or '(nothing)'}"
        if declared and (strays := [path for path in self.touched if not self.contract.declares(path)]):
            yield f"Touched but not declared: {shortened(listed(strays, 10), 400)}"

    def _questions(self, result: Result | None) -> Iterator[str]:
        numbers = [finding.item for finding in (result.findings if result else ())][:3]
        if any(role_from_path(path) is Role.TEST for path in self.touched):
            numbers.append(_TESTS)
        for suffixes, raised in _ITEMS_BY_SUFFIX.items():
            numbers += raised if any(path.endswith(suffixes) for path in self.touched) else ()
        numbers += _ITEMS_FOR_CODE if any(map(is_code, self.touched)) else (_SURFACE,)
        yield "Questions that this diff raises (`slopscan explain` has all 40):"
        for number in list(dict.fromkeys(numbers))[:_MOST_QUESTIONS]:
            yield f"- {number}. {items()[number].title}: {items()[number].question}"


def reminder(errors: Sequence[Finding]) -> str:
    opening = f"{MARKER} Still standing: {counted(len(errors), 'error')}. Mend, or tell the user why not."
    return "\n".join([opening, *_fitted(map(finding_line, errors), len(errors), room=1500)])


def _scanner(result: Result, room: int) -> list[str]:
    skipped = [printable(shortened(line, 200)) for line in skipped_lines(result.skipped)]
    skipped[4:] = [f"Skipped too: {counted(len(skipped) - 4, 'more file')}."] if skipped[4:] else []
    findings = sorted(result.findings, key=lambda finding: finding.level.rank)
    serious = sum(finding.level is not Level.HINT for finding in findings)
    incomplete = " It did not finish on every file." if any(file.failed for file in result.skipped) else ""
    extent = counted(result.summary.files, "source file")
    title = f"The scanner found {counted(serious, 'problem') if serious else 'no problem'} in {extent}.{incomplete}"
    room -= sum(len(line) + 1 for line in (title, *skipped))
    return [title, *_fitted(map(finding_line, findings), len(findings), room), *skipped]


def _fitted(lines: Iterable[str], count: int, room: int) -> Iterator[str]:
    overflow = "…and {} more. `slopscan --hints` lists those that are not yet committed."
    for shown, line in enumerate(lines):
        room -= len(line) + 1
        if room < len(overflow) + 10:
            yield overflow.format(count - shown)
            return
        yield line
