"""The functions and methods of a repository, by name."""

from collections.abc import Iterator

from msgspec import Struct

from slopscan.facts.collector import Collector
from slopscan.findings import Location
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit


class Parameter(Struct, array_like=True, frozen=True):
    name: str
    type: str
    """As declared, or else the kind of its literal default, or empty."""


class Signature(Struct, array_like=True, frozen=True):
    at: Location
    name: str
    """A constructor has the name of its class."""
    owner: str
    """The name of its class; for a method of an object literal, the literal's line."""
    language: str
    parameters: tuple[Parameter, ...]
    """The positional ones."""
    is_abstract: bool
    is_test: bool


def positional(function: Function) -> list[Node]:
    return [one for one in function.parameters if Trait.KEYWORD not in one.words and Trait.VARIADIC not in one.words]


def describe_parameter(parameter: Node) -> Parameter:
    default = parameter.get(Slot.VALUE)
    implied = default.kind if default and default.kind in (Kind.BOOLEAN, Kind.NUMBER, Kind.STRING) else ""
    return Parameter(parameter.text_of(Slot.TARGET), parameter.text_of(Slot.TYPE) or str(implied))


def _owner(function: Function) -> str:
    holder = function.node.parent
    literal = holder.parent if holder and holder.kind is Kind.PAIR else holder
    return str(literal.line) if literal and literal.kind is Kind.MAP else function.owner_name


def _collect(unit: Unit) -> Iterator[Signature]:
    for function in unit.functions:
        if function.name and not function.has(Trait.TEST):
            yield Signature(
                locate(function.node),
                function.owner_name if function.has(Trait.CONSTRUCTOR) else function.name,
                _owner(function),
                unit.language.group,
                tuple(map(describe_parameter, positional(function))),
                function.is_abstract,
                unit.is_test_code(function.node),
            )


SIGNATURES = Collector("signatures", Signature, _collect, lambda signature: [signature.name])
