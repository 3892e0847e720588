"""Swift's statements, whose parts the grammar lists in a row."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import default_if_wildcard
from slopscan.syntax.toolkit.builders import binary, joined, negation
from slopscan.syntax.toolkit.edits import gaps, leaf, leaf_at, move, of_type, placed
from slopscan.syntax.toolkit.expressions import label_after_dot

_TRANSFERS = {"return": Kind.RETURN, "throw": Kind.RAISE, "break": Kind.BREAK, "continue": Kind.CONTINUE}


def _clauses(node: Node) -> list[list[Node]]:
    """The parts of the condition, split at the commas outside parentheses."""
    clauses: list[list[Node]] = []
    depth = 0
    for (start, end), child in zip(gaps(node), node.children, strict=False):
        if child.kind is Kind.BLOCK or child.type == "else":
            break
        gap = node.source.data[start:end].partition(b"//")[0]
        closed = gap.partition(b",")[0]
        if not clauses or (b"," in gap and depth + closed.count(b"(") <= closed.count(b")")):
            clauses.append([])
        depth += gap.count(b"(") - gap.count(b")")
        clauses[-1].append(child)
    return clauses


def _clause(parts: list[Node]) -> Node:
    """A plain condition, or the ASSIGN of `let a = b`, `let a` or `case .x(let a) = b`."""
    if len(parts) == 1:
        return placed(parts[0], None)
    start, parts = parts[0].start, [part for part in parts if part.type != "value_binding_pattern"] or parts
    *targets, value = parts if len(parts) > 1 else (leaf(parts[0], Kind.NAME, None), parts[0])
    for target in targets:
        label_after_dot(target)
        target.slot = Slot.TYPE if target.kind is Kind.TYPE or target.type.endswith("_type") else Slot.TARGET
    binding = joined(Kind.ASSIGN, [*targets, placed(value, Slot.VALUE)], "=", Trait.DECLARATION)
    binding.start = start
    return binding


def conditional(node: Node) -> None:
    """`if`, `guard` and `while`. A `guard` is an IF on the negated condition, and its `else` is the BODY."""
    clauses = _clauses(node)
    rest = node.children[sum(map(len, clauses)) :]
    node.children, node.words = [], node.words[:1]
    if clauses:
        condition, *others = map(_clause, clauses)
        for other in others:
            condition = binary(condition, "&&", other)
        if "guard" in node.words:
            condition = negation(condition, Trait.IMPLICIT)
        node.children.append(placed(condition, Slot.CONDITION))
    slot = Slot.BODY
    for child in rest:
        if child.type != "else":
            node.children.append(placed(child, slot))
        elif "guard" not in node.words:
            slot = Slot.ELSE
            if not node.get(Slot.BODY):
                node.children.append(leaf_at(node, Kind.BLOCK, Slot.BODY, child.start, child.start))
    if slot is Slot.ELSE and not node.get(slot):
        node.children.append(leaf_at(node, Kind.BLOCK, slot, rest[-1].end, node.end))


def transfer(node: Node) -> None:
    node.kind = next((_TRANSFERS[word] for word in node.words if word in _TRANSFERS), Kind.YIELD)
    if node.kind in (Kind.BREAK, Kind.CONTINUE):
        node.children = [leaf(label, Kind.LABEL, None) for label in node.children]


def pattern(node: Node) -> list[Node] | None:
    """A name after a dot is a case of an enum, and binds nothing."""
    node.children = [child for child in node.children if child.type != "value_binding_pattern"]
    for child in node.children:
        child.slot = None
        label_after_dot(child)
    return node.children if len(node.children) == 1 and "is" not in node.words else None


def case(node: Node) -> None:
    move(node, None, Slot.CONDITION)
    default_if_wildcard(node)


def do(node: Node) -> None:
    if not of_type(node, "catch_block"):
        node.kind = Kind.WITH


def handler(node: Node) -> None:
    parts: list[Node] = []
    for child in node.children:
        if child.slot is not Slot.PATTERN:
            parts.append(child)
        elif child.kind is Kind.NAME:
            parts.append(placed(child, Slot.TARGET))
        elif "as" in child.words or "is" in child.words:
            parts += [placed(part, Slot.TYPE if part is child.children[-1] else Slot.TARGET) for part in child.children]
        else:
            parts.append(placed(child, Slot.TYPE))
    node.children = parts


def defer(call: Node) -> None:
    """The grammar takes `defer { }` for a call with a trailing closure."""
    body = call.children[-1].get(Slot.BODY)
    statements = body.children if body else []
    for position, statement in enumerate(statements):
        if statement.kind is Kind.RETURN and Trait.IMPLICIT in statement.words:
            statements[position] = placed(statement.children[0], None)
    call.kind, call.children = Kind.DEFER, [body] if body else []
