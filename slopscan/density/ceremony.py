"""Tells statements that do work from ceremony."""

from dataclasses import dataclass

from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import is_logging
from slopscan.syntax.unit import Unit


@dataclass(frozen=True)
class Tally:
    work: int
    ceremony: dict[str, int]
    """How many there are of each kind, under a singular noun such as `log line`."""

    @property
    def total(self) -> int:
        return self.work + sum(self.ceremony.values())


def tallies(unit: Unit) -> dict[Function, Tally]:
    """For `unit.once`."""
    return {function: _tally(function) for function in unit.functions}


def _tally(function: Function) -> Tally:
    kinds = [_ceremony_kind(node) for node in function.own_nodes if node.is_statement]
    return Tally(kinds.count(""), {kind: kinds.count(kind) for kind in kinds if kind})


def _ceremony_kind(statement: Node) -> str:
    if is_logging(statement):
        return "log line"
    parts = [statement.get(Slot.TARGET), statement.get(Slot.VALUE)]
    is_alias = statement.kind is Kind.ASSIGN and all(part and part.kind is Kind.NAME for part in parts)
    return "alias" if is_alias and statement.operator == "=" else ""
