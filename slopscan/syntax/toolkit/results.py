"""Adds the RETURN in languages where the last expression of a body is its result."""

from slopscan.syntax.kinds import EXITS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import implicit_return
from slopscan.syntax.toolkit.directives import CONDITIONAL
from slopscan.syntax.toolkit.edits import mark

_WITHOUT_VALUE = EXITS | {Kind.IF, Kind.SWITCH, Kind.LOOP, Kind.TRY, Kind.ASSIGN, Kind.BLOCK, Kind.FUNCTION}


def return_last_value(block: Node) -> None:
    """Looks into a closing IF or SWITCH."""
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


def return_result(function: Node) -> None:
    """Also looks into a closing TRY or WITH, at any depth."""
    pending = function.all(Slot.BODY)
    while pending:
        block = pending.pop()
        if block.children and block.children[-1].kind in (Kind.TRY, Kind.WITH):
            pending += _outcomes(block.children[-1])
        else:
            return_last_value(block)


def return_block_result(block: Node) -> None:
    """Also looks into one closing TRY, but not into a WITH. A closing `#if` has no value."""
    last = block.children[-1] if block.children else None
    if last and last.kind is Kind.TRY:
        for outcome in _outcomes(last):
            return_last_value(outcome)
    elif last and last.type != CONDITIONAL:
        return_last_value(block)


def finish_lambda(node: Node) -> None:
    """For a lambda whose BODY is a BLOCK that ends in its result."""
    if body := node.get(Slot.BODY):
        return_block_result(body)
        if len(body.children) == 1 and body.children[0].kind is Kind.RETURN:
            mark(node, Trait.IMPLICIT)


def mark_one_liner(function: Node) -> None:
    """Where every lambda has a block, one statement on one line stands for an expression body."""
    if function.line == function.end_line and len(function.statements()) == 1:
        mark(function, Trait.IMPLICIT)


def _outcomes(guard: Node) -> list[Node]:
    """The blocks that can give a TRY or WITH its value."""
    blocks = guard.all(Slot.ELSE)
    if guard.kind is Kind.WITH or not blocks:
        blocks += guard.all(Slot.BODY)
    return blocks + [body for clause in guard.children if clause.kind is Kind.HANDLER for body in clause.all(Slot.BODY)]


def _is_terminated(expression: Node) -> bool:
    return b";" in expression.source.data[expression.end - 1 : expression.end + 1]
