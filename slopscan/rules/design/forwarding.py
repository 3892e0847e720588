"""Functions that do nothing but make one call."""

from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node


def only_expression(function: Function) -> Node | None:
    """What its one statement returns, awaits or evaluates."""
    if len(function.statements) != 1:
        return None
    node = function.statements[0]
    while node.kind in (Kind.RETURN, Kind.AWAIT) and len(node.children) == 1:
        node = node.children[0]
    return node


def passes_parameters(function: Function, call: Node) -> bool:
    """Whether the arguments are exactly its parameters, in their order."""
    if any(parameter.get(Slot.VALUE) for parameter in function.parameters):
        return False
    names = [parameter.text_of(Slot.TARGET).removeprefix("...") for parameter in function.parameters]
    return names == [_passed(argument) for argument in call.all(Slot.ARGUMENT)]


def _passed(argument: Node) -> str | None:
    inner = argument.get(Slot.VALUE) if argument.kind in (Kind.PAIR, Kind.SPREAD) else argument
    return inner.text if inner and inner.kind is Kind.NAME else None
