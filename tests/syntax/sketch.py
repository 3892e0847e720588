"""A shorter `outline`, which keeps only what rules rely on: kinds, slots, traits and operators."""

from slopscan.syntax.kinds import Kind, Trait
from slopscan.syntax.languages import language_of
from slopscan.syntax.queries import token
from slopscan.syntax.unit import Unit

_WITH_OPERATOR = (Kind.BINARY, Kind.UNARY)
_BARE = (Kind.NAME, Kind.NUMBER)


def parsed(path, code):
    return Unit(path, code, language_of(path))


def sketch(path, code):
    """Names and numbers stand bare, and a block is written `{…}`."""
    return "; ".join(map(_draw, parsed(path, code).root.children))


def broken_prefixes(path, code):
    """The cuts of `code` whose tree has a node twice or a span that ends before it starts. None may raise."""
    broken = []
    for length in range(len(code)):
        nodes = parsed(path, code[:length]).source.nodes
        spans = {(token(node), node.end - node.start) for node in nodes}
        if len(set(nodes)) < len(nodes) or any(size < 0 for _, size in spans):
            broken.append(code[:length])
    return broken


def _draw(node):
    slot = f"{node.slot}:" if node.slot else ""
    inside = " ".join(map(_draw, node.children))
    if node.kind in _BARE:
        return slot + node.text
    if node.kind is Kind.BLOCK:
        return f"{slot}{{{inside}}}"
    marks = (
        [node.operator]
        if node.kind in _WITH_OPERATOR
        else sorted(set(node.words) & {word.lower() for word in vars(Trait)})
    )
    noted = f"[{' '.join(marks)}]" if marks else ""
    return f"{slot}{node.kind}{noted}({inside or node.text})"
