"""Tells calls from the statements and tests that are written like them."""

from collections.abc import Container

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import joined
from slopscan.syntax.toolkit.edits import leaf_at, mark, put


def convert_call(call: Node, kind: Kind, slot: Slot | None = Slot.VALUE) -> None:
    """For a statement that the grammar takes for a call, such as `raise x`."""
    call.kind, call.children = kind, put(slot, call.all(Slot.ARGUMENT))


def raise_call(call: Node) -> None:
    """`raise Error, "why"` raises `Error("why")`."""
    convert_call(call, Kind.RAISE)
    if len(call.children) > 1:
        error, *details = call.children
        call.children = [joined(Kind.CALL, put(Slot.CALLEE, [error]) + put(Slot.ARGUMENT, details))]


def raise_first_argument(call: Node) -> None:
    """For `error(value, level)`, whose other arguments say how to raise."""
    convert_call(call, Kind.RAISE, Slot.ARGUMENT)
    put(Slot.VALUE, call.children[:1])


def raise_as(call: Node, name: str) -> None:
    """For a function that never returns. Its name stays as a word."""
    convert_call(call, Kind.RAISE)
    call.words = (name,)


def builtin_statement(call: Node, raisers: Container[str]) -> None:
    """Makes a call of `assert` an ASSERT, and that of one of the `raisers` a RAISE."""
    target = call.get(Slot.CALLEE)
    name = target.text if target and target.kind is Kind.NAME else ""
    if name == "assert" and call.get(Slot.ARGUMENT):
        convert_call(call, Kind.ASSERT)
        call.children[0].slot = Slot.CONDITION
    elif name in raisers:
        raise_as(call, name)


def call_keyword(node: Node, keyword: str, arguments: list[Node]) -> None:
    """For a statement that reads as a call of its keyword, such as `exit 1`."""
    callee = leaf_at(node, Kind.NAME, Slot.CALLEE, node.start, node.start + len(keyword))
    node.kind, node.children, node.words = Kind.CALL, [callee, *put(Slot.ARGUMENT, arguments)], ()


def absorb_trailing_closure(call: Node) -> None:
    """Makes one call of `f(a) { }`, which the grammar reads as calling the result of `f(a)`."""
    inner, *rest = call.children
    if inner.kind is Kind.CALL and rest and rest[0].kind is Kind.FUNCTION:
        call.children = inner.children + rest
        call.words = inner.words


def mark_test(call: Node, name: str, tests: Container[str], suites: Container[str]) -> bool:
    """Marks the first callback of `it` or `describe`, and says whether there was one."""
    if trait := _test_trait(name, tests, suites):
        for argument in call.all(Slot.ARGUMENT):
            if argument.kind is Kind.FUNCTION:
                mark(argument, trait)
                return True
    return False


def mark_titled_test(call: Node, name: str, tests: Container[str], suites: Container[str]) -> None:
    """Only for `it("title") { }`, where the names are too common to go by alone."""
    arguments = call.all(Slot.ARGUMENT)
    is_titled = len(arguments) > 1 and arguments[0].kind is Kind.STRING and arguments[-1].kind is Kind.FUNCTION
    if is_titled and (trait := _test_trait(name, tests, suites)):
        mark(arguments[-1], trait)


def _test_trait(name: str, tests: Container[str], suites: Container[str]) -> Trait | None:
    return Trait.TEST if name in tests else Trait.SUITE if name in suites else None
