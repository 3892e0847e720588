import re
from collections.abc import Iterator

from msgspec import Struct

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.frontend.hooks import EFFECTS, Callback, callbacks
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote, unwrapped
from slopscan.syntax.unit import Unit


class _Resource(Struct, frozen=True):
    noun: str
    starts: str
    """A pattern for the dotted name of the call."""
    ends: str
    """A pattern for the last name of a call that ends it."""
    repair: str


_LISTENER = _Resource(
    "listener",
    r"(.*\.)?addEventListener",
    r"removeEventListener|remove|abort",
    "calls `removeEventListener` with the same named handler",
)
_RESOURCES = (
    _LISTENER,
    _Resource("interval", r"((window|globalThis)\.)?setInterval", r"clear(Interval|Timeout)", "calls `clearInterval`"),
    _Resource(
        "observer", r"(?i)(.*observer.*|\w{1,3}|watcher|\(\))\.observe", r"disconnect|unobserve", "disconnects it"
    ),
    _Resource("connection", r"WebSocket|EventSource|BroadcastChannel", r"close", "closes it"),
    _Resource("watch", r".*geolocation\.watchPosition", r"clearWatch", "calls `clearWatch`"),
    _Resource(
        "subscription",
        r"(?!.*pushManager)(.+\.(subscribe|addListener)|(.*\.)?(onSnapshot|onAuthStateChanged?)"
        r"|(?i:.*(socket|emitter|bus|events|ipcRenderer)(Ref\.current)?)\.on)",
        r"(?i)unsub.*|off|remove.*|disconnect|close|dispose|destroy",
        "unsubscribes",
    ),
)
_KNOWN_REACH = regex(
    r"clear(Interval|Timeout|Watch)|cancelAnimationFrame|removeEventListener|log|set(?!Timeout)[A-Z]\w*"
)
"""Calls whose reach is known. Any other call in a cleanup might end anything."""
_ENDS_BY_ITSELF = regex(r"\b(signal|once|take(Until|While)?|first)\b")
_ONE_OFF_EVENTS = frozenset({"load", "DOMContentLoaded"})
_LASTING = regex(r"((window|document(\.body)?|globalThis|navigator\..*)\.)?addEventListener")


@rule(Unit, item=28, level=Level.ERROR, languages="javascript")
def missing_cleanup(unit: Unit) -> Iterator[Hit]:
    """An effect starts a listener, interval, subscription or observer, and never ends it.

    ## Why it matters
    Every run of the effect adds another, and they all go on firing after the component has gone. It is a
    warning for a listener on something that may go with the component, such as one of its elements.

    ## Not reported
    An abort signal, `once`, listeners on an object that the effect creates, whatever the component ends in
    another place, and a cleanup that calls code which might end it.

    ## Example
    ```tsx
    function useResize(onResize) {
      useEffect(() => {
        window.addEventListener("resize", onResize);
      }, [onResize]);
    }
    ```
    Instead:
    ```tsx
    function useResize(onResize) {
      useEffect(() => {
        window.addEventListener("resize", onResize);
        return () => window.removeEventListener("resize", onResize);
      }, [onResize]);
    }
    ```
    """
    for effect in callbacks(unit, *EFFECTS):
        leaks = [] if unit.is_test_code(effect.call) else list(_leaks(effect))
        if not leaks or _may_end_anything(effect):
            continue
        call, resource = leaks[0]
        more = f", nor {len(leaks) - 1} more" if len(leaks) > 1 else ""
        is_certain = resource is not _LISTENER or _LASTING.fullmatch(callee(call))
        yield Hit(
            call,
            f"The effect never ends the {resource.noun} that {quote(call.text)} starts{more}.",
            f"Return a function from the effect that {resource.repair}.",
            None if is_certain else Level.WARNING,
        )


def _leaks(effect: Callback) -> Iterator[tuple[Node, _Resource]]:
    for call in effect.function.find(Kind.CALL):
        name = callee(call)
        resource = next((one for one in _RESOURCES if re.fullmatch(one.starts, name)), None)
        if not resource or _ends_by_itself(effect, call, resource):
            continue
        ends = [end for end in effect.component.find(Kind.CALL) if re.fullmatch(resource.ends, called_name(end))]
        if not any(resource is not _LISTENER or _removes(end, call) for end in ends):
            yield call, resource


def _ends_by_itself(effect: Callback, call: Node, resource: _Resource) -> bool:
    arguments = call.all(Slot.ARGUMENT)
    if any(_ENDS_BY_ITSELF.search(part.text) for part in call.children if part.kind is not Kind.FUNCTION):
        return True
    if resource is not _LISTENER:
        return call.parent is not None and (call.slot is Slot.ARGUMENT or call.parent.kind is Kind.AWAIT)
    is_a_wrapper = callee(call) == "addEventListener" and not call.is_statement
    if is_a_wrapper or len(arguments) < 2 or arguments[0].unquoted in _ONE_OFF_EVENTS:
        return True
    owner = re.escape(callee(call).partition(".")[0])
    is_created = re.search(rf"\b{owner}\s*=\s*(new |[\w.]*create)", effect.function.text)
    return bool(is_created) or any(options.kind is Kind.NAME for options in arguments[2:])


def _removes(end: Node, start: Node) -> bool:
    if called_name(end) != "removeEventListener":
        return called_name(end) == "abort" or not start.is_statement
    added, removed = start.all(Slot.ARGUMENT), end.all(Slot.ARGUMENT)
    if len(removed) < 2:
        return True
    # A function written in place is a new object, which no other call can name.
    if any(one.kind is Kind.FUNCTION and not one.get(Slot.NAME) for one in (added[1], removed[1])):
        return False
    are_literal = all(event.kind is Kind.STRING and not event.children for event in (added[0], removed[0]))
    return not are_literal or added[0].unquoted == removed[0].unquoted


def _may_end_anything(effect: Callback) -> bool:
    returns = (node for node in effect.function.walk_until({Kind.FUNCTION}) if node.kind is Kind.RETURN)
    for value in (unwrapped(value) for node in returns for value in node.children):
        if value.kind is Kind.FUNCTION:
            calls = (node for node in value.walk_until({Kind.CALL}) if node.kind is Kind.CALL)
            if not all(_KNOWN_REACH.fullmatch(called_name(call)) for call in calls):
                return True
        elif value.kind is not Kind.NULL and called_name(value) not in ("addEventListener", "setInterval"):
            return True
    return False
