"""Misuses of JavaScript's promises."""

from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote
from slopscan.syntax.unit import Unit

_ON_PURPOSE = regex(r"(?i)fire.and.forget|in the background|(not|n't|no need to) (a?wait|block)")


@rule(Unit, item=18, level=Level.ERROR, languages="javascript")
def async_executor(unit: Unit) -> Iterator[Hit]:
    """`new Promise` is given an `async` function.

    ## Why it matters
    What that function throws does not reject the new promise, so the caller waits for ever.
    It is a warning when every `await` is inside a `try`.

    ## Not reported
    Async callbacks inside an ordinary executor.

    ## Example
    ```javascript
    const load = (id) => new Promise(async (resolve) => resolve(await read(id)));
    ```
    Instead:
    ```javascript
    const load = (id) => read(id);
    ```
    """
    remedy = "Do the awaiting in a plain `async` function; keep `new Promise` only round a callback API."
    for call, executor in unit.once(_async_callbacks):
        if "new" not in call.words or called_name(call) != "Promise":
            continue
        if _catches_its_errors(executor):
            message = "This promise's `async` executor passes on by hand what an `async` function passes on itself."
            yield Hit(call, message, remedy, Level.WARNING)
        else:
            message = "This promise's executor is `async`, so an error that escapes it leaves the promise pending."
            yield Hit(call, message, remedy)


@rule(Unit, item=18, level=Level.ERROR, languages="javascript")
def async_foreach(unit: Unit) -> Iterator[Hit]:
    """`forEach`, or a `map` whose result is dropped, is given an `async` function.

    ## Why it matters
    Nothing waits for the calls: the code after the loop runs first, and failures go unhandled.

    ## Not reported
    A callback that never waits, work that a comment says is not to be waited for, and a callback that
    catches its own errors where nothing follows the loop and the function round it is not `async`.

    ## Example
    ```javascript
    orders.forEach(async (order) => { await save(order); });
    ```
    Instead:
    ```javascript
    await Promise.all(orders.map((order) => save(order)));
    ```
    """
    for call, callback in unit.once(_async_callbacks):
        method = called_name(call)
        if (method == "forEach" or (method == "map" and call.is_statement)) and _is_lost(unit, call, callback):
            yield Hit(
                call,
                f"{quote(call.text_of(Slot.CALLEE))} drops the promises of its `async` callback, so nothing waits.",
                "Use `for (const … of …)` with `await`, or `await Promise.all(….map(…))` to run them together.",
            )


def _async_callbacks(unit: Unit) -> list[tuple[Node, Node]]:
    """Each call whose first argument is an async function, with that function."""
    functions = [function for function in unit.functions if function.has(Trait.ASYNC)]
    if not functions or not any(word in unit.source.text for word in ("new Promise", ".forEach(", ".map(")):
        return []
    shadowed = {node.text_of(Slot.TARGET) for node in unit.nodes(Kind.PARAMETER)}
    shadowed.update(function.name for function in unit.functions if not function.has(Trait.ASYNC))
    named = {one.name: one.node for one in functions if not one.is_method and one.name not in shadowed}
    found = []
    for call in unit.nodes(Kind.CALL):
        first = call.get(Slot.ARGUMENT)
        callback = named.get(first.text) if first and first.kind is Kind.NAME else first
        if callback and callback.kind is Kind.FUNCTION and Trait.ASYNC in callback.words:
            found.append((call, callback))
    return found


def _is_lost(unit: Unit, call: Node, callback: Node) -> bool:
    waits = any(
        node.kind in (Kind.AWAIT, Kind.RETURN) and node.children for node in callback.walk_until({Kind.FUNCTION})
    )
    if not waits or any(_ON_PURPOSE.search(one.text) for one in unit.comments_between(call.line - 1, call.line)):
        return False
    around = unit.function_around(call)
    is_followed = call.next is not None or (around is not None and around.has(Trait.ASYNC))
    return is_followed or not _catches_its_errors(callback)


def _catches_its_errors(function: Node) -> bool:
    outside = list(function.walk_until({Kind.FUNCTION, Kind.TRY}))
    has_handler = any(child.kind is Kind.HANDLER for node in outside for child in node.children)
    return has_handler and all(node.kind is not Kind.AWAIT for node in outside)
