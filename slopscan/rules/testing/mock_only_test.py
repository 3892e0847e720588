import re
from collections.abc import Iterator, Sequence

from slopscan.findings import Level
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.rules.testing.assertions import Assertion, assertions_in, readable
from slopscan.rules.testing.values import single_values
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote, unwrapped
from slopscan.syntax.unit import Unit

_OWNER = r"(?P<owner>[$@\w.]+)"
_STUBS = [
    re.compile(pattern)
    for pattern in (
        r"(?P<owner>[\w.]+)\.(return_value|side_effect) ?=",
        r"(?P<owner>[\w.]+) ?= ?[\w.]*Mock\(return_value",
        r"patch\([\"'][\w.]*?(?P<owner>\w+)[\"'], ?return_value",
        rf"(patch\.object|spyOn|stub)\({_OWNER}, ?[\"'](?P<method>\w+)[\"']"
        r"(, ?return_value|\) ?\.(mock|returns|resolves|and))",
        r"(?P<owner>[\w.]+)( as [\w.]+)?\)? ?"
        r"\.(mock(Return|Resolved)Value|mockImplementation|returns\(|resolves\(|and\.return)",
        r"(?P<owner>\w+) ?= ?(jest|vi|sinon)\.(fn|stub)\((\) ?\.(mock|returns|resolves)|(async )?\()",
        r"(?P<owner>\w+) ?= ?\{ ?(?P<method>\w+): (jest|vi)\.fn\(",
        r"\b(when|whenever|given|every|coEvery|CallTo) ?[({] ?(\(\) => )?(?P<owner>[\w.]+)\(",
        rf"\.when\({_OWNER}\)\.(?P<method>\w+)",
        rf"{_OWNER}\.(On\(\"|EXPECT\(\)\.|expect_|Setup\(\w+ => \w+\.|stubs\(:)(?P<method>\w+)",
        r"(?P<owner>[\w.]+)\([^()]*\)\.Returns\(",
        rf"allow\({_OWNER}\)\.to receive\(:(?P<method>\w+)",
        rf"{_OWNER}(\.expects\(.*?\))?\.(method|shouldReceive)\([\"'](?P<method>\w+)",
        rf"(EXPECT|ON)_CALL\({_OWNER}, ?(?P<method>\w+)",
    )
]
"""Each names the function that is given a result, as `owner` or as `owner.method`."""
_MENTIONS = re.compile(r"[Mm]ock|[Ss]tub|spyOn|\.fn\(|Substitute|allow\(|patch|Fake")
_GIVES_RESULT = re.compile(rb"[Rr]eturn(_|ing\(|s\b|V|\()|[Rr]esolve|mockImpl|\.fn\([(a]|side_effect|thenAnswer")
_SCAFFOLDING = re.compile(
    r"(?i:.*(mock|stub|spy|patch|double|verify|received).*)|(.*\.)?(fn|new|len|any\w*|eq|[A-Z]\w*(?<=Controller))"
    r"|.*\.(Finish|unwrap|to_string|size|of|Background|AssertExpectations)"
)
_VERIFIES = re.compile(r"(?i)call|awaited|call_count|received|Expectations")


@rule(Unit, item=7, level=Level.WARNING, languages=f"{MAIN_LANGUAGES} csharp cpp kotlin scala ruby php dart")
def mock_only_test(unit: Unit) -> Iterator[Hit]:
    """A test calls a mock itself and asserts what it told that mock to return.

    ## Why it matters
    None of the project's code runs, so the test shows only that the mocking library works.

    ## Not reported
    Tests in which any other code runs, even if it only hands on the mock's result.

    ## Example
    ```python
    # file: test_prices.py
    def test_price():
        catalogue = Mock()
        catalogue.price.return_value = 5
        assert catalogue.price("tea") == 5
    ```
    Instead:
    ```python
    # file: test_prices.py
    def test_total():
        catalogue = Mock()
        catalogue.price.return_value = 5
        assert total(catalogue, ["tea", "tea"]) == 10
    ```
    """
    if not unit.tests or not _MENTIONS.search(unit.source.text):
        return
    unit = unit.once(readable)
    for test in unit.tests:
        checks = assertions_in(unit, test.node)
        if checks and (call := _only_mock_call(test, checks)):
            yield Hit(
                test.node,
                f"{test.title} asserts only on {quote(call.text)}, whose result the test itself set.",
                "Give the mock to the real code and assert on what that code returns or does.",
            )


def _only_mock_call(test: Function, checks: Sequence[Assertion]) -> Node | None:
    stubbed, arranging = _stubs(test)
    if not stubbed:
        return None
    calls = [call for call in test.node.find(Kind.CALL) if not any(part.contains(call) for part in arranging)]
    direct = [call for call in calls if _is_stubbed(call, stubbed)]
    if not direct or not all(call in direct or _is_scaffolding(call, checks) for call in calls):
        return None
    values = single_values(test.node)
    results = [check for check in checks if not _VERIFIES.search(check.name)]
    is_circular = all(any(_comes_from(one, values, direct) for one in check.operands) for check in results)
    return direct[0] if is_circular else None


def _stubs(test: Function) -> tuple[set[str], list[Node]]:
    """The functions that are given a result, and the code that does so."""
    stubbed, arranging = set(), []
    parts = [*test.node.all(Slot.DECORATOR)]
    for statement in test.statements:
        parts += [*statement.all(Slot.VALUE), *statement.statements()] if statement.kind is Kind.WITH else [statement]
    for part in (part for part in parts if _GIVES_RESULT.search(part.source.data, part.start, part.end)):
        text = " ".join(part.text[:300].replace("->", ".").split()).replace(" .", ".").replace("( ", "(")
        matches = [match.groupdict() for pattern in _STUBS if (match := pattern.search(text))]
        if matches:
            stubbed |= {".".join(filter(None, (match["owner"], match.get("method")))) for match in matches}
            arranging.append(part)
    return stubbed, arranging


def _is_stubbed(call: Node, stubbed: set[str]) -> bool:
    name = callee(call).replace(".Object.", ".")
    return name in stubbed or (called_name(call) in stubbed and name.count(".") == 1)


def _is_scaffolding(call: Node, checks: Sequence[Assertion]) -> bool:
    if _SCAFFOLDING.fullmatch(callee(call)) or call.text.startswith(("verify(", "t.")):
        return True
    for check in checks:
        if check.node.contains(call):
            is_operand = any(operand.contains(call) for operand in check.arguments)
            return not is_operand or "new" in call.words
    is_built = "new" in call.words or (callee(call)[:1].isupper() and "." not in callee(call))
    return is_built and not call.find(Kind.NAME)[1:]


def _comes_from(operand: Node, values: dict[str, Node], direct: Sequence[Node]) -> bool:
    """Whether an operand is, or is read from, the result of one of these calls."""
    names = [values.get(name.text) for name in operand.find(Kind.NAME)]
    return any(unwrapped(source).contains(call) for source in (operand, *filter(None, names)) for call in direct)
