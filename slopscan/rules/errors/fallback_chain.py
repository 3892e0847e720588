from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.errors.operations import spoken
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import LITERALS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote
from slopscan.syntax.unit import Unit

_LANGUAGES = "python javascript java csharp kotlin swift ruby php dart elixir lua"
_COALESCING = frozenset({"??", "?:"})
_OR_YIELDS_A_VALUE = frozenset({"python", "javascript", "ruby", "lua", "elixir"})
_LOOKUPS = frozenset("get getattr getOrDefault fetch dig".split())
_YES_OR_NO = regex(r"(is|has|can|should|was|no|show|use|needs)\b.*|.*\b(\w+ed|loading|pending|key)")
_ADAPTER = regex(r"(?i)normali[sz]e|extract|convert|adapt|coerce")
_ENVIRONMENT = regex(r"(?i)\b(env|environ|window|globalThis|navigator|document)\b")


@rule(Unit, item=14, level=Level.HINT, languages=_LANGUAGES, threshold=4, one_per_file=True)
def fallback_chain(unit: Unit) -> Iterator[Hit]:
    """One value is looked for under four or more names in the same object.

    ## Why it matters
    Such a chain is often a guess at the shape of the data. Most of its links never match, and when the real
    field goes missing the chain hides that.

    ## Not reported
    Conditions and other yes-or-no expressions; a value taken from different sources in order of precedence;
    environment variables and browser prefixes; numbered items; functions that exist to normalise; tests.

    ## Example
    ```python
    user_id = reply.get("id") or reply.get("user_id") or reply.get("userId") or reply.get("uid")
    ```
    Instead:
    ```python
    user_id = reply["user_id"]
    ```
    """
    operators = _COALESCING | ({"||"} if unit.language.group in _OR_YIELDS_A_VALUE else set())
    inner: set[Node] = set()
    for node in sorted(_starts(unit), key=lambda one: one.index):
        if node in inner or node.slot is Slot.CONDITION:
            continue
        links = _links(node, operators, inner)
        owners = [_owner(link) for link in links]
        owner = max(filter(None, owners[:8]), key=owners.count, default="")
        if owner and owners.count(owner) >= unit.thresholds["fallback-chain"] and _is_guess(unit, node, links):
            yield Hit(
                node,
                f"{quote(node.text)} tries {owners.count(owner)} places in `{owner}`. Can the data have every shape?",
                "Read the field that the source really sends, and fail when it is missing.",
            )


def _starts(unit: Unit) -> Iterator[Node]:
    for node in unit.nodes(Kind.BINARY):
        if node.words and node.words[0] in ("or", "||", "??", "?:"):
            yield node
    for node in unit.nodes(Kind.CALL):
        if len(node.children) > 2 and node.children[-1].kind is Kind.CALL and called_name(node) in _LOOKUPS:
            yield node


def _links(chain: Node, operators: frozenset[str], inner: set[Node]) -> list[Node]:
    links, pending = [], [chain]
    while pending:
        node = pending.pop()
        inner.add(node)
        if node.kind is Kind.BINARY and node.operator in operators:
            pending += reversed(node.children)
            continue
        links.append(node)
        if called_name(node) in _LOOKUPS and len(node.children) > 2 and node.children[-1].kind is Kind.CALL:
            pending.append(node.children[-1])
    return links


def _owner(link: Node) -> str:
    """The variable that a lookup starts from; empty for anything else."""
    node: Node | None = link
    while node and (node.kind in (Kind.MEMBER, Kind.INDEX, Kind.CAST) or called_name(node) in _LOOKUPS):
        if called_name(node) == "getattr":
            node = node.get(Slot.ARGUMENT)
        else:
            node = node.get(Slot.OBJECT) or node.get(Slot.CALLEE) or node.get(Slot.VALUE)
    return node.text if node and node is not link and node.kind is Kind.NAME else ""


def _is_guess(unit: Unit, chain: Node, links: list[Node]) -> bool:
    function = unit.function_around(chain)
    if unit.is_test_code(chain) or _ENVIRONMENT.search(chain.text) or (function and _ADAPTER.search(function.name)):
        return False
    if any(key.kind is Kind.NUMBER for link in links for key in link.all(Slot.KEY)):
        return False
    if links[-1].kind in LITERALS or chain.operator != "||":
        return links[-1].kind is not Kind.BOOLEAN
    is_operand = chain.parent is not None and chain.parent.kind in (Kind.BINARY, Kind.UNARY)
    names = [link.text_of(Slot.NAME) for link in links] + [chain.parent.text_of(Slot.TARGET) if chain.parent else ""]
    is_test = any(link.kind in (Kind.BINARY, Kind.UNARY) for link in links)
    return not (is_operand or is_test or any(_YES_OR_NO.fullmatch(spoken(name)) for name in names))
