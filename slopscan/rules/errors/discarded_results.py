"""Errors that are thrown away where they are returned: `_ = save(x)` in Go, `let _ = save(x)` in Rust."""

import re
from collections.abc import Iterator

from slopscan.rules.errors.catches import receiver
from slopscan.rules.errors.excuses import may_fail_quietly
from slopscan.rules.errors.operations import spoken
from slopscan.rules.errors.reasons import has_reason_within
from slopscan.rules.rule import Hit
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote, unwrapped
from slopscan.syntax.unit import Unit

_LOSES_DATA = re.compile(
    r"(\w+ )*(save|persist|commit|migrate|upload|charge|publish)( \w+)*"
    r"|(os|ioutil|io) (write file|read file|read all|rename)|(\w+ )?fs (write|rename|copy)|(json|yaml|xml) unmarshal"
    r"|(\w+ )*(db|tx|conn|repo|store) (exec|execute|query|insert|update|create)( \w+)*"
)


def discarded_results(unit: Unit) -> Iterator[Hit]:
    for statement, value in _discards(unit):
        call = unwrapped(value)
        name = f"{spoken(callee(call).rpartition('.')[0])} {spoken(called_name(call))}".strip()
        if call.kind is not Kind.CALL or not _LOSES_DATA.fullmatch(name) or unit.is_test_code(call):
            continue
        if not has_reason_within(unit, statement, statement) and not may_fail_quietly(unit, statement):
            yield Hit(
                statement,
                f"The error of {quote(call.text)} is thrown away, so its failure goes unnoticed.",
                "Check the error, and return or report it.",
            )


def _discards(unit: Unit) -> Iterator[tuple[Node, Node]]:
    group = unit.language.group
    for node in unit.nodes(Kind.ASSIGN) if group in ("go", "rust") else ():
        targets = [target.text for target in node.all(Slot.TARGET)] or ["_"]
        if targets[-1] == "_" and (value := node.get(Slot.VALUE)):
            yield node, value
    for node in unit.nodes(Kind.CALL) if group == "rust" else ():
        if node.is_statement and called_name(node) == "ok" and (value := receiver(node)):
            yield node, value
