"""Brings each kind of node into the shape that `Kind` documents."""

from collections.abc import Callable
from itertools import pairwise

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.edits import leaf_at, mark, move, replace, wrap


def shaped(node: Node) -> Node:
    if shape := SHAPES.get(node.kind):
        shape(node)
    return node


def ensure_body(node: Node) -> Node:
    """A grammar may leave out an empty body, and a function without one would read as abstract."""
    body = node.get(Slot.BODY)
    if body is None:
        body = leaf_at(node, Kind.BLOCK, Slot.BODY, node.end, node.end)
        node.children.append(body)
    return body


def implicit_return(value: Node) -> Node:
    node = wrap([value], Kind.RETURN, Slot.VALUE)
    node.words = (Trait.IMPLICIT,)
    return node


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
    ensure_body(node)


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
