"""Mends conditions, cases and the clauses of a `try`."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import negation
from slopscan.syntax.toolkit.directives import group_conditionals
from slopscan.syntax.toolkit.edits import mark, move, remove, replace, wrap


def negate_condition(node: Node) -> None:
    """Makes `unless a` read as `if !a`, and `until a` as `while !a`."""
    if condition := node.get(Slot.CONDITION):
        replace(node, [condition], negation(condition))


def negate_if_until(loop: Node) -> None:
    if "until" in loop.words:
        negate_condition(loop)


def default_if_wildcard(case: Node) -> None:
    if case.text_of(Slot.PATTERN) == "_" and not case.get(Slot.CONDITION):
        mark(case, Trait.DEFAULT)


def case_body(case: Node) -> None:
    """Gathers the statements that follow a `case` label."""
    statements = [child for child in case.children if child.slot is None]
    if len(statements) > 1:
        remove(case, statements)
        body = wrap(statements, Kind.BLOCK)
        body.start, body.end = case.children[-1].end if case.children else case.start, case.end
        group_conditionals(body)
        case.children.append(body)
    move(case, None, Slot.BODY)


def merge_stacked_cases(switch: Node) -> None:
    """`case 1: case 2: body` is one CASE with two patterns."""
    merged: list[Node] = []
    for case in switch.children:
        above = merged[-1] if merged else None
        if above and above.kind is case.kind is Kind.CASE and _is_bare_label(above):
            above.children[-1:] = case.children
            above.end = case.end
            mark(above, *case.words)
        else:
            merged.append(case)
    switch.children = merged


def reach_next_clause(clauses: list[Node], end: int) -> None:
    """Stretches each clause over the comments at its end, which a grammar without braces leaves outside."""
    for clause, limit in zip(clauses, [*(following.start for following in clauses[1:]), end], strict=False):
        clause.end += len(clause.source.data[clause.end : limit].rstrip())


def _is_bare_label(case: Node) -> bool:
    return case.children[-1].start == case.end and not case.get(Slot.CONDITION)
