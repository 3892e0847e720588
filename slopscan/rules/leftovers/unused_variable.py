import re
from collections import defaultdict
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.project.imports.javascript import is_plain_script
from slopscan.rules.leftovers.unread_locals import UnreadLocal, unread_locals
from slopscan.rules.rule import Hit, rule
from slopscan.rules.timing import is_timed
from slopscan.source.roles import Role
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, name_words, quote, same_code, unwrapped
from slopscan.syntax.unit import Unit

_EFFECTS = (Kind.CALL, Kind.AWAIT, Kind.YIELD, Kind.ASSIGN)
_DISCARDED = frozenset({"unused", "dummy", "ignore", "ignored", "discard", "junk"})
_HELD = frozenset("alive guard hold holder keep keepalive lock ref timer".split())
_HOLDS_SOMETHING = regex(r"Q[A-Z]\w+|\w*(Temporary\w+|Timer|Lock|Animation)|create_task|ensure_future")
_WATCHES_LIFETIME = regex(
    r"(?i)weak_?(ref|map|set|key|value)|\bgc\b|ref_?count|garbage|finaliz(er|ation)|__del__|memory_?usage|tracemalloc"
)
_READS_SCOPE = regex(
    r"\b((?<!['\"] in )locals\b|vars\(\)|currentframe|_getframe|f_locals|(?<!\.)(eval|exec)\(|\.(eval|evaluate)\(['\"])"
    r"|\n\s*#if\b"
)
_BENCHMARK = regex(r"(?<![a-z])bench|Bench")
_READS_FIELD = regex(
    r"unpack(_from)?|from_bytes|read|get(Uint|Int|Float)\d+"
    r"|(?i:read_?(u?int|[uif]|float|double|byte|short|long)\d*(_?[bl]e)?)"
)
_EXPECTS_ERROR = regex(r"(?i)raises|warns")
_TYPE_TEST = regex(r"@ts-expect-error|\$Expect(Type|Error)|\b(expectType(Of)?|assert_type|reveal_type)\b")
_TYPE_TEST_PATH = regex(r"(?i)type[-_]?(test|check)|test-d\b|\btyping/")
_EXCUSE = regex(
    r"(?i)noqa(?!:)|F841|unused|not used|eslint-disable(-\w+)*\s*$|@ts-|\balive\b|\b(keep|hold)\w* (a |the )?ref"
)
_FILE_EXCUSE = regex(
    r"(flake8|ruff): ?noqa(?!:)|(flake8|ruff): ?noqa:.*F841|(eslint-disable |# pylint: ?disable).*unused-var"
    r"|warning disable.*(219|168|IDE0059)|@flow\b"
)


@rule(Unit, item=40, level=Level.WARNING, languages="python javascript java csharp kotlin")
def unused_variable(unit: Unit) -> Iterator[Hit]:
    """A function gives a local variable a value and never reads it.

    ## Why it matters
    Either the work is wasted, or the step that was meant to use the value, such as a check, was never written.

    ## Not reported
    Names that start with `_`; unpacked tuples, fields in a run of reads, names beside a rest element, and the
    variables of loops, handlers and `with`;
    objects held to keep them alive; names that `locals()`, `eval` or a template may read; statements
    that are there to raise or to be timed; type tests, examples, functions under `if __name__ == "__main__"` and
    files that do not parse. A spare name picked from a call's result is a hint, unless it is the error. In a test,
    so is any spare name, unread result or running total.

    ## Example
    ```python
    def total(order):
        discount = order.discount
        return sum(order.amounts)
    ```
    Instead:
    ```python
    def total(order):
        return sum(order.amounts) - order.discount
    ```
    """
    is_page = unit.language.group == "javascript" and not is_plain_script(unit.path)
    if is_page or unit.role is Role.EXAMPLE or unit.nodes(Kind.ERROR):
        return
    by_statement: dict[Node, list[UnreadLocal]] = defaultdict(list)
    for local in unread_locals(unit):
        if _is_leftover(unit, local):
            by_statement[local.statement].append(local)
    for found in by_statement.values():
        name = found[0].name
        names = ", ".join(f"`{local.name.text}`" for local in found)
        message = f"{names} {'is' if len(found) == 1 else 'are'} assigned but never read."
        doubt = _doubt(unit, found)
        yield Hit(name, message + doubt, _remedy(found), Level.HINT if doubt else None, key=name.text)


def _doubt(unit: Unit, found: list[UnreadLocal]) -> str:
    local = found[0]
    if unit.is_test_code(local.statement):
        is_gathered = any(write.operator == "+=" for write in local.writes)
        return " Should the test check it?" if _effect(local) or is_gathered or _is_spare(found) else ""
    drops_error = any(one.name.text in ("err", "error") or one.name.text.endswith("Error") for one in found)
    return " Does that part of the result matter?" if _effect(local) and _is_spare(found) and not drops_error else ""


def _is_spare(found: list[UnreadLocal]) -> bool:
    """They come from a pattern whose other names are read."""
    target = found[0].statement.get(Slot.TARGET)
    return bool(target and target.kind is Kind.MAP and len(target.children) > len(found))


def _effect(local: UnreadLocal) -> Node | None:
    """The first part of its values that may do more than compute."""
    values = (value for value in local.values if value.kind not in DEFINITIONS)
    parts = (part for value in values for part in (value, *value.walk_until(DEFINITIONS)))
    return next((part for part in parts if part.kind in _EFFECTS), None)


def _remedy(found: list[UnreadLocal]) -> str:
    local = found[0]
    if _is_spare(found):
        return "Use or check the value if that was meant. Otherwise remove it from the pattern, and keep the rest."
    what = "the assignment" if len(local.writes) == 1 else f"all {len(local.writes)} statements that set it"
    if effect := _effect(local):
        return (
            f"Use or check the value if that was meant. Otherwise delete {what}, "
            f"but keep {quote(effect.text)} as a statement if it has an effect."
        )
    return f"Use the value if that was meant. Otherwise delete {what}: no call needs to stay."


def _is_leftover(unit: Unit, local: UnreadLocal) -> bool:
    name = local.name.text
    if not local.values or name.startswith("_") or _DISCARDED.intersection(name_words(name)):
        return False
    # Those belong to `unused-import`.
    if any(callee(call) in ("require", "import") for value in local.values for call in value.find(Kind.CALL)):
        return False
    return not (
        _may_be_read(local)
        or _is_held(local)
        or _is_run_for_itself(unit, local)
        or _is_unpacked_by_steps(local.statement)
        or _is_type_test(unit, local.statement)
        or _is_excused(unit, local)
        or _is_demonstration(local.function)
    )


def _is_demonstration(function: Node) -> bool:
    """Defined only when its module is run as a script."""
    return any(outer.kind is Kind.IF and "__main__" in outer.text_of(Slot.CONDITION) for outer in function.ancestors())


def _may_be_read(local: UnreadLocal) -> bool:
    """From outside the function, in another build, or in a way that does not show as a name."""
    scope, name = local.scope, local.name.text
    if _READS_SCOPE.search(local.function.text):
        return True
    in_template = re.compile(rf"([{{@$]\s*|%\(|\b(?i:from|join)\s+){re.escape(name)}\b")
    if re.search(rf"""["']{re.escape(name)}["'] in locals""", local.function.text):
        return True
    for node in scope.walk():
        if node.kind is Kind.STRING and in_template.search(node.text):
            return True
        if node.kind is Kind.TYPE and node.text.partition(".")[0] == name:
            return True
        if node.words in (("global",), ("nonlocal",)) and any(part.text == name for part in node.children):
            return True
    return False


def _is_held(local: UnreadLocal) -> bool:
    """The variable is there to keep its object alive, or to release it at a chosen point."""
    if "using" in local.statement.words or _HELD.intersection(name_words(local.name.text)[-1:]):
        return True
    values = [unwrapped(value) for value in local.values]
    is_released = values[-1].kind is Kind.NULL and any(value.kind is Kind.CALL for value in values)
    is_resource = any(_HOLDS_SOMETHING.fullmatch(called_name(value)) for value in values)
    return is_released or is_resource or bool(_WATCHES_LIFETIME.search(local.function.text))


def _is_run_for_itself(unit: Unit, local: UnreadLocal) -> bool:
    """To be timed, or to see whether it raises."""
    if _BENCHMARK.search(f"{unit.path} {unit.definitions[local.function].qualified_name}"):
        return True
    statement = local.statement
    if is_timed(statement):
        return True
    block = statement.parent or statement
    outer = block.parent or block
    is_tried = outer.kind is Kind.TRY and block.slot is Slot.BODY
    if not unit.is_test_code(statement):
        return is_tried and len(block.children) == 1
    is_expected = outer.kind is Kind.WITH and bool(_EXPECTS_ERROR.search(outer.text_of(Slot.VALUE)))
    return is_tried or is_expected or statement.next is None


def _is_unpacked_by_steps(statement: Node) -> bool:
    """Like a tuple: neighbouring statements repeat one call, such as `pop()`, or read the fields of one record."""
    value = statement.get(Slot.VALUE)
    if not value or not statement.parent:
        return False
    neighbours = (one for one in statement.parent.children if one.next is statement or one is statement.next)
    others = (other for one in neighbours if one.kind is Kind.ASSIGN for other in one.all(Slot.VALUE))
    is_call, reader = unwrapped(value).kind is Kind.CALL, _field_reader(value)
    return any((is_call and same_code(value, other)) or (reader and reader == _field_reader(other)) for other in others)


def _field_reader(value: Node) -> str:
    """`stream` in `stream.readInt()`, and `struct` in `struct.unpack(layout, data)[0]`."""
    call = unwrapped(value.get(Slot.OBJECT) or value if value.kind is Kind.INDEX else value)
    return callee(call).rpartition(".")[0] if _READS_FIELD.fullmatch(called_name(call)) else ""


def _is_type_test(unit: Unit, statement: Node) -> bool:
    if _TYPE_TEST_PATH.search(unit.path):
        return True
    is_annotated = unit.language.group in ("python", "javascript") and statement.get(Slot.TYPE) is not None
    return unit.is_test_code(statement) and (is_annotated or bool(_TYPE_TEST.search(unit.source.text)))


def _is_excused(unit: Unit, local: UnreadLocal) -> bool:
    nearby = (one for write in local.writes for one in unit.comments_between(write.line - 1, write.end_line))
    texts = [one.text for one in nearby if not one.documents]
    texts += [one.text for node in local.name.ancestors() for one in node.all(Slot.DECORATOR)]
    return any(map(_EXCUSE.search, texts)) or unit.once(_is_file_excused)


def _is_file_excused(unit: Unit) -> bool:
    return bool(_FILE_EXCUSE.search(unit.source.text))
