from collections import Counter
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.frontend.hooks import hook_calls
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, quote
from slopscan.syntax.unit import Unit
from slopscan.wording import counted

_MIN_STATES = 2
_SEVERAL_STATES = 5
_MIN_LOGIC = 0.2
"""Lines outside the markup, as a share of the threshold."""
_NOT_A_VIEW = regex(r"use[A-Z]\w*|\w*Provider")
_REQUEST = regex(
    r"(window\.)?fetch|(?!(on|handle|re|pre|can|should)Fetch)\w+Fetch|(axios|ky|superagent)(\.\w+)?"
    r"|use(Query|InfiniteQuery|SuspenseQuery|Mutation|SWR)"
    r"|supabase\.(from|rpc)|(get|add|set|update|delete)Docs?|.+\.use(Query|Mutation)"
)
_REQUEST_IF_AWAITED = regex(r"(?i)(api|\w*(api|client|service|http))\.(?!parse|format|render).+|(fetch|api)\w+")


@rule(Unit, item=29, level=Level.WARNING, languages="javascript", threshold=150)
def god_component(unit: Unit) -> Iterator[Hit]:
    """A long function component fetches data, holds state and renders, all by itself.

    It is a warning with five pieces of state at twice the length, and otherwise a hint.

    ## Why it matters
    No part can be read, tested or reused without the rest, and every change of state renders all of it.

    ## Not reported
    Components of up to 150 lines of code, long markup with little logic, fewer than two pieces of state,
    context providers, and components that leave fetching to a hook of the project's own.

    ## Example
    With the threshold at 5:
    ```tsx
    // file: slopscan.toml
    thresholds = { god-component = 5 }
    // file: Orders.tsx
    function Orders() {
      const [orders, setOrders] = useState([]);
      const [query, setQuery] = useState("");
      useEffect(() => {
        fetch(`/orders?q=${query}`).then(readOrders).then(setOrders);
      }, [query]);
      return <Table rows={orders} onSearch={setQuery} />;
    }
    ```
    Instead:
    ```tsx
    function Orders() {
      const { orders, search } = useOrders();
      return <Table rows={orders} onSearch={search} />;
    }
    ```
    """
    limit = unit.thresholds["god-component"]
    held = Counter(call.enclosing(Kind.FUNCTION) for call in hook_calls(unit, "useState", "useReducer"))
    for node, count in held.items():
        if not node or count < _MIN_STATES or unit.is_test_code(node):
            continue
        component, lines = unit.definitions[node], unit.count_source_lines(node)
        if lines <= limit or _NOT_A_VIEW.fullmatch(component.name):
            continue
        elements = (one for one in node.walk_until({Kind.MARKUP}) if one.kind is Kind.MARKUP)
        markup = sum(unit.count_source_lines(one) for one in elements if not _only_provides(one))
        request = next(filter(_is_request, node.find(Kind.CALL)), None)
        if request and markup and lines - markup >= _MIN_LOGIC * limit:
            is_clear = count >= _SEVERAL_STATES and lines > 2 * limit
            yield Hit(
                node,
                f"{component.title} is {lines} lines long (limit {limit}): it fetches ({quote(callee(request))}, line "
                f"{request.line}), holds {count} pieces of state and renders {counted(markup, 'line')} of markup."
                + ("" if is_clear else " Would it be easier to follow in parts?"),
                "Move the requests and their state into a hook, and each section of the markup into a component.",
                None if is_clear else Level.HINT,
            )


def _only_provides(element: Node) -> bool:
    return all(one.text_of(Slot.NAME).endswith(("Provider", "Context")) for one in element.find(Kind.MARKUP))


def _is_request(call: Node) -> bool:
    name, parent = callee(call), call.parent
    is_awaited = parent and (parent.kind is Kind.AWAIT or (parent.kind is Kind.MEMBER and parent.text.endswith("then")))
    return bool(_REQUEST.fullmatch(name) or (is_awaited and _REQUEST_IF_AWAITED.fullmatch(name)))
