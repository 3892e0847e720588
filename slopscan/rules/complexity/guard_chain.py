from collections.abc import Iterator

from msgspec import Struct

from slopscan.findings import Level
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import EXITS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote, same_code
from slopscan.syntax.unit import Unit

_OPERATORS = dict.fromkeys(["javascript", "csharp", "kotlin", "swift", "dart", "powershell"], "?.")
_OPERATORS |= {"ruby": "&.", "php": "?->"}
_TRUTHY = frozenset({"javascript", "ruby", "php", "powershell"})
"""Where `!value` tests for absence, and not only for false."""
_MIN_GUARDS = 3
_LOOKAHEAD = 2000


class _Guard(Struct, frozen=True):
    node: Node
    subject: Node
    exit: Node
    alias: str
    """The name that it gives to the subject, if any."""


@rule(Unit, item=16, level=Level.WARNING, languages=" ".join(_OPERATORS))
def guard_chain(unit: Unit) -> Iterator[Hit]:
    """Guards in a row each test one step deeper into the same value, and all leave in the same way.

    ## Why it matters
    One optional chain says the same in a line. Three guards are a warning, and two are a hint.

    ## Not reported
    Guards with different outcomes, steps whose value is named and used later, and languages without
    optional chaining.

    ## Example
    ```javascript
    function city(user) {
      if (!user) return null;
      if (!user.address) return null;
      if (!user.address.city) return null;
      return user.address.city;
    }
    ```
    Instead:
    ```javascript
    function city(user) {
      return user?.address?.city || null;
    }
    ```
    """
    language = unit.language.group
    taken: set[Node] = set()
    for node in unit.nodes(Kind.IF):
        chain = list(_chain(node, language)) if node not in taken else []
        if len(chain) < 2 or _needs_a_step(chain):
            continue
        taken.update(guard.node for guard in chain)
        ends = f"from {quote(chain[0].subject.text)} to {quote(chain[-1].subject.text)}"
        message = f"{len(chain)} guards step {ends}, each with {quote(chain[0].exit.text)}."
        remedy = f"Test the whole path once, with `{_OPERATORS[language]}` between its steps."
        if len(chain) >= _MIN_GUARDS:
            yield Hit(node, message, remedy)
        elif not chain[-1].alias:
            yield Hit(node, f"{message} Would one do?", remedy, Level.HINT)


def _chain(first: Node, language: str) -> Iterator[_Guard]:
    guard = _guard(first, language)
    while guard:
        yield guard
        following = guard.node.get(Slot.ELSE) or guard.node.next
        deeper = _step(following, language) if following else None
        guard = deeper if deeper and same_code(deeper.exit, guard.exit) and _extends(deeper.subject, guard) else None


def _step(node: Node, language: str) -> _Guard | None:
    """A guard, or a declaration and the guard of the name that it declares."""
    if node.kind is not Kind.ASSIGN:
        return _guard(node, language)
    guard, value = _guard(node.next, language) if node.next else None, node.get(Slot.VALUE)
    if guard and value and guard.subject.text == node.text_of(Slot.TARGET):
        return _Guard(guard.node, value, guard.exit, guard.subject.text)
    return None


def _guard(node: Node, language: str) -> _Guard | None:
    body, condition = node.statements(), node.get(Slot.CONDITION)
    if node.kind is not Kind.IF or not condition or len(body) != 1 or body[0].kind not in EXITS:
        return None
    subject = _absent(condition, language)
    if subject and subject.kind is Kind.ASSIGN and (value := subject.get(Slot.VALUE)):
        return _Guard(node, value, body[0], subject.text_of(Slot.TARGET))
    return _Guard(node, subject, body[0], "") if subject else None


def _absent(test: Node, language: str) -> Node | None:
    """The value whose absence makes the test true."""
    if test.kind is Kind.CALL:
        name = called_name(test)
        if name in ("nil?", "blank?"):
            return test.children[0].get(Slot.OBJECT)
        return test.get(Slot.ARGUMENT) if name in ("is_null", "empty", "isNil") else None
    if test.kind is Kind.BINARY and test.operator == "||":
        left, right = (_compared_with_null(test.get(side), "==") for side in (Slot.LEFT, Slot.RIGHT))
        return left if left and right and same_code(left, right) else None
    value = test.get(Slot.VALUE)
    if test.kind is not Kind.UNARY or test.operator != "!" or not value:
        return _compared_with_null(test, "==")
    if called_name(value) == "isset":
        return value.get(Slot.ARGUMENT)
    if value.kind is Kind.BINARY:
        return _compared_with_null(value, "!=")
    return value if language in _TRUTHY or Trait.DECLARATION in value.words else None


def _compared_with_null(test: Node | None, operator: str) -> Node | None:
    if not test or test.kind is not Kind.BINARY or test.operator != operator:
        return None
    others = [side for side in test.children if side.kind is not Kind.NULL]
    return others[0] if len(others) == 1 else None


def _extends(subject: Node, earlier: _Guard) -> bool:
    """Whether the subject is a member or an element of the earlier one. A call with arguments may do anything."""
    if subject.kind is Kind.CALL and not subject.get(Slot.ARGUMENT):
        subject = subject.get(Slot.CALLEE) or subject
    owner = subject.get(Slot.OBJECT)
    return owner is not None and (owner.text == earlier.alias or same_code(owner, earlier.subject))


def _needs_a_step(chain: list[_Guard]) -> bool:
    aliases, last = {guard.alias for guard in chain[:-1]} - {""}, chain[-1].node
    if not aliases or not last.parent:
        return False
    later = last.source.nodes[last.stop : min(last.parent.stop, last.stop + _LOOKAHEAD)]
    return any(node.kind is Kind.NAME and node.text in aliases for node in later)
