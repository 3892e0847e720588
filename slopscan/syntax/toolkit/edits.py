"""Finds, moves, marks and adds nodes, whatever their kind."""

import re
from collections.abc import Iterator

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.language import Refiner
from slopscan.syntax.node import Node


def of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def descendants(node: Node) -> Iterator[Node]:
    """For use before the tree is linked, when `Node.walk` does not work yet."""
    pending = list(node.children)
    while pending:
        child = pending.pop()
        yield child
        pending += child.children


def gaps(node: Node) -> Iterator[tuple[int, int]]:
    """The span before each child, and last the span after them all."""
    start = node.start
    for child in node.children:
        yield start, child.start
        start = child.end
    yield start, node.end


def find_in_gaps(node: Node, pattern: re.Pattern[bytes]) -> list[re.Match[bytes]]:
    """The matches outside the children in which group 1 took part. The pattern's other branches skip text."""
    return [found for gap in gaps(node) for found in pattern.finditer(node.source.data, *gap) if found[1]]


def mark(node: Node, *traits: str) -> None:
    node.words += tuple(trait for trait in traits if trait not in node.words)


def marking(*traits: str) -> Refiner:
    """A refiner that only adds traits."""
    return lambda node: mark(node, *traits)


def placed(node: Node, slot: Slot | None) -> Node:
    node.slot = slot
    return node


def put(slot: Slot | None, nodes: list[Node]) -> list[Node]:
    for node in nodes:
        node.slot = slot
    return nodes


def put_in_order(nodes: list[Node], *slots: Slot) -> None:
    """Unlike in `Language.positions`, the last slot does not repeat."""
    for node, slot in zip(nodes, slots, strict=False):
        node.slot = slot


def move(node: Node, old: Slot | None, new: Slot | None) -> None:
    for child in node.children:
        if child.slot is old:
            child.slot = new


def remove(node: Node, parts: list[Node]) -> list[Node]:
    gone = set(parts)
    node.children = [child for child in node.children if child not in gone]
    return parts


def replace(parent: Node, old: list[Node], new: Node) -> None:
    position = parent.children.index(old[0])
    gone = set(old)
    parent.children = [child for child in parent.children if child not in gone]
    parent.children.insert(position, new)


def unwrap(node: Node) -> list[Node]:
    """A refiner that splices a wrapper, and unlike `Language.spliced` discards its words."""
    return node.children


def unwrap_single(node: Node) -> list[Node] | None:
    return put(None, node.children) if len(node.children) == 1 else None


def leaf(like: Node, kind: Kind, slot: Slot | None) -> Node:
    """A new childless node over the same text."""
    return Node(like.source, kind, "", slot, like.start, like.end)


def leaf_at(near: Node, kind: Kind, slot: Slot | None, start: int, end: int) -> Node:
    """A new childless node over other text of the same file."""
    return Node(near.source, kind, "", slot, start, end)


def wrap(children: list[Node], kind: Kind, inner: Slot | None = None) -> Node:
    """A new node that takes the place and slot of `children`, which move to the slot `inner`."""
    node = Node(children[0].source, kind, "", children[0].slot, children[0].start, children[-1].end)
    node.children = children
    for child in children:
        child.slot = inner
    return node
