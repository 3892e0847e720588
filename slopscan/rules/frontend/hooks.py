"""The React hook calls of a file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee
from slopscan.syntax.unit import Unit

EFFECTS = ("useEffect", "useLayoutEffect", "useIsomorphicLayoutEffect")
_HOOK = regex(r"(?:React\.)?(use[A-Z]\w*)")
_MENTION = regex(r"use(State|Reducer|Memo|\w*Effect)")


class Callback(Struct, frozen=True):
    """A hook that is given a function and, perhaps, the values that it depends on."""

    call: Node
    function: Node
    component: Node
    dependencies: Sequence[Node] | None


def hook_calls(unit: Unit, *names: str) -> list[Node]:
    return [call for name in names for call in unit.once(_by_name).get(name, ())]


def callbacks(unit: Unit, *names: str) -> Iterator[Callback]:
    for call in hook_calls(unit, *names):
        function, component = call.get(Slot.ARGUMENT), call.enclosing(Kind.FUNCTION)
        if function and component and function.kind is Kind.FUNCTION:
            listed = function.next
            yield Callback(call, function, component, listed.children if listed and listed.kind is Kind.LIST else None)


def states(unit: Unit) -> dict[Node | None, dict[str, str]]:
    """For `unit.once`: by component, the name of each state under the name of its setter."""
    found: dict[Node | None, dict[str, str]] = defaultdict(dict)
    for call in hook_calls(unit, "useState"):
        pair = call.parent.get(Slot.TARGET) if call.parent else None
        if pair and pair.kind is Kind.LIST and len(pair.children) == 2:
            found[call.enclosing(Kind.FUNCTION)][pair.children[1].text] = pair.children[0].text
    return found


def _by_name(unit: Unit) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for call in unit.nodes(Kind.CALL) if _MENTION.search(unit.source.text) else ():
        if unit.source.data.startswith((b"use", b"React.use"), call.start) and (hook := _HOOK.fullmatch(callee(call))):
            found[hook[1]].append(call)
    return found
