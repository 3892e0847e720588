"""The marks that keep a test from running, or from counting when it fails."""

from collections.abc import Iterator

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.syntax.definitions import Definition, Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee
from slopscan.syntax.unit import Unit

_DECORATOR = regex(
    r"\W*(\w+\.)*(?i:skip\w*|xfail|expectedFailure|disabled\w*|ignored?|explicit)\b|.*\b(Skip\s*=|enabled\s*=\s*false)"
    r"|@tag :?(skip|pending)|.*\.disabled\(|#\[cfg\(any\(\)\)\]"
)
_CALL = regex(
    r"(pytest|self|\$?this|t|tb|test|ctx|context|Assert|Assume|Assumptions)\."
    r"([Ss]kip(f|Now|Test)?|xfail|fixme|markTest(Skipped|Incomplete)|Ignore|Inconclusive)"
    r"|skip|pending|Skip|GTEST_SKIP|SKIP|XCTSkip|XCTExpectFailure|TEST_IGNORE\w*|startSkipping|markTestSkipped"
)
_ASSUMES_NOTHING = regex(r"(\w+\.)?assume(True\(false|False\(true)")
_HEADER = regex(r"x(it|test|describe|context|specify)\b|ignore\(|[\w.]+\.(skip\w*|todo|fixme|failing|fails)\b")
_OPTION = regex(r"(?i)(skip|todo|pending)(?!\W+false)(:|$)|:(skip|pending)$|-Skip\b|\{\s*skip:(?!\s*false)")
_CONDITIONAL = regex(
    r"(?i)\W*(\w+\.)*(skip_?(if|unless|on)\w*|disabled(on|if|for|in)\w*|xfail\((?!reason|strict|raises|\)))"
)
_ALWAYS = regex(r"\(\s*[Tt]rue\b|\bCI\b")


class Skip(Struct, frozen=True):
    node: Node
    is_conditional: bool

    @property
    def text(self) -> str:
        return self.node.text.partition("\n")[0]


def skip_marks(unit: Unit, test: Function) -> list[Skip]:
    """Those of the test, of the classes and suites around it, and of its file."""
    marks = [*_in_body(test), *unit.once(_of_file)]
    around: Definition | None = test
    while around:
        marks += (Skip(node, _is_conditional(node.text)) for node in _on_definition(around))
        around = around.parent
    return marks


def _is_conditional(text: str) -> bool:
    return bool(_CONDITIONAL.match(text)) and not _ALWAYS.search(text.partition("\n")[0])


def _on_definition(definition: Definition) -> Iterator[Node]:
    node = definition.node
    yield from (decorator for decorator in node.all(Slot.DECORATOR) if _DECORATOR.match(decorator.text))
    if "DISABLED_" in definition.name:
        yield node
    if node.slot is Slot.ARGUMENT and (call := node.parent):
        yield from (decorator for decorator in call.all(Slot.DECORATOR) if _DECORATOR.match(decorator.text))
        options = (one for one in call.all(Slot.ARGUMENT)[1:] if one is not node)
        is_chained = call.slot is Slot.OBJECT and call.parent and call.parent.text_of(Slot.NAME) in ("skip", "todo")
        if _HEADER.match(call.text_of(Slot.CALLEE) + "(") or is_chained or any(_OPTION.match(o.text) for o in options):
            yield call


def _in_body(test: Function) -> Iterator[Skip]:
    body = test.node.get(Slot.BODY)
    for node in test.own_nodes:
        if node.kind is Kind.RETURN:
            if node.parent is body and node.next and not node.children:
                yield Skip(node, False)
        elif _is_skip_call(node):
            branch = node.enclosing(Kind.IF, Kind.HANDLER, Kind.CASE, Kind.FUNCTION)
            first = node.get(Slot.ARGUMENT)
            is_guarded = branch is not test.node and not (branch and _ALWAYS.search(branch.text_of(Slot.CONDITION)))
            takes_condition = callee(node).startswith("test.") and first and first.kind is not Kind.BOOLEAN
            yield Skip(node, is_guarded or bool(takes_condition))


def _is_skip_call(node: Node) -> bool:
    if node.kind is Kind.CALL:
        name = callee(node)
        return bool(_CALL.fullmatch(name) and (node.is_statement or "." in name or name[0].isupper())) or bool(
            "assume" in name and _ASSUMES_NOTHING.match(node.text)
        )
    return node.kind is Kind.NAME and node.is_statement and node.text in ("skip", "pending")


def _of_file(unit: Unit) -> list[Skip]:
    marks = []
    for statement in unit.root.children:
        if statement.kind is Kind.ASSIGN and statement.text_of(Slot.TARGET) == "pytestmark":
            if _DECORATOR.match(value := statement.text_of(Slot.VALUE)):
                marks.append(Skip(statement, _is_conditional(value)))
        elif callee(statement) == "pytest.skip":
            marks.append(Skip(statement, False))
    return marks + [Skip(one.node, False) for one in unit.comments[:3] if one.text.startswith("go:build ignore")]
