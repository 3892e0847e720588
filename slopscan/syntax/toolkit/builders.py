"""Makes the nodes that a grammar leaves out, in their final shape."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import shaped
from slopscan.syntax.toolkit.edits import leaf, leaf_at, placed, wrap


def joined(kind: Kind, parts: list[Node], *words: str, slot: Slot | None = None) -> Node:
    """A new node over `parts`, which keep their slots."""
    node = leaf_at(parts[0], kind, slot, parts[0].start, parts[-1].end)
    node.children, node.words = parts, words
    return shaped(node)


def shaped_copy(node: Node, slot: Slot | None) -> Node:
    """The copy takes over the children."""
    copy = leaf(node, node.kind, slot)
    copy.type, copy.words, copy.children = node.type, node.words, node.children
    return shaped(copy)


def surround(node: Node, kind: Kind, slot: Slot, *words: str) -> None:
    """Makes `node` a node of `kind`, with what it was before as its child in `slot`."""
    inner = shaped_copy(node, slot)
    node.kind, node.words, node.children = kind, words, [inner]


def member_of(owner: Node, name: Node) -> Node:
    return joined(Kind.MEMBER, [placed(owner, Slot.OBJECT), placed(name, Slot.NAME)])


def binary(left: Node, operator: str, right: Node) -> Node:
    return joined(Kind.BINARY, [placed(left, Slot.LEFT), placed(right, Slot.RIGHT)], operator)


def negation(condition: Node, *traits: Trait) -> Node:
    node = wrap([condition], Kind.UNARY, Slot.VALUE)
    node.words = ("!", *traits)
    return node


def named_pair(key: Node, value: Node) -> Node:
    key.kind = Kind.LABEL
    return joined(Kind.PAIR, [placed(key, Slot.KEY), placed(value, Slot.VALUE)])


def body_of(owner: Node, statements: list[Node]) -> Node:
    """The statements as one BLOCK. An empty one lies at the end of its owner."""
    if not statements:
        return leaf_at(owner, Kind.BLOCK, Slot.BODY, owner.end, owner.end)
    if len(statements) == 1 and statements[0].kind is Kind.BLOCK:
        return placed(statements[0], Slot.BODY)
    return joined(Kind.BLOCK, statements, slot=Slot.BODY)
