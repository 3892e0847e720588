"""Tells statements that do work from ceremony."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from slopscan.density.restating import restating_comments
from slopscan.density.restating_docs import restating_docs
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import LITERALS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, is_logging, unwrapped
from slopscan.syntax.unit import Unit

FORWARDING = "forwarding call"
ALIAS = "alias assignment"
LOG_LINE = "log line"
RESTATING = "restating comment"
IDLE_CHECK = "needless check"

_NEVER_NULL = frozenset({Kind.STRING, Kind.NUMBER, Kind.BOOLEAN, Kind.LIST, Kind.MAP, Kind.COMPREHENSION})


class Tally(Struct, frozen=True):
    work: int
    ceremony: dict[str, int]
    """How many there are of each kind, under a singular noun such as `log line`."""

    @property
    def total(self) -> int:
        return self.work + sum(self.ceremony.values())


def tallies(unit: Unit) -> dict[Function, Tally]:
    """For `unit.once`. What lies in an inner function counts for that function alone."""
    kinds: dict[Node, Counter[str]] = {function.node: Counter() for function in unit.functions}
    for block in unit.nodes(Kind.BLOCK):
        owner = block.enclosing(Kind.FUNCTION, Kind.CLASS)
        if owner and owner.kind is Kind.FUNCTION:
            kinds[owner].update(_classify(block.children, owner))
    for function, count in _count_aliases(unit).items():
        kinds[function].update({ALIAS: count, "": -count})
    for comment in unit.once(restating_comments):
        if comment.subject and (owner := comment.subject.enclosing(Kind.FUNCTION)):
            kinds[owner][RESTATING] += 1
    for definition in unit.once(restating_docs):
        if definition.node in kinds:
            kinds[definition.node][RESTATING] += 1
    return {function: _tally(function, kinds[function.node]) for function in unit.functions}


def _tally(function: Function, kinds: Counter[str]) -> Tally:
    work = kinds.pop("", 0)
    if work == 1 and _forwards(function):
        return Tally(0, {FORWARDING: 1, **kinds})
    return Tally(work, dict(kinds))


def _classify(statements: Sequence[Node], function: Node) -> list[str]:
    """The kind of ceremony that each statement is; empty for work."""
    return [
        _ceremony_kind(statement, previous, function)
        for previous, statement in zip((None, *statements), statements, strict=False)
    ]


def _ceremony_kind(statement: Node, previous: Node | None, function: Node) -> str:
    kind = statement.kind
    if kind is Kind.IF or kind is Kind.ASSERT:
        condition = statement.get(Slot.CONDITION)
        return IDLE_CHECK if condition and _is_foregone(condition, previous, function) else ""
    if kind is Kind.RETURN and (value := statement.get(Slot.VALUE)) and value.kind is Kind.NAME:
        return ALIAS if _assigned(previous, value) else ""
    may_log = kind is Kind.CALL or kind is Kind.AWAIT or (Trait.IMPLICIT in statement.words and statement.children)
    return LOG_LINE if may_log and is_logging(statement) else ""


def _count_aliases(unit: Unit) -> Counter[Node]:
    """By function, the locals that are only a second name for a variable. One that is assigned again is work."""
    candidates: dict[Node, list[str]] = defaultdict(list)
    for assignment in unit.nodes(Kind.ASSIGN):
        if _copies_a_name(assignment) and (
            Trait.DECLARATION in assignment.words or not unit.language.declares_variables
        ):
            owner = assignment.enclosing(Kind.FUNCTION, Kind.CLASS)
            if owner and owner.kind is Kind.FUNCTION and Trait.CONSTRUCTOR not in owner.words:
                candidates[owner].append(assignment.text_of(Slot.TARGET))
    counts = Counter[Node]()
    for function, names in candidates.items():
        bound = Counter(node.text for node in function.walk() if node.slot is Slot.TARGET)
        counts[function] = sum(bound[name] == 1 for name in names)
    return +counts


def _copies_a_name(assignment: Node) -> bool:
    value = assignment.get(Slot.VALUE)
    if not value or value.kind is not Kind.NAME or not assignment.is_statement or value.text.isupper():
        return False
    return [target.kind for target in assignment.all(Slot.TARGET)] == [Kind.NAME] and assignment.operator == "="


def _assigned(statement: Node | None, name: Node) -> Node | None:
    """The value, if all that the statement does is give one to this name."""
    if statement and statement.kind is Kind.ASSIGN and statement.operator == "=":
        targets = statement.all(Slot.TARGET)
        return statement.get(Slot.VALUE) if len(targets) == 1 and targets[0].text == name.text else None
    return None


def _is_foregone(condition: Node, previous: Node | None, function: Node) -> bool:
    """Whether a constant, the statement before or a parameter's type already gives the answer."""
    if condition.kind is Kind.UNARY and condition.operator == "!":
        condition = condition.get(Slot.VALUE) or condition
    if condition.kind is Kind.BINARY and condition.operator in ("==", "!="):
        left, right = condition.get(Slot.LEFT), condition.get(Slot.RIGHT)
        value = _assigned(previous, left) if left and right and right.kind is Kind.NULL else None
        return value is not None and (value.kind in _NEVER_NULL or "new" in value.words)
    if callee(condition) == "isinstance":
        tested = [argument.text for argument in condition.all(Slot.ARGUMENT)]
        return any([one.text_of(Slot.TARGET), one.text_of(Slot.TYPE)] == tested for one in function.all(Slot.PARAMETER))
    return condition.kind in LITERALS


def _forwards(function: Function) -> bool:
    """Whether its one piece of work is to hand its parameters, unchanged, to another function."""
    names = function.parameter_names
    if not names or not function.name or function.has(Trait.CONSTRUCTOR):
        return False
    for statement in function.statements:
        value = statement.get(Slot.VALUE) if statement.kind in (Kind.RETURN, Kind.ASSIGN) else statement
        call = unwrapped(value or statement)
        if call.kind is Kind.CALL and not is_logging(call):
            return [_passed(argument) for argument in call.all(Slot.ARGUMENT)] == names and "()" not in callee(call)
    return False


def _passed(argument: Node) -> str:
    return (argument.text_of(Slot.VALUE) if argument.kind is Kind.PAIR else argument.text).strip("*.")
