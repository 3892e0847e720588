"""Finds measurements that are drawn from a random number generator. These need no comment to give them away."""

from slopscan.patterns import regex
from slopscan.rules.residue.hollow import is_pause, is_random
from slopscan.rules.residue.intent import is_double, is_shipped, may_pretend
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, name_words
from slopscan.syntax.unit import Unit

_MEASUREMENT = regex(
    r"\b(accuracy|loss|confidence|similarity|recall|latency|throughput|efficiency|effectiveness|improvement|usage"
    r"|utili[sz]ation|uptime|coverage|revenue|downloads|cpu|(success|error|hit) rate|(active|total) users"
    r"|(quality|risk|health|performance|relevance|sentiment) score"
    r"|(execution|response|load|training|processing|inference) time)( (score|rate|percent|ms|p \d+))?$"
)
_CHANCE_IS_THE_JOB = regex(
    r"(?i)\b(random\w*|synthetic|simulat\w+|jitter|noise|chaos|fuzz\w*|mutat\w+|games?|player|enemy|weapon|particle"
    r"|monte|demo)\b"
)
_READS_A_CLOCK = regex(r"(?i)(^|\.)(now|nanoTime|time|perf_counter|monotonic|hrtime|bigint)$")
_DRAWS = frozenset({"random", "uniform", "randint", "randrange", "Float64", "Intn", "rand"})
_ROUNDING = frozenset({"floor", "round", "ceil", "min", "max", "int", "float", "toFixed", "parseFloat", "Number"})


def invented_measurements(unit: Unit) -> dict[Function, list[Node]]:
    """The pairs and assignments that give a measurement a value made only of chance and constants."""
    found: dict[Function, list[Node]] = {}
    for call in unit.nodes(Kind.CALL) if b"rand" in unit.source.data and is_shipped(unit) else ():
        holder = _holder(call) if called_name(call) in _DRAWS and is_random(call) else None
        function = unit.function_around(holder) if holder else None
        if holder and function and _is_measurement(holder) and not _is_meant(unit, function, holder):
            found.setdefault(function, []).append(holder)
    return found


def _holder(draw: Node) -> Node | None:
    """What receives the number, if nothing but constants goes into it."""
    holder = draw.enclosing(Kind.PAIR, Kind.ASSIGN, Kind.BLOCK)
    value = holder.get(Slot.VALUE) if holder else None
    return holder if holder and value and holder.operator in ("", ":", "=") and _is_chance(value) else None


def _is_chance(node: Node) -> bool:
    if node.kind is Kind.CALL and called_name(node) in _DRAWS | _ROUNDING:
        return all(map(_is_chance, node.all(Slot.ARGUMENT)))
    if node.kind is Kind.BINARY and node.operator in ("+", "-", "*", "/"):
        return all(map(_is_chance, node.children))
    return node.kind is Kind.NUMBER


def _name(holder: Node) -> str:
    return holder.text_of(Slot.KEY) or holder.text_of(Slot.TARGET)


def _is_measurement(holder: Node) -> bool:
    name = " ".join(name_words(_name(holder)))
    return bool(_MEASUREMENT.search(name)) and not _CHANCE_IS_THE_JOB.search(name)


def _is_meant(unit: Unit, function: Function, holder: Node) -> bool:
    """Games, simulations and generators of data draw such values on purpose, and a delay is drawn to be waited."""
    docs = (unit.doc(one) for one in (function, function.owner) if one)
    about = " ".join([*name_words(f"{unit.path} {function.qualified_name}"), *(doc.text for doc in docs if doc)])
    return (
        is_double(function)
        or may_pretend(unit, holder)
        or bool(_CHANCE_IS_THE_JOB.search(about))
        or ("bench" in about.lower() and _is_timed_input(holder))
        or any(is_pause(call) and _name(holder) in call.text for call in function.node.find(Kind.CALL))
    )


def _is_timed_input(holder: Node) -> bool:
    """Whether it is a field of a record that is built while a stopwatch runs."""
    statement = next((one for one in holder.ancestors() if one.is_statement and one.kind is Kind.ASSIGN), None)
    if holder.kind is not Kind.PAIR or not statement or not statement.parent:
        return False
    readings = [call.start for call in statement.parent.find(Kind.CALL) if _READS_A_CLOCK.search(callee(call))]
    is_returned = any(
        statement.text_of(Slot.TARGET) in one.text for one in statement.parent.children if one.kind is Kind.RETURN
    )
    return bool(readings) and not is_returned and min(readings) < statement.start and statement.end < max(readings)
