"""Rewrites a function as an agent that reinvents it might: under other names, laid out anew, and edited."""

import random
import re
from collections.abc import Iterator

from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node

_Edit = tuple[int, int, str]


def statements_of(function: Function) -> list[Node]:
    return [node for node in function.own_nodes if node.is_statement]


def whole_line_statements(function: Function) -> list[Node]:
    """The calls and assignments that can be taken out, or put in, as whole lines."""
    return [
        node
        for node in statements_of(function)
        if node.kind in (Kind.CALL, Kind.ASSIGN)
        and node.parent
        and len(node.parent.children) > 1
        and not node.find(Kind.BLOCK)
        and re.fullmatch(r"\s*(var )?", node.source.before(node.start))
        and re.fullmatch(r";?\s*((#|//).*)?", _rest_of_line(node))
    ]


def disguise(function: Function, name: str, gained: str | None, rng: random.Random) -> str:
    """A file that holds the copy. Given a statement to gain, the copy also loses one of its own."""
    node = function.node
    edits = [*_renames(function, name), *_line_breaks(function, rng)]
    if gained is not None:
        choices = whole_line_statements(function)
        lost, (start, _) = _lines_of(rng.choice(choices)), _lines_of(follower := rng.choice(choices))
        margin = re.sub(r"\S.*", "", follower.source.before(follower.start))
        edits = [edit for edit in edits if not lost[0] <= edit[0] < lost[1]]
        edits += [(*lost, ""), (start, start, f"{margin}{gained}\n")]
    data = bytearray(node.source.data[: node.end])
    for start, end, text in sorted(edits, reverse=True):
        data[start:end] = text.encode()
    return _in_a_file(function, data[node.source.line_starts[node.line - 1] :].decode())


def _renames(function: Function, name: str) -> Iterator[_Edit]:
    names = {old: f"v{number}_new" for number, old in enumerate(sorted(function.local_names - {"_"}))}
    own_name = function.node.get(Slot.NAME)
    for node in function.node.walk():
        is_recursion = node.slot is Slot.CALLEE and node.text == function.name
        if node is own_name or is_recursion:
            yield node.start, node.end, name
        elif node.kind is Kind.NAME and node.text in names:
            is_shorthand = node.parent is not None and node.parent.kind is Kind.PAIR and node.parent.text == node.text
            yield node.start, node.end, f"{node.text}: " * is_shorthand + names[node.text]


def _line_breaks(function: Function, rng: random.Random) -> Iterator[_Edit]:
    """Moves about half of all arguments to a new line, behind a comment."""
    marker = "#" if function.language.group == "python" else "//"
    for call in function.node.find(Kind.CALL):
        for argument in call.all(Slot.ARGUMENT)[1:]:
            after_comma = argument.source.data[argument.start - 2 : argument.start] == b", "
            if after_comma and not argument.enclosing(Kind.STRING) and rng.random() < 0.5:
                yield argument.start - 1, argument.start, f"  {marker} next\n            "


def _in_a_file(function: Function, code: str) -> str:
    match function.language.group:
        case "go":
            return f"package planted\n\n{code}\n"
        case "python":
            return f"class Planted:\n{code}\n" if function.owner else f"{code}\n"
        case "rust" if function.owner:
            return f"impl {function.owner_name} {{\n{code}\n}}\n"
    return f"class Planted {{\n{code}\n}}\n" if function.owner else f"{code}\n"


def _rest_of_line(node: Node) -> str:
    return node.source.slice(node.end, _lines_of(node)[1] - 1)


def _lines_of(node: Node) -> tuple[int, int]:
    return node.source.line_starts[node.line - 1], node.source.line_starts[node.end_line]
