"""Calls and operators that catch every error of what they wrap: `runCatching`, `Try`, `pcall`, `try?`, `suppress`."""

from collections.abc import Callable, Iterator, Sequence

from slopscan.rules.errors.catches import Catch, Form, last_assignment, receiver
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote, unwrapped
from slopscan.syntax.unit import Unit

_WRAPPERS = {"kotlin": ("runCatching",), "scala": ("Try",), "lua": ("pcall",)}
_FALLIBLE_MODULES = ("fs.", "std.fs.", "tokio.fs.", "serde_json.from", "toml.from")
_WITH_DEFAULT = frozenset({"getOrDefault", "getOrElse"})


def wrapped_attempts(unit: Unit) -> Iterator[Catch]:
    """Those whose failure is dropped, or replaced by a value."""
    for find in _FINDERS.get(unit.language.group, ()):
        yield from find(unit)


def _wrapping_calls(unit: Unit) -> Iterator[Catch]:
    for call in unit.nodes(Kind.CALL):
        if call.is_statement and callee(call) in _WRAPPERS[unit.language.group]:
            yield Catch(Form.WRAPPER, call, quote(callee(call)), call, _wrapped(call), (), "")
        elif called_name(call) in _WITH_DEFAULT and (attempt := receiver(call)):
            default = call.get(Slot.ARGUMENT)
            if default and callee(attempt) in _WRAPPERS[unit.language.group]:
                given = default.statements() if default.kind is Kind.FUNCTION else (default,)
                yield Catch(Form.WRAPPER, call, quote(called_name(call)), call, _wrapped(attempt), given, "")


def _wrapped(call: Node) -> Sequence[Node]:
    work = call.get(Slot.ARGUMENT)
    if work and work.kind in (Kind.FUNCTION, Kind.BLOCK):
        return work.statements() if work.kind is Kind.FUNCTION else work.children
    return [call] if not work or callee(call) == "pcall" else [work]


def _protected_call_checks(unit: Unit) -> Iterator[Catch]:
    for node in unit.nodes(Kind.IF):
        condition = node.get(Slot.CONDITION)
        flag = condition.get(Slot.VALUE) if condition and condition.operator == "!" else None
        assignment = last_assignment(flag) if flag and flag.kind is Kind.NAME else None
        call = assignment.get(Slot.VALUE) if assignment else None
        if flag and assignment and call and callee(call) == "pcall" and assignment.text_of(Slot.TARGET) == flag.text:
            title = quote(f"if not {flag.text}")
            yield Catch(Form.CHECK, node, title, node, _wrapped(call), node.statements(), "")


def _optional_tries(unit: Unit) -> Iterator[Catch]:
    for attempt in unit.nodes(Kind.UNARY):
        choice = attempt.parent
        if "try?" in attempt.words and choice and attempt.slot is Slot.LEFT and choice.operator == "??":
            yield Catch(Form.WRAPPER, attempt, "`try?`", choice, attempt.children, choice.all(Slot.RIGHT), "")


def _defaulted_reads(unit: Unit) -> Iterator[Catch]:
    for call in unit.nodes(Kind.CALL):
        attempt = receiver(call) if called_name(call) == "unwrap_or_default" else None
        if attempt and callee(unwrapped(attempt)).startswith(_FALLIBLE_MODULES):
            yield Catch(Form.WRAPPER, call, "This call", call, [attempt], call.children[0].all(Slot.NAME), "")


def _suppressions(unit: Unit) -> Iterator[Catch]:
    for block in unit.nodes(Kind.WITH):
        call = block.get(Slot.VALUE)
        caught = call.all(Slot.ARGUMENT) if call and called_name(call) == "suppress" else []
        if call and any(one.text in ("Exception", "BaseException") for one in caught):
            yield Catch(Form.WRAPPER, call, quote(call.text), block, block.statements(), (), "")


_FINDERS: dict[str, Sequence[Callable[[Unit], Iterator[Catch]]]] = {
    "python": [_suppressions],
    "rust": [_defaulted_reads],
    "kotlin": [_wrapping_calls],
    "scala": [_wrapping_calls],
    "lua": [_wrapping_calls, _protected_call_checks],
    "swift": [_optional_tries],
}
