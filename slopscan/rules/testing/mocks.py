"""The mocks that a test sets up, in the spellings of the usual libraries."""

import re

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee

_OWNER = r"(?P<owner>[$@\w.]+)"
_STUBS = [
    regex(pattern)
    for pattern in (
        r"(?P<owner>[\w.]+)\.(return_value|side_effect) ?=",
        r"(?P<owner>[\w.]+) ?= ?[\w.]*Mock\(return_value",
        r"patch\([\"'][\w.]*?(?P<owner>\w+\.\w+)[\"']",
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
_GIVES_RESULT = re.compile(
    rb"[Rr]eturn(_|ing\(|s\b|V|\()|[Rr]esolve|mockImpl|\.fn\([(a]|patch\(|side_effect|thenAnswer"
)
_CREATES = regex(
    r"((mock\.|mocker\.)?(Magic|Async)?Mock|(jest|vi)\.fn|sinon\.(stub|spy)|(Mockito\.)?mock|(instance_)?double)"
    r"\((?!.*\b(wraps|side_effect|CALLS_REAL_METHODS)\b)(?![a-z]\w*\))"
    r"|mockk<|\{(\s*\w+: (jest|vi)\.fn\(\)[^,\n]*,?)+\s*\}"
)


class Mocks(Struct):
    objects: set[str] = set()
    """The variables that hold one."""
    functions: set[str] = set()
    """Those that are given a result."""
    arranging: list[Node] = []
    """The code that sets them up."""

    def receives(self, call: Node) -> bool:
        name = callee(call).replace(".Object.", ".")
        return name in self.functions or name.partition(".")[0] in self.objects


def mocks_of(test: Function) -> Mocks:
    mocks = Mocks()
    parts = [*test.node.all(Slot.DECORATOR)]
    for statement in test.statements:
        parts += [*statement.all(Slot.VALUE), *statement.statements()] if statement.kind is Kind.WITH else [statement]
    for part in parts:
        if part.kind is Kind.ASSIGN and _CREATES.match(part.text_of(Slot.VALUE)):
            mocks.objects.add(part.text_of(Slot.TARGET))
            mocks.arranging.append(part)
        elif stubbed := _stubbed(part):
            mocks.functions |= stubbed
            mocks.arranging.append(part)
    return mocks


def _stubbed(part: Node) -> set[str]:
    if not _GIVES_RESULT.search(part.source.data, part.start, part.end):
        return set()
    text = " ".join(part.text[:300].replace("->", ".").split()).replace(" .", ".").replace("( ", "(")
    matches = (match.groupdict() for pattern in _STUBS if (match := pattern.search(text)))
    return {".".join(filter(None, (match["owner"], match.get("method")))) for match in matches}
