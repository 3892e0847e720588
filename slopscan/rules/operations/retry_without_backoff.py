import re
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.errors.operations import spoken
from slopscan.rules.operations.remote_calls import database_access, http_method
from slopscan.rules.operations.retries import Retry, retries
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, is_logging, quote
from slopscan.syntax.unit import Unit

_PAUSE = regex(
    r"(?i)sleep|delay|back_?off|pause|wait(?<!await)|jitter|throttle|limiter|setTimeout|time\.After|timer|tick|park"
    r"|schedule|\binput\(|prompt\(|readline|read_line"
)
_REMOTE = regex(
    r"(\w+ )?(fetch|(re)?connect|dial|request|send|post|upload|download|publish|ping|charge|call|invoke|query)\b.*"
    r"|get connection|open connection"
)
_ON_A_CLIENT = regex(r"(?i)(api|client|gateway|stub|s3|redis)\.")
_CURED_AT_ONCE = regex(
    r"(?i)integrity|exists|duplicate|conflict|optimistic|stale|EINTR|InterruptedError|decode|validation|syntax"
    r"|unauthori[sz]ed|\b40[19]\b|redirect"
)


@rule(Unit, item=17, level=Level.WARNING, languages=MAIN_LANGUAGES)
def retry_without_backoff(unit: Unit) -> Iterator[Hit]:
    """A failed call to another system is tried again with no pause.

    ## Why it matters
    All the tries fall within the same outage, and they multiply the load on a service that is already failing.

    ## Not reported
    Loops over items or pages; local work; prompts; failures that the next try cures at once, such as a name
    collision or an expired token; any loop that sleeps or waits, itself or through a function in its file; tests.
    A helper that retries whatever it is handed is a hint.

    ## Example
    ```python
    for attempt in range(5):
        try:
            send(order)
            break
        except ConnectionError:
            continue
    ```
    Instead:
    ```python
    for attempt in range(5):
        try:
            send(order)
            break
        except ConnectionError:
            time.sleep(2**attempt)
    ```
    """
    remedy = "Wait between tries, twice as long each time, with some jitter and an upper limit."
    for retry in unit.once(retries):
        if retry.at.kind is Kind.DECORATOR:
            if "tenacity" in unit.source.text and not re.search(r"wait|\*\*", retry.at.text):
                yield Hit(retry.at, "Without `wait=`, tenacity tries again at once.", remedy)
        elif retry.code.contains(retry.at) and not _pauses(unit, retry) and not _is_cured_at_once(retry):
            calls = [call for call in retry.calls if call is not retry.at and _is_attempted(call)]
            if remote := next((call for call in calls if _is_remote(unit, call)), None):
                yield Hit(retry.at, f"{quote(remote.text)} is tried again as soon as it fails.", remedy)
            elif handed := next((call for call in calls if _is_handed_in(unit, call)), None):
                message = f"{quote(handed.text)} is tried again as soon as it fails. Does it call another system?"
                yield Hit(retry.at, message, remedy, Level.HINT)


def _pauses(unit: Unit, retry: Retry) -> bool:
    names = {called_name(call) for call in retry.calls}
    helpers = [function.node for function in unit.functions if function.name in names]
    calls = (call for code in (retry.code, *helpers) for call in code.find(Kind.CALL))
    waits_on_channel = any(node.operator == "<-" for node in retry.code.find(Kind.UNARY))
    return waits_on_channel or any(_PAUSE.search(f"{call.text_of(Slot.CALLEE)}(") for call in calls)


def _is_cured_at_once(retry: Retry) -> bool:
    tests = [node for node in retry.code.walk() if node.slot in (Slot.TYPE, Slot.CONDITION, Slot.PATTERN)]
    return any(_CURED_AT_ONCE.search(test.text) for test in tests)


def _is_attempted(call: Node) -> bool:
    region = call.enclosing(Kind.HANDLER, Kind.LOOP, Kind.FUNCTION)
    return not is_logging(call) and not (region and region.kind is Kind.HANDLER)


def _is_remote(unit: Unit, call: Node) -> bool:
    is_named_so = _ON_A_CLIENT.search(callee(call)) or _REMOTE.fullmatch(spoken(called_name(call)))
    return bool(is_named_so or http_method(call) or database_access(unit, call))


def _is_handed_in(unit: Unit, call: Node) -> bool:
    head = call.text_of(Slot.CALLEE).partition(".")[0]
    is_run = called_name(call) in (head, "get", "run", "apply")
    around = (function for function in unit.functions if function.node.contains(call))
    return is_run and any(head in one.parameter_names and "retr" in one.qualified_name.lower() for one in around)
