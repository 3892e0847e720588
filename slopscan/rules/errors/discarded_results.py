"""Errors that are thrown away where they are returned: `_ = save(x)`, `try? save(x)`, `deploy || true`."""

import re
from collections.abc import Callable, Iterator

from slopscan.patterns import regex
from slopscan.rules.errors.catches import receiver
from slopscan.rules.errors.excuses import may_fail_quietly
from slopscan.rules.errors.operations import names_clean_up, spoken
from slopscan.rules.errors.reasons import has_reason_within
from slopscan.rules.rule import Hit
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote, unwrapped
from slopscan.syntax.unit import Unit

_LOSES_DATA = regex(
    r"(os|ioutil|io) (write file|read file|read all|rename)|(\w+ )?fs (write|rename|copy)|(json|yaml|xml) unmarshal"
    r"|(\w+ )*(db|tx|conn|repo|store) (exec|execute|query|insert|update|create)( \w+)*"
)
_STORES = regex(r"(save|persist|migrate|upload|charge|publish)\b.*|commit( (all|changes|tx|transaction))?")
_MUST_SUCCEED = regex(r"(?:\S+ ){0,3}(?:\S*/)?(migrate|deploy|publish|pytest|test|build|push|apply)(?:\.sh)?(?: .*)?")
_NOT_A_STEP = frozenset("test echo printf grep cd ls cat find mkdir chmod cp mv".split())
_NO_ERROR_POINTER = regex(r"\b(save|error): ?(nil|NULL)\]$")


def discarded_results(unit: Unit) -> Iterator[Hit]:
    find = _FINDERS.get(unit.language.group)
    for statement, call in find(unit) if find else ():
        is_meant = has_reason_within(unit, statement, statement) or may_fail_quietly(unit, statement)
        if not is_meant and not unit.is_test_code(call):
            yield Hit(
                statement,
                f"The error of {quote(call.text)} is thrown away, so its failure goes unnoticed.",
                "Check the error, and return or report it.",
            )


def _loses_data(call: Node) -> bool:
    return bool(_STORES.fullmatch(spoken(called_name(call))) or _LOSES_DATA.fullmatch(spoken(callee(call))))


def _blank_assignments(unit: Unit) -> Iterator[tuple[Node, Node]]:
    for node in unit.nodes(Kind.ASSIGN):
        targets, value = node.all(Slot.TARGET), node.get(Slot.VALUE)
        if value and (not targets or targets[-1].text == "_") and _loses_data(unwrapped(value)):
            yield node, unwrapped(value)


def _dropped_results(unit: Unit) -> Iterator[tuple[Node, Node]]:
    yield from _blank_assignments(unit)
    for node in unit.nodes(Kind.CALL):
        value = receiver(node) if node.is_statement and called_name(node) == "ok" else None
        if value and _loses_data(unwrapped(value)):
            yield node, unwrapped(value)


def _optional_tries(unit: Unit) -> Iterator[tuple[Node, Node]]:
    for node in unit.nodes(Kind.UNARY):
        if "try?" in node.words and node.is_statement and node.children:
            call = unwrapped(node.children[0])
            if _loses_data(call) or called_name(call) == "write":
                yield node, call


def _null_error_pointers(unit: Unit) -> Iterator[tuple[Node, Node]]:
    for call in unit.nodes(Kind.CALL):
        if call.is_statement and _NO_ERROR_POINTER.search(call.text) and re.match("save|write", called_name(call)):
            yield call, call


def _forced_successes(unit: Unit) -> Iterator[tuple[Node, Node]]:
    for node in unit.nodes(Kind.BINARY):
        command = node.get(Slot.LEFT)
        if not command or node.operator != "||" or node.text_of(Slot.RIGHT) not in ("true", ":"):
            continue
        words = command.text.split()
        is_step = callee(command) not in _NOT_A_STEP and not any(map(names_clean_up, words[:3]))
        if command.kind is Kind.CALL and is_step and _MUST_SUCCEED.fullmatch(" ".join(words)):
            yield node, command


_FINDERS: dict[str, Callable[[Unit], Iterator[tuple[Node, Node]]]] = {
    "go": _blank_assignments,
    "rust": _dropped_results,
    "swift": _optional_tries,
    "objc": _null_error_pointers,
    "bash": _forced_successes,
}
