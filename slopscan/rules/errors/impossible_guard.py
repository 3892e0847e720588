import re
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.errors.guards import guards, settled_by
from slopscan.rules.errors.import_fallbacks import import_fallbacks, is_always_there
from slopscan.rules.errors.reasons import has_reason_within
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.definitions import Class, Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, quote
from slopscan.syntax.unit import Unit
from slopscan.wording import listed

_LANGUAGES = "python javascript go java csharp c cpp objc kotlin swift scala ruby php dart lua"
_EXPLAINS_A_GUARD = regex(
    r"(?i)run-?time|untyped|javascript|\bjs\b|caller|pickl|subclass|mock|legacy|compat|python 2|mypy|pyright|narrow"
)
_MAY_SEE_A_HALF_BUILT_OBJECT = regex(r"__\w+__|_?(close|clean_?up|shutdown|dispose|stop)")


@rule(Unit, item=8, level=Level.WARNING, languages=_LANGUAGES)
def impossible_guard(unit: Unit) -> Iterator[Hit]:
    """A null, type or attribute check is ruled out by the declaration beside it.

    ## Why it matters
    The branch can never run, yet it tells the reader that the value may be missing, and the doubt spreads to
    every caller. A fallback for a standard module that every Python has is the same.

    ## Not reported
    A public function that rejects bad arguments, and the parameters of a library's public functions; optional
    parameters and variables that are assigned again; modules that depend on the platform or the version;
    attributes read during construction or clean-up; a comment that names the caller who breaks the rule; tests.

    ## Example
    ```python
    def _total(prices: list[int]) -> int:
        if prices is None:
            return 0
        return sum(prices)
    ```
    Instead:
    ```python
    def _total(prices: list[int]) -> int:
        return sum(prices)
    ```
    """
    for test, reason in (*_settled_guards(unit), *_settled_attributes(unit)):
        comments = unit.comments_between(test.line - 1, test.line + 1)
        if not unit.is_test_code(test) and not any(_EXPLAINS_A_GUARD.search(one.text) for one in comments):
            yield Hit(
                test,
                f"The outcome of {quote(test.text)} is already known: {reason}.",
                "Remove the check, or correct the declaration if the value can really differ.",
            )
    for handler, modules in import_fallbacks(unit):
        if all(map(is_always_there, modules)) and not has_reason_within(unit, handler, handler):
            names = listed(f"`{module}`" for module in modules)
            message = f"This fallback never runs: every Python has {names}."
            yield Hit(handler, message, "Import without the `try`, and remove what depended on the fallback.")


def _settled_guards(unit: Unit) -> Iterator[tuple[Node, str]]:
    reported: set[Node] = set()
    for guard in guards(unit):
        function = unit.function_around(guard.test)
        if function and guard.branch not in reported and (reason := settled_by(unit, function, guard)):
            reported.add(guard.branch)
            yield guard.test, reason


def _settled_attributes(unit: Unit) -> Iterator[tuple[Node, str]]:
    for call in unit.nodes(Kind.CALL) if "hasattr(" in unit.source.text else ():
        if len(call.children) != 3 or call.children[2].kind is not Kind.STRING or callee(call) != "hasattr":
            continue
        function, attribute = unit.function_around(call), call.children[2].unquoted
        owner = _class_of(unit, function, call.children[1]) if function else None
        if owner and _always_has(owner, attribute):
            yield call, f"every `{owner.name}` has `{attribute}`"


def _class_of(unit: Unit, function: Function, value: Node) -> Class | None:
    if value.kind is Kind.SELF:
        return None if _MAY_SEE_A_HALF_BUILT_OBJECT.fullmatch(function.name) else function.owner
    parameter = next((one for one in function.parameters if one.text_of(Slot.TARGET) == value.text), None)
    declared = parameter.text_of(Slot.TYPE) if parameter and not parameter.get(Slot.VALUE) else ""
    return next((found for found in unit.classes if found.name == declared and not found.has(Trait.INTERFACE)), None)


def _always_has(owner: Class, attribute: str) -> bool:
    if re.search(rf"\bdel self\.{re.escape(attribute)}\b|delattr\(|__dict__|__[gs]etstate__", owner.node.text):
        return False
    if any(name.endswith("dataclass") for name in owner.decorators):
        fields = (field for field in owner.fields if "init=False" not in field.text)
        return any(field.text_of(Slot.TARGET) == attribute for field in fields)
    constructor = next((one for one in owner.statements if Trait.CONSTRUCTOR in one.words), None)
    for statement in constructor.statements() if constructor else ():
        if any(callee(call).count(".") == 1 and call.find(Kind.SELF) for call in statement.find(Kind.CALL)):
            return False
        if statement.find(Kind.RETURN) or "super(" in statement.text:
            return False
        if statement.text_of(Slot.TARGET) == f"self.{attribute}" and statement.get(Slot.VALUE):
            return True
    return False
