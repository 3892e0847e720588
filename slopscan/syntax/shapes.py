"""Brings each kind of node into the shape that `Kind` documents. Languages use the same tools."""

from collections.abc import Callable
from itertools import pairwise

from slopscan.syntax.kinds import EXITS, Kind, Slot, Trait
from slopscan.syntax.language import Refiner
from slopscan.syntax.node import Node

_WITHOUT_VALUE = EXITS | {Kind.IF, Kind.SWITCH, Kind.LOOP, Kind.TRY, Kind.ASSIGN, Kind.BLOCK, Kind.FUNCTION}


def leaf(like: Node, kind: Kind, slot: Slot | None) -> Node:
    """A new childless node over the same text."""
    return Node(like.source, kind, "", slot, like.start, like.end)


def wrap(children: list[Node], kind: Kind, inner: Slot | None = None) -> Node:
    """A new node that takes the place and slot of `children`, which move to the slot `inner`."""
    node = Node(children[0].source, kind, "", children[0].slot, children[0].start, children[-1].end)
    node.children = children
    for child in children:
        child.slot = inner
    return node


def replace(parent: Node, old: list[Node], new: Node) -> None:
    position = parent.children.index(old[0])
    gone = set(old)
    parent.children = [child for child in parent.children if child not in gone]
    parent.children.insert(position, new)


def mark(node: Node, *traits: str) -> None:
    node.words += tuple(trait for trait in traits if trait not in node.words)


def marking(*traits: str) -> Refiner:
    """A refiner that only adds traits."""
    return lambda node: mark(node, *traits)


def move(node: Node, old: Slot | None, new: Slot | None) -> None:
    for child in node.children:
        if child.slot is old:
            child.slot = new


def expand_shorthand(node: Node) -> None:
    """Makes `{a}` read as `{a: a}`."""
    node.kind = Kind.PAIR
    node.words = ()
    node.children = [leaf(node, Kind.LABEL, Slot.KEY), leaf(node, Kind.NAME, Slot.VALUE)]


def implicit_return(value: Node) -> Node:
    node = wrap([value], Kind.RETURN, Slot.VALUE)
    node.words = (Trait.IMPLICIT,)
    return node


def return_last_value(block: Node) -> None:
    """For languages where the last expression of a body is its result. Looks into a closing `if` or `match`."""
    pending = [block]
    while pending:
        node = pending.pop()
        if node.kind is not Kind.BLOCK:
            branches = (Slot.BODY, Slot.ELSE)
            pending += [part for part in node.children if part.slot in branches or part.kind is Kind.CASE]
        elif node.children and node.children[-1].kind not in _WITHOUT_VALUE:
            if not _is_terminated(node.children[-1]):
                node.children[-1] = implicit_return(node.children[-1])
        elif node.children and node.children[-1].kind in (Kind.IF, Kind.SWITCH, Kind.BLOCK):
            pending.append(node.children[-1])


def attach_decorators(block: Node) -> None:
    """Moves decorators that the grammar lists as statements into the statement that they precede."""
    if not any(child.kind is Kind.DECORATOR for child in block.children):
        return
    statements: list[Node] = []
    waiting: list[Node] = []
    for child in block.children:
        if child.kind is Kind.DECORATOR:
            child.slot = Slot.DECORATOR
            waiting.append(child)
        else:
            child.children = waiting + child.children
            statements.append(child)
            waiting = []
    block.children = statements + waiting


def _is_terminated(expression: Node) -> bool:
    return b";" in expression.source.data[expression.end - 1 : expression.end + 1]


def _block(node: Node) -> None:
    node.words = ()
    attach_decorators(node)
    for child in node.children:
        child.slot = None


def _enclose(node: Node, slot: Slot) -> None:
    parts = node.all(slot)
    chained = slot is Slot.ELSE and node.kind is Kind.IF
    if not parts or (len(parts) == 1 and (parts[0].kind is Kind.BLOCK or (chained and parts[0].kind is Kind.IF))):
        return
    block = wrap(parts, Kind.BLOCK)
    replace(node, parts, block)
    attach_decorators(block)


def _compound(node: Node) -> None:
    for slot in (Slot.BODY, Slot.ELSE, Slot.FINALLY):
        _enclose(node, slot)
    if node.get(Slot.BODY) is None:
        node.children.append(Node(node.source, Kind.BLOCK, "", Slot.BODY, node.end, node.end))


def _if(node: Node) -> None:
    branches = node.all(Slot.ELSE)
    if len(branches) > 1 and branches[0].kind is Kind.IF:
        for outer, inner in pairwise(branches):
            outer.children.append(inner)
            outer.end = node.end
        replace(node, branches, branches[0])
    _compound(node)


def _function(node: Node) -> None:
    for position, child in enumerate(node.children):
        if child.kind is Kind.DECORATOR:
            child.slot = Slot.DECORATOR
        elif child.slot in (Slot.PARAMETER, Slot.RECEIVER) and child.kind is not Kind.PARAMETER:
            node.children[position] = wrap([child], Kind.PARAMETER, Slot.TARGET)
    body = node.all(Slot.BODY)
    if len(body) == 1 and body[0].kind is not Kind.BLOCK:
        mark(node, Trait.IMPLICIT)
        replace(node, body, implicit_return(body[0]))
    _enclose(node, Slot.BODY)


def _class(node: Node) -> None:
    for child in node.children:
        if child.kind is Kind.DECORATOR:
            child.slot = Slot.DECORATOR
    _compound(node)
    for member in node.statements():
        if member.kind is Kind.ASSIGN:
            member.kind = Kind.FIELD


def _member(node: Node) -> None:
    if name := node.get(Slot.NAME):
        name.kind = Kind.LABEL


def _call(node: Node) -> None:
    owner, name = node.get(Slot.OBJECT), node.get(Slot.NAME)
    if owner and name:
        member = wrap([owner, name], Kind.MEMBER)
        member.slot, owner.slot, name.slot, name.kind = Slot.CALLEE, Slot.OBJECT, Slot.NAME, Kind.LABEL
        replace(node, [owner, name], member)
    elif name:
        name.slot = Slot.CALLEE


def _assign(node: Node) -> None:
    for child in node.children:
        if child.slot is Slot.LEFT or child.slot is Slot.NAME:
            child.slot = Slot.TARGET
        elif child.slot is Slot.RIGHT:
            child.slot = Slot.VALUE


def _loop(node: Node) -> None:
    _assign(node)
    _compound(node)


def _value(node: Node) -> None:
    move(node, None, Slot.VALUE)


SHAPES: dict[Kind, Callable[[Node], None]] = {
    Kind.BLOCK: _block,
    Kind.FUNCTION: _function,
    Kind.CLASS: _class,
    Kind.IF: _if,
    Kind.LOOP: _loop,
    Kind.MEMBER: _member,
    Kind.CALL: _call,
    **dict.fromkeys([Kind.ASSIGN, Kind.PARAMETER, Kind.FIELD, Kind.CLAUSE], _assign),
    **dict.fromkeys([Kind.CASE, Kind.TRY, Kind.HANDLER, Kind.WITH, Kind.NAMESPACE], _compound),
    **dict.fromkeys([Kind.RETURN, Kind.RAISE, Kind.AWAIT, Kind.UNARY, Kind.YIELD, Kind.SPREAD], _value),
}
