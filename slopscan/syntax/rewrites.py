"""Tools for the languages whose grammars say little, so that refiners must build the neutral shapes."""

from collections.abc import Container, Iterator, Mapping

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import SHAPES, mark, replace, return_last_value, wrap

WORD_COMPARISONS = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
"""As shells spell them."""


def put(slot: Slot | None, nodes: list[Node]) -> list[Node]:
    for node in nodes:
        node.slot = slot
    return nodes


def group(kind: Kind, children: list[Node], slot: Slot | None = None) -> Node:
    """A new node, in its final shape, over children that already have their slots."""
    node = Node(children[0].source, kind, "", slot, children[0].start, children[-1].end)
    node.children = children
    return shaped(node)


def shaped(node: Node) -> Node:
    if shape := SHAPES.get(node.kind):
        shape(node)
    return node


def part(whole: Node, kind: Kind, slot: Slot | None, start: int, end: int) -> Node:
    """A new childless node over some of the text of `whole`."""
    return Node(whole.source, kind, "", slot, start, end)


def body_of(owner: Node, statements: list[Node], slot: Slot = Slot.BODY) -> Node:
    """The statements as one BLOCK. An empty one lies at the end of its owner."""
    if len(statements) == 1 and statements[0].kind is Kind.BLOCK:
        return put(slot, statements)[0]
    return group(Kind.BLOCK, statements, slot) if statements else part(owner, Kind.BLOCK, slot, owner.end, owner.end)


def ensure_body(function: Node) -> None:
    """A grammar may leave out an empty body, and a function without one would read as abstract."""
    if not function.get(Slot.BODY):
        function.children.append(body_of(function, []))


def unwrap(node: Node) -> list[Node]:
    """A refiner that splices a wrapper without handing its words to its parent."""
    return node.children


def unwrap_single(node: Node) -> list[Node] | None:
    return put(None, node.children) if len(node.children) == 1 else None


def of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def descendants(node: Node) -> Iterator[Node]:
    """For use before the tree is linked, when `Node.walk` does not work yet."""
    pending = list(node.children)
    while pending:
        child = pending.pop()
        yield child
        pending += child.children


def negate_condition(node: Node) -> None:
    """Makes `unless a` read as `if !a`, and `until a` as `while !a`."""
    if condition := node.get(Slot.CONDITION):
        negation = wrap([condition], Kind.UNARY, Slot.VALUE)
        negation.words = ("!",)
        replace(node, [condition], negation)


def chain_operands(node: Node, spellings: Mapping[str, str] | None = None) -> list[Node] | None:
    """Turns a flat `a + b - c` into BINARY nodes. A lone operand replaces the node."""
    operands = node.children
    if len(operands) < 2:
        return None if node.words else operands
    operators = [(spellings or {}).get(word.lower(), word) for word in node.words] or [""]
    left = operands[0]
    for position, right in enumerate(operands[1:]):
        left = group(Kind.BINARY, put(Slot.LEFT, [left]) + put(Slot.RIGHT, [right]))
        left.words = (operators[min(position, len(operators) - 1)],)
    left.start, left.end = node.start, node.end
    return [left]


def convert_call(call: Node, kind: Kind, slot: Slot | None = Slot.VALUE) -> None:
    """For a statement that the grammar takes for a call, such as `raise x`."""
    call.kind, call.children = kind, put(slot, call.all(Slot.ARGUMENT))


def raise_call(call: Node) -> None:
    """`raise Error, "why"` raises `Error("why")`."""
    convert_call(call, Kind.RAISE)
    if len(call.children) > 1:
        error, *details = call.children
        call.children = [group(Kind.CALL, put(Slot.CALLEE, [error]) + put(Slot.ARGUMENT, details))]


def mark_test(call: Node, name: str, tests: Container[str], suites: Container[str]) -> bool:
    """Marks the callback of `it("x", callback)` or `describe`, and says whether there was one."""
    trait = Trait.TEST if name in tests else Trait.SUITE if name in suites else None
    if trait:
        for argument in call.all(Slot.ARGUMENT):
            if argument.kind is Kind.FUNCTION:
                mark(argument, trait)
                return True
    return False


def return_result(function: Node) -> None:
    """`return_last_value` for a function, in languages where `try` and `with` have values too."""
    pending = function.all(Slot.BODY)
    while pending:
        block = pending.pop()
        last = block.children[-1] if block.children else None
        if last is None or last.kind not in (Kind.TRY, Kind.WITH):
            return_last_value(block)
            continue
        pending += last.all(Slot.ELSE)
        if last.kind is Kind.WITH or not last.get(Slot.ELSE):
            pending += last.all(Slot.BODY)
        pending += [body for clause in last.children if clause.kind is Kind.HANDLER for body in clause.all(Slot.BODY)]


def reach_next_clause(clauses: list[Node], end: int) -> None:
    """Stretches each clause over the comments at its end, which a grammar without braces leaves outside."""
    for clause, limit in zip(clauses, [*(following.start for following in clauses[1:]), end], strict=False):
        clause.end += len(clause.source.data[clause.end : limit].rstrip())


def raise_first_argument(call: Node) -> None:
    """For `error(value, level)`, whose other arguments say how to raise."""
    convert_call(call, Kind.RAISE, Slot.ARGUMENT)
    put(Slot.VALUE, call.children[:1])


def list_unless_keyed(node: Node) -> None:
    """For one literal that serves as both a MAP and a LIST."""
    if node.children and not any(child.kind is Kind.PAIR for child in node.children):
        node.kind = Kind.LIST
