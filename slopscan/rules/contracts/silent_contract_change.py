import re
from collections.abc import Iterator

from msgspec import Struct

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.change import Change
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, dotted, locate
from slopscan.syntax.unit import Unit
from slopscan.wording import listed

_EMPTY = regex(r"None|null|nil|undefined|[fF]alse|-1|\[\]|\{\}|\"\"|''|Ok\(None\)|Optional\.empty\(\)|.*orElse\(null\)")
_RETURNED_ERROR = regex(r"Err\(([\w:]+).*|(?:\w+\.)?(Err[A-Z]\w*)|(?:errors\.New|fmt\.Errorf)\(.*", re.DOTALL)
_SHAPES = {Kind.MAP: "a mapping", Kind.STRING: "a string", Kind.NUMBER: "a number", Kind.BOOLEAN: "a boolean"}


class Outcomes(Struct):
    """What a function's own statements raise and return."""

    errors: set[str] = set()
    empties: set[str] = set()
    shapes: set[str] = set()
    keys: set[str] = set()


@rule(Change, item=13, level=Level.HINT, languages=MAIN_LANGUAGES)
def silent_contract_change(change: Change) -> Iterator[Hit]:
    """What a public function raises or returns has changed, while its name, signature and documentation have not.

    ## Why it matters
    Callers still compile, and still catch the old error or read the old shape.

    ## Not reported
    Private functions and tests; a changed result type or doc comment, which announces the change; an added check
    that takes nothing away; a raise that merely moved to a helper; keys that are added to a result.

    ## Example
    ```python
    # before: users.py
    def find(name):
        if name not in users:
            raise KeyError(name)
        return users[name]
    # after: users.py
    def find(name):
        if name not in users:
            return None
        return users[name]
    ```
    Instead:
    ```python
    # before: users.py
    def find(name):
        if name not in users:
            raise KeyError(name)
        return users[name]
    # after: users.py
    def find(name):
        return users[name]
    ```
    """
    old_units = {file.before.path: file.before.unit for file in change.files if file.before}
    for unit in (file.after.unit for file in change.files if file.after and file.after.unit):
        for new in unit.functions if unit.language.group in MAIN_LANGUAGES.split() else ():
            old = change.predecessor(new) if _is_public(unit, new) else None
            old_unit = old_units.get(old.node.source.path) if old else None
            if not isinstance(old, Function) or not old_unit or old.node.text == new.node.text:
                continue
            if _promise(old_unit, old) == _promise(unit, new) and (what := _difference(_outcomes(old), _outcomes(new))):
                yield Hit(
                    locate(new.node),
                    f"Do the callers of `{new.name}` know that it {what}? Its name and documentation are unchanged.",
                    "Keep the old behaviour, or update every caller and state the new one in its documentation.",
                    key=what,
                )


def _is_public(unit: Unit, function: Function) -> bool:
    is_hidden = function.has(Trait.PRIVATE) or isinstance(function.parent, Function)
    return bool(function.name) and not is_hidden and not unit.is_test_code(function.node)


def _promise(unit: Unit, function: Function) -> list[str]:
    doc = unit.doc(function)
    declared = [child.text for child in function.node.children if child.slot in (Slot.TYPE, None)]
    return [function.name, *declared, *(doc.text.split() if doc else ())]


def _outcomes(function: Function) -> Outcomes:
    found = Outcomes()
    for node in function.own_nodes:
        values = node.all(Slot.VALUE) if node.kind in (Kind.RAISE, Kind.RETURN) else []
        if not values:
            continue
        last = values[-1]
        if node.kind is Kind.RAISE:
            name = called_name(values[0]) or dotted(values[0])
            found.errors |= {name} if name[:1].isupper() else set()
        elif error := _RETURNED_ERROR.fullmatch(last.text):
            found.errors.add(error[1] or error[2] or "error")
        elif all(_EMPTY.fullmatch(value.text) for value in values):
            found.empties.add(", ".join(value.text for value in values))
        else:
            found.shapes.add(_shape(last) if len(values) == 1 else "")
            is_closed = last.kind is Kind.MAP and not last.get(Slot.TYPE)
            found.keys |= {(part.get(Slot.KEY) or part).unquoted for part in last.children if is_closed}
    return found


def _shape(value: Node) -> str:
    """Empty where the expression does not show it."""
    if value.kind in (Kind.LIST, Kind.COMPREHENSION) and value.text.startswith("["):
        return "a list"
    if any(child.kind is Kind.SPREAD for child in value.children):
        return ""
    return f"{len(value.children)} values" if value.kind is Kind.LIST else _SHAPES.get(value.kind, "")


def _difference(old: Outcomes, new: Outcomes) -> str:
    lost_errors, new_errors = _quoted(old.errors - new.errors), _quoted(new.errors - old.errors)
    lost_empties, new_empties = _quoted(old.empties - new.empties), _quoted(new.empties - old.empties)
    before = f"failing with {lost_errors}" if lost_errors else f"returning {lost_empties}" if lost_empties else ""
    after = f"fails with {new_errors}" if new_errors else f"returns {new_empties}" if new_empties else ""
    if before and after:
        return f"now {after} instead of {before}"
    if not old.shapes or not new.shapes or "" in old.shapes | new.shapes:
        return ""
    if old.shapes.isdisjoint(new.shapes):
        return f"now returns {listed(sorted(new.shapes))} instead of {listed(sorted(old.shapes))}"
    return f"no longer returns {_quoted(old.keys - new.keys)}" if old.keys - new.keys else ""


def _quoted(names: set[str]) -> str:
    return listed(f"`{name}`" for name in sorted(names))
