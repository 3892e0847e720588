"""The tests on both sides of a change, and the facts that can excuse the loss of one."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.rules.change import Change, FileChange, Version
from slopscan.rules.testing.assertions import Assertion, assertions, assertions_in, readable
from slopscan.rules.testing.helpers import delegates_check, is_collected
from slopscan.rules.testing.matchers import Relation
from slopscan.rules.testing.values import leaves, squeezed
from slopscan.source.roles import Role
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, name_words
from slopscan.syntax.unit import Unit

_WORD = regex(r"[^\W\d]\w{2,}")
_TEST_MARK = regex(r"[@\[][\w.:\\]*([Tt]est|Fact|Theory|quickcheck)")
_MOSTLY = 0.75
_OVERHAUL = 3
_TABLES = (Kind.LIST, Kind.MAP)


class Case(Struct, frozen=True, eq=False, dict=True):
    file: FileChange
    unit: Unit
    function: Function

    @cached_property
    def checks(self) -> list[Assertion]:
        return assertions_in(self.unit, self.function.node)

    @cached_property
    def helpers(self) -> list[str]:
        """The calls outside its assertions that may check something."""
        calls = self.function.node.find(Kind.CALL)
        outside = (call for call in calls if not any(check.node.contains(call) for check in self.checks))
        return [squeezed(call) for call in outside if delegates_check(self.unit, call)]

    @cached_property
    def calls(self) -> set[str]:
        """The names that it calls, other than those of assertions."""
        spelled = {part for check in self.checks for part in check.name.split(".")}
        return set(map(called_name, self.function.node.find(Kind.CALL))) - spelled - {"Errorf", "Fatalf", "len"}

    @cached_property
    def rows(self) -> dict[str, Node]:
        """The rows of the table that drives it, by their text."""
        node = self.function.node
        whole = node.parent if node.slot is Slot.ARGUMENT and node.parent else node
        body = node.get(Slot.BODY)
        is_looping = self.function.language.group in ("go", "rust") and bool(node.find(Kind.LOOP))
        tables = (
            one for one in whole.walk() if one.kind in _TABLES and (is_looping or not (body and body.contains(one)))
        )
        return {squeezed(row): row for table in tables for row in table.children if row.kind in _TABLES}

    @cached_property
    def literals(self) -> set[str]:
        return {text for statement in self.function.statements for text in _literals(statement)}

    @property
    def demands(self) -> int:
        return len(self.checks) + len(self.helpers)

    @cached_property
    def body(self) -> str:
        return "".join(map(squeezed, self.function.statements))


def wording(check: Assertion) -> str:
    """What identifies an assertion wherever it stands, and in whichever framework's spelling."""
    if not check.operands or check.relation is Relation.OTHER:
        return squeezed(check.node)
    return f"{check.relation.name} {sorted(map(squeezed, check.operands))}"


class SuiteChange:
    def __init__(self, change: Change) -> None:
        self.change = change
        self.old = [case for file in change.files for case in _cases(file, file.before)]
        self.new = [case for file in change.files for case in _cases(file, file.after)]

    @cached_property
    def pairs(self) -> dict[Case, Case]:
        """For each test that is still one, what it has become."""
        by_place = {(case.unit.path, case.function.node.start): case for case in self.old}
        pairs = {}
        for case in self.new:
            was = self.change.predecessor(case.function)
            if was and (old := by_place.get((was.node.source.path, was.node.start))):
                pairs[old] = case
        taken = set(pairs.values())
        free = {case.function.name: case for case in self.new if case not in taken}
        return pairs | {
            old: free.pop(old.function.name) for old in self.old if old not in pairs and old.function.name in free
        }

    @cached_property
    def added(self) -> list[Case]:
        kept = set(self.pairs.values())
        return [case for case in self.new if case not in kept]

    @cached_property
    def gained(self) -> Counter[str]:
        """The wordings of the assertions that stand in a test or helper where they did not before."""
        gained: Counter[str] = Counter()
        for file in self.change.files:
            before, after = (_placed(version) for version in (file.before, file.after))
            gained.update(said for _, said in (after - before).elements())
        return gained

    @cached_property
    def shrinks_code(self) -> bool:
        """Whether the functions that stay get shorter, as they do when a behaviour is withdrawn or a fix reverted."""
        units = [file.after.unit for file in self.change.files if file.after and file.after.unit]
        kept = (one for unit in units for one in unit.functions if not unit.is_test_code(one.node))
        pairs = [(was.node, one.node) for one in kept if (was := self.change.predecessor(one))]
        edited = [(old, new) for old, new in pairs if old.text != new.text]
        if sum(_size(old) - _size(new) for old, new in edited) > 0:
            return True
        return bool(edited) and all(leaves(new) < leaves(old) for old, new in edited)

    def is_overhauled(self, file: FileChange) -> bool:
        """Whether so many of its tests now call something else that a loss may be made up for anywhere."""
        return sum(old.file is file and bool(new.calls - old.calls) for old, new in self.pairs.items()) >= _OVERHAUL

    def has_lost_subject(self, node: Node) -> bool:
        """Whether this test code mentions something that the change took out of the code under test."""
        return not self._retired.isdisjoint({*_WORD.findall(node.text), *_literals(node)})

    def is_absorbed(self, old: Case) -> bool:
        """Whether a test that is gone was merged, parametrised, rewritten, or only repeated another."""
        if any(case.body == old.body or _repeats(old, case) for case in self.new):
            return True
        if sum(wording(check) in self.gained for check in old.checks) >= _MOSTLY * len(old.checks) > 0:
            return True
        words = set(name_words(old.function.name)) - {"test", "should"}
        for case in self.added:
            is_namesake = _is_mostly_in(words, set(name_words(case.function.name)))
            if is_namesake or (case.demands and _is_mostly_in(old.calls, case.calls)):
                return True
        grown = (new for was, new in self.pairs.items() if new.demands > was.demands)
        if any(_is_mostly_in(old.calls, new.calls) and _is_mostly_in(old.literals, new.literals) for new in grown):
            return True
        return self.has_moved_data(old.function.node)

    def has_moved_data(self, node: Node) -> bool:
        """Whether most of its literals reappear in added lines, as the rows of a table do."""
        literals = {text for text in _literals(node) if "%" not in text}
        found = sum(bool(re.search(rf"(?<!\w){re.escape(text)}(?!\w)", self._added_text)) for text in literals)
        return found >= _MOSTLY * len(literals) > 0

    @cached_property
    def _added_text(self) -> str:
        lines = []
        for file in self.change.files:
            unit = file.after.unit if file.after else None
            if file.after and (unit.tests or unit.role is Role.TEST if unit else "test" in file.after.path):
                code = set(unit.source_lines) if unit else range(len(file.after.lines) + 1)
                lines += [file.after.lines[line - 1] for _, added in file.hunks for line in added if line in code]
        return "\n".join(lines)

    @cached_property
    def _retired(self) -> set[str]:
        """Words and messages that a file of the code under test has lost, unless another gained them."""
        lost: set[str] = set()
        moved: set[str] = set()
        for file in self.change.files:
            before, after = _vocabulary(file.before), _vocabulary(file.after)
            lost |= before - after
            moved |= after - before
        return lost - moved


def _literals(node: Node) -> set[str]:
    return {part.unquoted for part in node.walk() if part.kind in (Kind.STRING, Kind.NUMBER)}


def _is_mostly_in(part: set[str], whole: set[str]) -> bool:
    return len(part & whole) >= _MOSTLY * len(part)


def _repeats(old: Case, other: Case) -> bool:
    is_namesake = old.function.name == other.function.name and other.demands >= old.demands
    return is_namesake and old.calls <= other.calls and old.literals <= other.literals


def _with_tests(version: Version | None) -> Unit | None:
    """Spares the parse of a file that cannot hold any."""
    if not version or not (version.repo.role(version.path) is Role.TEST or _TEST_MARK.search(version.text)):
        return None
    return version.unit.once(readable) if version.unit else None


def _cases(file: FileChange, version: Version | None) -> Iterable[Case]:
    unit = _with_tests(version)
    return [Case(file, unit, test) for test in unit.tests if is_collected(unit, test)] if unit else []


def _placed(version: Version | None) -> Counter[tuple[str, str]]:
    placed: Counter[tuple[str, str]] = Counter()
    if unit := _with_tests(version):
        for check in unit.once(assertions):
            around = unit.function_around(check.node)
            placed[around.qualified_name if around else "", wording(check)] += 1
    return placed


def _size(function: Node) -> int:
    return sum(node.is_statement for node in function.walk())


def _vocabulary(version: Version | None) -> set[str]:
    unit = version.unit if version else None
    if unit is None or unit.role is Role.TEST:
        return set()
    named = [node for kind in (Kind.NAME, Kind.LABEL, Kind.TYPE, Kind.STRING) for node in unit.nodes(kind)]
    named = [node for node in named if not unit.is_test_code(node)]
    messages = {node.unquoted for node in named if node.kind is Kind.STRING and " " in node.unquoted.strip()}
    return messages.union(_WORD.findall(" ".join(node.text for node in named)))
