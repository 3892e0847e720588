from collections.abc import Iterator, Mapping, Sequence

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.frontend.hooks import EFFECTS, Callback, callbacks, states
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, is_constant, is_logging, names_in, quote
from slopscan.syntax.unit import Unit
from slopscan.wording import listed

_OUTSIDE_WORLD = regex(
    r"\b(window|document|navigator|location|(local|session)Storage|performance|crypto|await|async|fetch|matchMedia"
    r"|getComputedStyle|set(Timeout|Interval)|requestAnimationFrame|Date\.now|Math\.random|createObjectURL|uuid\w*"
    r"|nanoid)\b|\.(current|then|subscribe|getBoundingClientRect|(offset|client|scroll)(Width|Height|Top|Left))\b"
    r"|new (Date\(\)|(?!Date|Set|Map|RegExp|Intl|URL)\w)|\.get[A-Z]\w*\(\)"
)
_LAGS_ON_PURPOSE = regex(r"prev|last|old|deferred|delayed|debounced|.*([mM]ounted|[hH]ydrated|Client)")
_IN_PLACE = frozenset({"sort", "reverse", "push", "forEach", "set", "add"})


@rule(Unit, item=27, level=Level.WARNING, languages="javascript")
def derived_state_effect(unit: Unit) -> Iterator[Hit]:
    """An effect does nothing but compute state from props or other state.

    ## Why it matters
    Each change renders twice, the first time with a stale value, and the copy can drift from its source.
    It is a hint when some path leaves the state alone, since the old value may be wanted there.

    ## Not reported
    The mounted flag and other constants, loads, subscriptions, reads of the DOM, storage or clock, state that
    builds on its previous value, and state that something else sets too, such as the draft of a form.

    ## Example
    ```tsx
    function Total({ items }) {
      const [total, setTotal] = useState(0);
      useEffect(() => setTotal(sum(items)), [items]);
      return <b>{total}</b>;
    }
    ```
    Instead:
    ```tsx
    function Total({ items }) {
      return <b>{sum(items)}</b>;
    }
    ```
    """
    for effect in callbacks(unit, *EFFECTS):
        owned = unit.once(states)[effect.component]
        updates = [call for call in effect.function.find(Kind.CALL) if callee(call) in owned]
        if not updates or not effect.dependencies or unit.is_test_code(effect.call):
            continue
        if not _only_computes(effect, owned) or not _is_derived(effect, updates, owned):
            continue
        names = listed(dict.fromkeys(f"`{owned[callee(call)]}`" for call in updates))
        sources = listed(quote(node.text) for node in effect.dependencies)
        remedy = f"Delete the effect and the state, and compute {names} while rendering (in `useMemo` if costly)."
        if _always_sets(effect.function, updates):
            yield Hit(effect.call, f"This effect only derives {names} from {sources}, one render late.", remedy)
        elif not all(map(_sets_constant, updates)):
            message = f"This effect only derives {names} from {sources}. Does the old value ever need keeping?"
            yield Hit(effect.call, message, remedy, Level.HINT)


def _only_computes(effect: Callback, setters: Mapping[str, str]) -> bool:
    if _OUTSIDE_WORLD.search(effect.function.text):
        return False
    declared = {node.text_of(Slot.TARGET) for node in effect.function.walk() if Trait.DECLARATION in node.words}
    statements = (node for node in effect.function.walk_until({Kind.FUNCTION}) if node.is_statement)
    return all(_is_local(statement, setters, declared) for statement in statements)


def _is_local(statement: Node, setters: Mapping[str, str], declared: set[str]) -> bool:
    match statement.kind:
        case Kind.RETURN:
            return all(callee(value) in setters for value in statement.children)
        case Kind.CALL:
            owner, _, method = callee(statement).rpartition(".")
            builds = method in _IN_PLACE and (owner in declared or method == "forEach")
            return callee(statement) in setters or builds or is_logging(statement)
        case Kind.ASSIGN:
            return Trait.DECLARATION in statement.words or statement.text_of(Slot.TARGET).split("[")[0] in declared
    return statement.kind in (Kind.IF, Kind.LOOP, Kind.SWITCH, Kind.BLOCK, Kind.BREAK, Kind.CONTINUE)


def _is_derived(effect: Callback, updates: Sequence[Node], owned: Mapping[str, str]) -> bool:
    setters = set(map(callee, updates))
    targets = {owned[setter] for setter in setters}
    read = names_in(effect.function)
    inputs = {name for dependency in effect.dependencies or () for name in names_in(dependency)} - setters
    if read & targets or not read & inputs or any(map(_LAGS_ON_PURPOSE.match, targets)):
        return False
    if any(value.kind is Kind.FUNCTION for call in updates for value in call.all(Slot.ARGUMENT)):
        return False
    elsewhere = [name for name in effect.component.find(Kind.NAME) if not effect.call.contains(name)]
    return sum(name.text in setters for name in elsewhere) == len(setters)


def _sets_constant(update: Node) -> bool:
    return all(map(is_constant, update.all(Slot.ARGUMENT)))


def _always_sets(function: Node, updates: Sequence[Node]) -> bool:
    """Judged from the innermost statements outwards, so that each branch is settled before its `if`."""
    setting = set(updates)
    for node in reversed(function.walk()):
        if node.kind is Kind.IF:
            settled = node.get(Slot.BODY) in setting and node.get(Slot.ELSE) in setting
        elif node.kind is Kind.SWITCH:
            settled = any(Trait.DEFAULT in case.words and case in setting for case in node.children)
        else:
            first = next((child for child in node.children if child in setting or _leaves(child, setting)), None)
            settled = first in setting and node.kind is not Kind.LOOP
        if settled:
            setting.add(node)
    return function in setting


def _leaves(node: Node, setting: set[Node]) -> bool:
    body = node.get(Slot.BODY) if node.kind is Kind.IF else None
    return body is not None and body not in setting and any(one.kind is Kind.RETURN for one in body.children)
