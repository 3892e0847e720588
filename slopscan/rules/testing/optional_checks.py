"""Tests that skip all their assertions exactly when the code under test is broken."""

from collections.abc import Sequence

from slopscan.patterns import regex
from slopscan.rules.rule import Hit
from slopscan.rules.testing.assertions import Assertion
from slopscan.rules.testing.helpers import delegates_check
from slopscan.rules.testing.values import always_fails, single_values
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import name_words, names_in, quote
from slopscan.syntax.unit import Unit

_PROMISES_ERROR = regex(r"(?<!not )(?<!\bt )\b(throws?|raises?|rejects?|fails?)\b")
_COUNTS_ASSERTIONS = regex(r"\.(plan|assertions|hasAssertions)\(|assert\.expect\(")


def counts_assertions(test: Function) -> bool:
    return bool(_COUNTS_ASSERTIONS.search(test.node.text))


def optional_checks(unit: Unit, test: Function, checks: Sequence[Assertion]) -> Hit | None:
    """For a test with assertions, all of which may stand in one `if` or one handler."""
    holder = next((one for one in test.statements if one.contains(checks[0].node)), None)
    if not holder or holder.kind not in (Kind.IF, Kind.TRY) or not holder.contains(checks[-1].node):
        return None
    hit = _behind_result(test, holder, checks) if holder.kind is Kind.IF else _behind_error(test, holder, checks)
    if not hit or any(map(always_fails, checks)) or counts_assertions(test) or test.node.find(Kind.RAISE):
        return None
    others = (call for call in test.node.find(Kind.CALL) if not any(one.node.contains(call) for one in checks))
    return None if any(delegates_check(unit, call) for call in others) else hit


def _behind_result(test: Function, branch: Node, checks: Sequence[Assertion]) -> Hit | None:
    condition = branch.get(Slot.CONDITION)
    if not condition or branch.get(Slot.ELSE) or branch is checks[0].node:
        return None
    results = {name for name, value in single_values(test.node).items() if value.find(Kind.CALL)}
    if not results & names_in(condition) & names_in(checks[0].node):
        return None
    message = f"{test.title} asserts only if {quote(condition.text)}, so it passes unchecked when that is not so."
    return Hit(branch, message, "Arrange for the condition to hold, and assert it.")


def _behind_error(test: Function, attempt: Node, checks: Sequence[Assertion]) -> Hit | None:
    handler = checks[0].node.enclosing(Kind.HANDLER)
    if not handler or not handler.contains(checks[-1].node) or attempt.get(Slot.ELSE) or attempt.next:
        return None
    if not _PROMISES_ERROR.search(" ".join(name_words(test.name))):
        return None
    message = f"{test.title} asserts only in its handler, so it passes when nothing is thrown."
    return Hit(attempt, message, "Use the framework's assertion for an expected error.")
