"""The catches that take every kind of error."""

from slopscan.patterns import regex
from slopscan.rules.errors.catches import Catch, Form, callbacks, clauses, failure_arms, idle_callbacks, nil_checks
from slopscan.rules.errors.wrappers import wrapped_attempts
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.unit import Unit

_ROOT_ERROR = regex(
    r"(\\|::|(java\.lang|kotlin|System|std)(\.|::))?((Base|Runtime|NS)?[Ee]xception|Throwable|StandardError)"
)
_ROOT_ERRORS_IN = {"swift": ("Error",), "dart": ("Object", "dynamic"), "objc": ("id",)}


def broad_catches(unit: Unit) -> list[Catch]:
    """For `unit.once`. Leaves out tests, and code that did not parse."""
    finders = (clauses, callbacks, idle_callbacks, nil_checks, failure_arms, wrapped_attempts)
    found = (catch for find in finders for catch in find(unit))
    broad = (catch for catch in found if catch.form is not Form.CLAUSE or _takes_everything(unit, catch))
    return [catch for catch in broad if not unit.is_test_code(catch.node) and not catch.whole.find(Kind.ERROR)]


def _takes_everything(unit: Unit, catch: Catch) -> bool:
    types = [caught.text for caught in catch.node.all(Slot.TYPE)]
    roots = _ROOT_ERRORS_IN.get(unit.language.group, ())
    is_filtered = catch.node.get(Slot.CONDITION) or catch.node.get(Slot.PATTERN)
    return not is_filtered and (not types or any(name in roots or _ROOT_ERROR.fullmatch(name) for name in types))
