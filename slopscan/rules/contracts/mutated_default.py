from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.contracts.bindings import resolved
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, dotted, quote
from slopscan.syntax.unit import Unit

_CONTAINERS = frozenset("list dict set bytearray defaultdict OrderedDict Counter deque Map Set Array".split())
_MUTATORS = frozenset(
    "append appendleft extend extendleft insert add update setdefault pop popleft popitem remove discard clear sort"
    " reverse push unshift shift splice set delete".split()
)
_ONLY_GROWING = _MUTATORS - set("pop popleft popitem remove discard clear sort reverse shift delete".split())
_MEMO = regex(r"(?i)^_|cache|memo")


@rule(Unit, item=1, level=Level.ERROR, languages="python javascript")
def mutated_default(unit: Unit) -> Iterator[Hit]:
    """A function changes a default argument that all its calls share.

    ## Why it matters
    The first call works. The second starts with what the first left behind, which may be another user's data.

    ## Not reported
    A default that is only read, or replaced before it is changed; a deliberate memo, named `cache`, `memo` or
    with a leading underscore; an inner function's literal, which lasts for one call of the outer function; a
    JavaScript literal, which is built anew for each call.

    ## Example
    ```python
    def tagged(name, tags=[]):
        tags.append(name)
        return tags
    ```
    Instead:
    ```python
    def tagged(name, tags=()):
        return [*tags, name]
    ```
    """
    for parameter in unit.nodes(Kind.PARAMETER):
        default = parameter.get(Slot.VALUE) if "=" in parameter.words else None
        shared = _shared_container(unit, default) if default else None
        function = unit.function_around(parameter) if shared else None
        name = parameter.text_of(Slot.TARGET)
        if not default or not shared or not function or _MEMO.search(name):
            continue
        if isinstance(function.parent, Function) and shared is default:
            continue
        is_empty = not shared.all(Slot.ARGUMENT) if shared.kind is Kind.CALL else not shared.children
        if change := _change(function, name, is_empty):
            yield Hit(
                parameter,
                f"The default {quote(default.text)} of `{name}` is shared by all calls, and {quote(change.text)} "
                f"at line {change.line} changes it.",
                f"Build a new `{name}` inside the function on each call, or copy it before changing it.",
            )


def _shared_container(unit: Unit, default: Node) -> Node | None:
    if default.kind is Kind.NAME and default.text.isupper():
        default = resolved(unit, default)
    elif unit.language.group != "python":
        return None
    if default.kind in (Kind.LIST, Kind.MAP, Kind.COMPREHENSION):
        return default if default.text.startswith(("[", "{")) else None
    return default if called_name(default) in _CONTAINERS else None


def _change(function: Function, name: str, is_empty: bool) -> Node | None:
    """The first change to the default, under its own name or that of a variable or attribute that holds it."""
    aliases = {name}
    for node in function.own_nodes:
        if _changes(node, aliases, is_empty):
            return node
        if node.kind is Kind.ASSIGN and node.operator == "=":
            target = node.text_of(Slot.TARGET)
            aliases = aliases | {target} if node.text_of(Slot.VALUE) in aliases else aliases - {target}
    attributes = {alias for alias in aliases if alias.startswith(("self.", "this."))}
    elsewhere = function.owner.node.walk() if function.owner and attributes else ()
    others = [node for node in elsewhere if not function.node.contains(node)]
    attributes -= {node.text_of(Slot.TARGET) for node in others if node.operator == "="}
    return next((node for node in others if _changes(node, attributes, is_empty)), None)


def _changes(node: Node, aliases: set[str], is_empty: bool) -> bool:
    if node.kind is Kind.CALL:
        if callee(node) in ("Object.assign", "heapq.heappush"):
            return node.text_of(Slot.ARGUMENT) in aliases
        method = node.get(Slot.CALLEE)
        mutates = called_name(node) in (_ONLY_GROWING if is_empty else _MUTATORS)
        return bool(method and mutates and _is_within(method, aliases))
    if node.kind is Kind.ASSIGN:
        in_place = node.operator in ("+=", "|=") and node.text_of(Slot.TARGET) in aliases
        return in_place or any(_is_within(target, aliases) for target in node.all(Slot.TARGET))
    deletes = not is_empty and ("del" in node.words or "delete" in node.words)
    return deletes and any(_is_within(child, aliases) for child in node.children)


def _is_within(place: Node, aliases: set[str]) -> bool:
    while place.kind in (Kind.INDEX, Kind.MEMBER) and (whole := place.get(Slot.OBJECT)):
        if dotted(whole) in aliases:
            return True
        place = whole
    return False
