from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.operations.remote_calls import Access, accesses, may_be_in_transaction
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.kinds import EXITS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote
from slopscan.syntax.unit import Unit

_BOOKKEEPING = regex(r"(?i)(\b|_)(logs?|audit\w*|metrics?|cache|stats)(\b|_)")
_HANDED_A_CONNECTION = regex(r"cur|cursor|conn|connection|session|client")
_CHOICES = frozenset({Kind.IF, Kind.TERNARY, Kind.SWITCH})


@rule(Unit, item=19, level=Level.HINT, languages=MAIN_LANGUAGES)
def writes_without_transaction(unit: Unit) -> Iterator[Hit]:
    """A function makes several database writes in a row, outside any transaction.

    ## Why it matters
    A failure between two of them leaves the first without the second: money has left one account and reached none.

    ## Not reported
    Writes in different branches; functions that open a transaction, commit once at the end or are handed a
    connection; Python's drivers, which open one by themselves, unless each write is committed; logs and
    caches; migrations, seeds and tests.

    ## Example
    ```python
    def place(cart):
        order = Order.objects.create(buyer=cart.buyer)
        Payment.objects.create(order=order, amount=cart.total)
    ```
    Instead:
    ```python
    @transaction.atomic
    def place(cart):
        order = Order.objects.create(buyer=cart.buyer)
        Payment.objects.create(order=order, amount=cart.total)
    ```
    """
    if "migration" in unit.path or "seed" in unit.path:
        return
    by_function = defaultdict(list)
    for access in sorted([*unit.once(accesses), *_saves(unit)], key=lambda one: one.call.start):
        if access.verb != "select" and not _BOOKKEEPING.search(access.table):
            by_function[unit.function_around(access.call)].append(access.call)
    for function, writes in by_function.items():
        if not function or len(writes) < 2 or any(map(_HANDED_A_CONNECTION.fullmatch, function.parameter_names)):
            continue
        pairs = (pair for pair in pairwise(writes) if _both_run(*pair) and _commit_apart(unit, function.node, *pair))
        if (pair := next(pairs, None)) and not may_be_in_transaction(pair[0]):
            first, second = pair
            yield Hit(
                second,
                f"If {quote(second.text)} fails, may the write at line {first.line} stand alone?",
                "Put the writes that belong together in one transaction.",
            )


def _saves(unit: Unit) -> Iterator[Access]:
    """Models that save themselves, which only a file that also looks models up is taken to have."""
    for call in unit.nodes(Kind.CALL) if unit.once(accesses) else ():
        if called_name(call) == "save" and not call.get(Slot.ARGUMENT):
            yield Access(call, "update", call.text_of(Slot.CALLEE))


def _both_run(first: Node, second: Node) -> bool:
    for node in first.ancestors():
        if node.contains(second):
            in_handler = second.enclosing(Kind.HANDLER) is not first.enclosing(Kind.HANDLER)
            return (node.kind not in _CHOICES and not in_handler) or _is_in_header(node, first)
        if node.kind is Kind.BLOCK and node.children[-1].kind in EXITS:
            return False
    return False


def _is_in_header(choice: Node, call: Node) -> bool:
    return any(part.contains(call) for part in choice.children if part.slot in (Slot.SETUP, Slot.CONDITION))


def _commit_apart(unit: Unit, function: Node, first: Node, second: Node) -> bool:
    commits = [call for call in function.find(Kind.CALL) if called_name(call).lower() == "commit"]
    if commits or (unit.language.group == "python" and called_name(first).startswith("execute")):
        is_awaited = first.parent is not None and first.parent.kind is Kind.AWAIT
        return any(first.index < commit.index < second.index for commit in commits) if commits else is_awaited
    # A statement that is prepared and kept runs elsewhere.
    return not any(called_name(call).lower() == "prepare" for call in (first, second))
