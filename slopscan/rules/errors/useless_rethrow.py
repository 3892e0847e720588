from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.rules.errors.catches import (
    LANGUAGES_THAT_RETHROW,
    Catch,
    Form,
    callbacks,
    clauses,
    failure_arms,
    nil_checks,
)
from slopscan.rules.errors.reasons import explains_rethrow
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee
from slopscan.syntax.unit import Unit

_FAILURE_MAKERS = frozenset({"Promise.reject", "Future.error", "Err", "reraise"})
_REMEDIES = {
    "go": "Return the error directly, or wrap it with what was being done.",
    "rust": "Use `?`, or return the result as it is.",
}


@rule(Unit, item=8, level=Level.WARNING, languages=LANGUAGES_THAT_RETHROW)
def useless_rethrow(unit: Unit) -> Iterator[Hit]:
    """A handler only raises the error that it caught, or a plain one with the same message.

    ## Why it matters
    The error would have reached the caller anyway. The handler looks like care, and costs a level of nesting.

    ## Not reported
    A rethrow that keeps one error away from a broader handler after it; one that logs, wraps or cleans up first; a
    comment that gives the reason. In Go, only a function whose sole check is followed by `return nil` counts, as a
    hint, and so does a `try` with an `else`. A handler that turns a thrown error into a rejected promise. A Rust
    function that returns the bare error, where `?` would not compile.

    ## Example
    ```python
    try:
        save(order)
    except Exception as error:
        raise error
    ```
    Instead:
    ```python
    save(order)
    ```
    """
    for catch in (*clauses(unit), *callbacks(unit), *failure_arms(unit), *nil_checks(unit)):
        is_useless = _only_rethrows(unit, catch) and _is_needless(unit, catch)
        if is_useless and not explains_rethrow(unit, catch.node, catch.last):
            is_idiom = unit.language.group == "go" or (catch.form is Form.CLAUSE and bool(catch.whole.get(Slot.ELSE)))
            yield Hit(
                catch.node,
                f"{catch.title} only passes the same error on.{' Is it needed?' if is_idiom else ''}",
                _REMEDIES.get(unit.language.group, "Remove the handler; the error reaches the caller without it."),
                level=Level.HINT if is_idiom else None,
            )


def _only_rethrows(unit: Unit, catch: Catch) -> bool:
    if len(catch.body) != 1:
        return False
    statement = catch.body[0]
    values = statement.children
    if statement.kind is Kind.RAISE and catch.form is not Form.CHECK:
        is_chained_to_itself = "from" in statement.words and len({value.text for value in values}) == 1
        thrown = [value.text.lstrip("$") for value in (values[:1] if is_chained_to_itself else values)]
        caught = catch.variable.lstrip("$")
        return thrown in ([], [caught], [caught, "__STACKTRACE__"]) or _only_copies_the_message(catch, values[0])
    if statement.kind is not Kind.RETURN or len(values) != 1:
        return False
    if callee(values[0]) in _FAILURE_MAKERS and not _makes_it_asynchronous(catch, values[0]):
        return [one.text for one in values[0].all(Slot.ARGUMENT)] == [catch.variable]
    return unit.language.group == "go" and catch.node.kind is Kind.IF and values[0].text == catch.variable


def _only_copies_the_message(catch: Catch, raised: Node) -> bool:
    """The root error adds no meaning, and loses the type and the stack."""
    arguments = [one.text for one in raised.all(Slot.ARGUMENT)]
    is_copy = arguments in ([f"{catch.variable}.message"], [f"str({catch.variable})"])
    return is_copy and callee(raised) in ("Error", "Exception")


def _makes_it_asynchronous(catch: Catch, failure: Node) -> bool:
    function = catch.whole.enclosing(Kind.FUNCTION)
    is_rejection = catch.form is Form.CLAUSE and callee(failure) in ("Promise.reject", "Future.error")
    return is_rejection and not (function and Trait.ASYNC in function.words)


def _is_needless(unit: Unit, catch: Catch) -> bool:
    if catch.form is Form.CLAUSE:
        later = [one for one in catch.whole.children if one.kind is Kind.HANDLER and one.start > catch.node.start]
        is_filtered = catch.node.get(Slot.CONDITION) is not None
        return not is_filtered and all(_is_bare_raise(handler) for handler in later)
    if catch.form is Form.CALLBACK:
        return unit.language.group != "kotlin"
    if unit.language.group == "go":
        function, following = catch.node.enclosing(Kind.FUNCTION), catch.node.next
        is_alone = function is not None and len(function.find(Kind.IF)) == 1 and not catch.node.get(Slot.ELSE)
        return is_alone and following is not None and following.text == "return nil"
    return _other_arm_only_unwraps(catch)


def _is_bare_raise(handler: Node) -> bool:
    body, variable = handler.statements(), handler.text_of(Slot.TARGET)
    return len(body) == 1 and body[0].kind is Kind.RAISE and all(one.text == variable for one in body[0].children)


def _other_arm_only_unwraps(catch: Catch) -> bool:
    """`Ok(v) => v` beside `Err(e) => return Err(e)`, or `Ok(v) => Ok(v)` beside `Err(e) => Err(e)`."""
    is_return = catch.body[0].text.startswith("return")
    if catch.node.kind is Kind.IF:
        return is_return and not catch.node.get(Slot.ELSE)
    others = [arm for arm in catch.whole.children if arm.kind is Kind.CASE and arm is not catch.node]
    if len(others) != 1:
        return False
    pattern, result = others[0].text_of(Slot.PATTERN), others[0].text_of(Slot.BODY)
    return pattern == (f"Ok({result})" if is_return else result)
