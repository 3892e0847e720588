from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.project.references.conventions import is_registered
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, dotted, locate
from slopscan.syntax.unit import Unit

_STARTER = regex(r"(?:[iI]nit(?:iali[sz]e)?|[cC]onnect|[sS]et_?up|[oO]pen|[sS]tart|[lL]oad|[cC]onfigure)(?![a-z])")
_GUARD_CALL = regex(r"(?i)ensure|require|check|assert")
_UNWRAP = regex(r"(\.as_\w+\(\))?\.(unwrap|expect)\(")


def _field(method: Function, node: Node | None) -> str:
    """The name of the field of its own object that a node is."""
    if not node or node.kind not in (Kind.MEMBER, Kind.NAME):
        return ""
    holder, _, name = dotted(node).rpartition(".")
    if not holder:
        return name if method.language.group == "java" and name not in method.local_names else ""
    receiver = method.node.get(Slot.RECEIVER)
    return name if holder in ("self", "this", receiver and receiver.text_of(Slot.TARGET)) else ""


def _assigned(method: Function) -> Iterator[tuple[str, Node | None]]:
    for node in method.own_nodes:
        if node.kind is Kind.ASSIGN and (name := _field(method, node.get(Slot.TARGET))):
            yield name, node.get(Slot.VALUE)


def _starts_null(unit: Unit, name: str, methods: list[Function]) -> bool:
    owner = methods[0].owner_name
    declared = [
        field
        for found in unit.classes
        for field in (found.fields if found.name == owner else ())
        if field.text_of(Slot.TARGET) == name
    ]
    constructors = (method for method in methods if method.has(Trait.CONSTRUCTOR))
    values = [value for method in constructors for field, value in _assigned(method) if field == name]
    values += [pair.get(Slot.VALUE) for pair in unit.nodes(Kind.PAIR) if _fills(pair, owner, name)]
    values += [field.get(Slot.VALUE) for field in declared]
    is_injected = any(field.get(Slot.DECORATOR) for field in declared)
    is_value = unit.language.group == "go" and not any("*" in field.text_of(Slot.TYPE) for field in declared)
    return bool(values) and all(not one or one.kind is Kind.NULL for one in values) and not (is_injected or is_value)


def _fills(pair: Node, owner: str, name: str) -> bool:
    return pair.text_of(Slot.KEY) == name and bool(pair.parent and pair.parent.text_of(Slot.TYPE) in (owner, "Self"))


def _unguarded_use(method: Function, name: str) -> Node | None:
    """Its first dereference, unless a test of the object or a call that may prepare it comes earlier."""
    for node in method.own_nodes:
        if node.slot is Slot.CONDITION and any(part.kind is Kind.SELF or _field(method, part) for part in node.walk()):
            return None
        if node.kind is Kind.CALL and _may_prepare(method, node):
            return None
        if _field(method, node) == name:
            return node if _is_dereferenced(method, node) else None
    return None


def _may_prepare(method: Function, call: Node) -> bool:
    name = called_name(call)
    is_own = bool(_field(method, call.get(Slot.CALLEE)))
    return is_own and bool(_GUARD_CALL.search(name) or _STARTER.match(name.lstrip("_")))


def _is_dereferenced(method: Function, node: Node) -> bool:
    after = node.source.slice(node.end, node.end + 30)
    if method.language.group == "rust":
        return bool(_UNWRAP.match(after))
    return node.slot is Slot.OBJECT and not after.startswith("?")


def _hits(unit: Unit, starter: Function) -> Iterator[Hit]:
    methods = [function for function in unit.functions if function.owner_name == starter.owner_name]
    others = [method for method in methods if method is not starter]
    if any(_field(one, node.get(Slot.CALLEE)) == starter.name for one in others for node in one.node.find(Kind.CALL)):
        return
    callable_first = [
        one for one in others if not (one.has(Trait.PRIVATE) and unit.language.group not in ("go", "rust"))
    ]
    for name in dict(_assigned(starter)):
        uses = ((method, use) for method in callable_first if (use := _unguarded_use(method, name)))
        if _starts_null(unit, name, methods) and (found := next(uses, None)):
            method, use = found
            yield Hit(
                use,
                f"`{name}` is null until `{starter.name}` runs, and `{method.name}` uses it unchecked. "
                f"Can `{method.name}` be called first?",
                f"Set `{name}` on construction, or have `{starter.name}` return an object that is ready to use.",
                related=[locate(starter.node)],
                key=name,
            )
            return


@rule(Unit, item=23, level=Level.HINT, languages=MAIN_LANGUAGES)
def call_order_state(unit: Unit) -> Iterator[Hit]:
    """A field stays null until a method such as `init` or `connect` runs, and another method uses it unchecked.

    ## Why it matters
    The object can exist in a state where its methods crash, and only the order of calls keeps it out of there.

    ## Not reported
    Uses behind a check, objects that start themselves, lifecycle methods that a framework calls, and tests.

    ## Example
    ```python
    class Orders:
        def __init__(self):
            self.db = None

        def connect(self, url):
            self.db = open_database(url)

        def count(self):
            return self.db.count("orders")
    ```
    Instead:
    ```python
    class Orders:
        def __init__(self, db):
            self.db = db

        def count(self):
            return self.db.count("orders")
    ```
    """
    reported = set()
    for function in unit.functions:
        if not _STARTER.match(function.name) or not function.owner_name or function.owner_name in reported:
            continue
        if not (function.is_override or is_registered(function.node) or unit.is_test_code(function.node)):
            for hit in _hits(unit, function):
                reported.add(function.owner_name)
                yield hit
