import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from slopscan.findings import Level, Location
from slopscan.rules.change import Change, FileChange
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.rules.testing.assertions import Assertion
from slopscan.rules.testing.loosening import is_looser, share_subject
from slopscan.rules.testing.skips import Skip, skip_marks
from slopscan.rules.testing.suite_change import Case, SuiteChange, wording
from slopscan.rules.testing.values import holds_for_constants
from slopscan.syntax.kinds import Kind
from slopscan.syntax.queries import locate, quote
from slopscan.wording import counted, listed

_REPAIR = "and repair the code until it passes. If the behaviour was meant to change, assert the new behaviour."


@rule(Change, item=7, level=Level.ERROR, languages=EVERY_LANGUAGE)
def weakened_test(change: Change) -> Iterator[Hit]:
    """A change skips or deletes a test, or removes or loosens an assertion, while the code it covers stays.

    A skip under a condition, such as the platform, is a hint.

    ## Why it matters
    The suite turns green without the fault being repaired, and nothing is left to show that it exists.

    ## Not reported
    An updated expected value; tests and assertions that are moved, renamed, merged, parametrised or put in a
    helper; those that mention something which the change removed from the code under test.

    ## Example
    ```python
    # before: test_cart.py
    def test_total():
        assert total([2, 3]) == 5
    # after: test_cart.py
    def test_total():
        assert total([2, 3]) is not None
    ```
    Instead:
    ```python
    # before: test_cart.py
    def test_total():
        assert total([2, 3]) == 5
    # after: test_cart.py
    def test_total():
        assert total([2, 4]) == 6
    ```
    """
    suite = SuiteChange(change)
    skips: dict[Skip, list[Case]] = defaultdict(list)
    deleted: dict[str, list[Case]] = defaultdict(list)
    for old in suite.old:
        new = suite.pairs.get(old)
        if new is None:
            if _is_missed(suite, old):
                deleted[old.unit.path].append(old)
        elif skip := _added_skip(old, new):
            skips[skip].append(new)
        elif old.body != new.body:
            yield from _weakened_assertions(suite, old, new)
    yield from (_skipped(skip, cases) for skip, cases in skips.items())
    yield from (_deleted(cases[0].file, cases) for cases in deleted.values())


def _added_skip(old: Case, new: Case) -> Skip | None:
    marks = skip_marks(new.unit, new.function)
    before = skip_marks(old.unit, old.function) if marks else []
    if any(not mark.is_conditional for mark in before):
        return None
    return next((mark for mark in marks if not mark.is_conditional), marks[0] if marks and not before else None)


def _skipped(skip: Skip, cases: list[Case]) -> Hit:
    tests = cases[0].function.title if len(cases) == 1 else counted(len(cases), "test")
    if skip.is_conditional:
        message = f"{quote(skip.text)} now skips {tests} in some cases. Is it impossible to run there, or failing?"
        return Hit(skip.node, message, "If it fails, remove the skip and repair the code.", Level.HINT)
    return Hit(skip.node, f"{quote(skip.text)} switches off {tests}, which ran before.", f"Remove it {_REPAIR}")


def _weakened_assertions(suite: SuiteChange, old: Case, new: Case) -> Iterator[Hit]:
    lost, fresh = _only_in(old, new), _only_in(new, old)
    removed = []
    for check in lost:
        if wording(check) in suite.gained or _is_vacuous(check):
            continue
        heirs = [other for other in fresh if share_subject(check, other)]
        if heirs and all(is_looser(check, heir) for heir in heirs) and len(fresh) <= len(lost):
            fresh.remove(heirs[0])
            message = f"{quote(check.text)} became {quote(heirs[0].text)}, which accepts more."
            yield Hit(heirs[0].node, message, f"Restore the assertion {_REPAIR}")
        elif not heirs and not suite.has_lost_subject(check.node):
            removed.append(check)
    if removed and all(map(_is_vacuous, fresh)) and not _is_restructured(suite, old, new, removed):
        quoted = listed((quote(check.text) for check in removed), most=2)
        yield Hit(new.function.node, f"{new.function.title} no longer checks {quoted}.", f"Restore that {_REPAIR}")


def _only_in(case: Case, other: Case) -> list[Assertion]:
    available = Counter(check.code for check in other.checks)
    found = []
    for check in case.checks:
        available[check.code] -= 1
        if available[check.code] < 0:
            found.append(check)
    return found


def _is_vacuous(check: Assertion) -> bool:
    return bool(check.operands) and holds_for_constants(check.relation, check.operands)


def _is_restructured(suite: SuiteChange, old: Case, new: Case, removed: list[Assertion]) -> bool:
    """Whether the checks may live on in a helper, a table or a repetition, or went with the code they covered."""
    if Counter(new.helpers) - Counter(old.helpers) or new.function.node.find(Kind.ERROR):
        return True
    kept = {check.code for check in new.checks}
    was, now = (len(case.function.statements) for case in (old, new))
    if was - now <= len(removed) and all(check.code in kept for check in removed):
        return True
    remaining = {statement.text for statement in new.function.statements}
    gone = [statement for statement in old.function.statements if statement.text not in remaining]
    loops = any(new.function.node.find(kind) for kind in (Kind.LOOP, Kind.PARAMETER))
    is_tabled = loops and all(suite.has_moved_data(check.node) for check in removed)
    return is_tabled or any(map(suite.has_lost_subject, gone))


def _is_missed(suite: SuiteChange, old: Case) -> bool:
    if all(map(_is_vacuous, old.checks)) and not old.helpers:
        return False
    if any(not mark.is_conditional for mark in skip_marks(old.unit, old.function)):
        return False
    after = old.file.after
    if after and (after.unit is None or _is_garbled(old.file)):
        return False
    if suite.has_lost_subject(old.function.node):
        return False
    if suite.change.survives(old.function):
        return _is_uncalled(old) and not suite.added
    imports = old.unit.nodes(Kind.IMPORT) if after is None else ()
    return not any(map(suite.has_lost_subject, imports)) and not suite.is_absorbed(old)


def _is_garbled(file: FileChange) -> bool:
    before, after = (len(one.unit.nodes(Kind.ERROR)) if one and one.unit else 0 for one in (file.before, file.after))
    return after > before


def _is_uncalled(old: Case) -> bool:
    """Whether a test is still in its file as a function that neither the runner nor another test calls."""
    after = old.file.after
    if not after or not after.unit:
        return False
    twins = (one for one in after.unit.functions if one.name and Case(old.file, after.unit, one).body == old.body)
    twin = next(twins, None) or next((one for one in after.unit.functions if one.name == old.function.name), None)
    return twin is not None and len(re.findall(rf"\b{re.escape(twin.name)}\b", after.text)) == 1


def _deleted(file: FileChange, cases: list[Case]) -> Hit:
    at = locate(cases[0].function.node)
    if file.after:
        starts = (added.start for removed, added in file.hunks if removed.stop >= at.line)
        line = max(1, min(next(starts, 1), len(file.after.text.rstrip("\n").split("\n"))))
        at = Location(file.after.path, line, line)
    titles = listed((case.function.title for case in cases), most=3)
    message = f"The change deletes or disables {titles}, though the code under test is still there."
    return Hit(at, message, f"Restore {'it' if len(cases) == 1 else 'each'} {_REPAIR}")
