"""Assertions that accept several outcomes."""

from collections.abc import Sequence

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.rule import Hit
from slopscan.rules.testing.assertions import Assertion, read_condition
from slopscan.rules.testing.matchers import Relation, opposite
from slopscan.rules.testing.values import alternatives, holds_for_constants, squeezed
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, name_words, quote

_SIZE = regex(r"len\(.*\)|.*\.(length|Length|Count|size\(\)|length\(\)|len\(\)|count\(\))")
_COMPLEMENTS = {"is_err": "is_ok", "is_none": "is_some", "isEmpty": "isPresent", "isFailure": "isSuccess"}
_BAD_OUTCOMES = frozenset("error errors err empty failed failure fail missing rejected".split())
_EXACT = "Arrange one outcome and assert that one."


def why_either_holds(condition: Node, holds: bool) -> str:
    options = alternatives(condition, "||" if holds else "&&")
    seen = set()
    for option in options if len(options) > 1 else ():
        relation, operands = read_condition(option, holds)
        if operands and (holds_for_constants(relation, operands) or is_size_check(relation, operands)):
            return f"{quote(option.text)} decides it alone"
        subject = " ".join(map(squeezed, operands))
        if operands and (name := called_name(operands[0])) in _COMPLEMENTS:
            relation, subject = opposite(relation), subject.replace(name, _COMPLEMENTS[name])
        is_sized = _SIZE.fullmatch(subject.removesuffix(" 0"))
        relation = Relation.UNEQUAL if relation is Relation.ABOVE and is_sized else relation
        if relation is not Relation.OTHER and (opposite(relation), subject) in seen:
            return "its alternatives cover every outcome"
        seen.add((relation, subject))
    return ""


def is_size_check(relation: Relation, operands: Sequence[Node]) -> bool:
    bound = {Relation.AT_LEAST: "0", Relation.ABOVE: "-1"}.get(relation)
    return len(operands) == 2 and operands[1].text == bound and bool(_SIZE.fullmatch(squeezed(operands[0])))


def either_or(assertion: Assertion) -> Hit | None:
    subject, quoted = assertion.operands[0], quote(assertion.text)
    options = alternatives(subject) if assertion.relation is Relation.TRUE else []
    if _accepts_any_status(assertion, options):
        return Hit(assertion.node, f"{quoted} accepts both a success and an error status.", _EXACT, Level.WARNING)
    if len(options) < 2 or any(option.kind not in (Kind.NAME, Kind.MEMBER) for option in options):
        return None
    if len({_BAD_OUTCOMES.isdisjoint(name_words(option.text)) for option in options}) == 2:
        return Hit(assertion.node, f"{quoted} passes on either of two opposite outcomes.", _EXACT, Level.WARNING)
    message = f"{quoted} passes on any of its alternatives. Which one should this test produce?"
    return Hit(assertion.node, message, _EXACT, Level.HINT)


def _accepts_any_status(assertion: Assertion, options: Sequence[Node]) -> bool:
    if assertion.relation is Relation.CONTAINS:
        numbers = [item for one in assertion.operands if one.kind is Kind.LIST for item in one.children]
    else:
        numbers = [side for one in options if one.operator == "==" for side in one.children]
    classes = {number.text[0] for number in numbers if number.kind is Kind.NUMBER and len(number.text) == 3}
    return "2" in classes and bool(classes & {"4", "5"}) and "status" in assertion.text.lower()
