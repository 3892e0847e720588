"""Repairs that the grammars of the C family, Kotlin, Swift and Scala need in common."""

import re
from collections.abc import Container, Iterator

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import SHAPES, leaf, mark, move, return_last_value, wrap

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)", re.MULTILINE)
CONDITIONAL = "conditional_compilation"
"""The type of the OTHER statement that holds one BLOCK for each branch of an `#if`."""


def of_type(node: Node, *types: str) -> list[Node]:
    return [child for child in node.children if child.type in types]


def remove(node: Node, parts: list[Node]) -> list[Node]:
    gone = set(parts)
    node.children = [child for child in node.children if child not in gone]
    return parts


def placed(node: Node, slot: Slot | None) -> Node:
    node.slot = slot
    return node


def joined(kind: Kind, parts: list[Node], *words: str) -> Node:
    """A new node over `parts`, which keep their slots."""
    node = Node(parts[0].source, kind, "", None, parts[0].start, parts[-1].end)
    node.children, node.words = parts, words
    if shape := SHAPES.get(kind):
        shape(node)
    return node


def gaps(node: Node) -> Iterator[tuple[int, int]]:
    """The span before each child, and last the span after them all."""
    start = node.start
    for child in node.children:
        yield start, child.start
        start = child.end
    yield start, node.end


def children(node: Node) -> list[Node]:
    """A refiner that splices a wrapper, and unlike `spliced` discards its words."""
    return node.children


def split_generic(node: Node, slot: Slot, generics: Container[str]) -> None:
    """Leaves only the `f` of `f<T>` in `slot`. The type arguments stay, since they tell one call from another."""
    generic = node.get(slot)
    if generic and generic.type in generics and generic.children:
        name, *arguments = generic.children
        position = node.children.index(generic)
        node.children[position : position + 1] = [placed(name, slot), *(placed(one, Slot.TYPE) for one in arguments)]


def negation(condition: Node) -> Node:
    node = wrap([condition], Kind.UNARY, Slot.VALUE)
    node.words = ("!", Trait.IMPLICIT)
    return node


def surround(node: Node, kind: Kind, slot: Slot, *words: str) -> None:
    """Makes `node` a node of `kind`, with what it was before as its child in `slot`."""
    inner = leaf(node, node.kind, slot)
    inner.type, inner.words, inner.children = node.type, node.words, node.children
    if shape := SHAPES.get(inner.kind):
        shape(inner)
    node.kind, node.words, node.children = kind, words, [inner]


def type_test(node: Node) -> None:
    """`a is T` reads as `instanceof`, because `is` compares values in other languages."""
    negated = "!is" in node.words
    node.words = ("instanceof",)
    if negated:
        surround(node, Kind.UNARY, Slot.VALUE, "!", Trait.IMPLICIT)


def named_pair(key: Node, value: Node) -> Node:
    key.kind = Kind.LABEL
    return joined(Kind.PAIR, [placed(key, Slot.KEY), placed(value, Slot.VALUE)])


def pair_from_assignment(node: Node) -> None:
    node.kind, node.words = Kind.PAIR, ()
    move(node, Slot.TARGET, Slot.KEY)
    if (key := node.get(Slot.KEY)) and key.kind is Kind.NAME:
        key.kind = Kind.LABEL


def builtin_statement(call: Node, raisers: Container[str]) -> None:
    """Makes a call of `assert` an ASSERT, and that of a function that never returns a RAISE."""
    target = call.get(Slot.CALLEE)
    name = target.text if target and target.kind is Kind.NAME else ""
    if name == "assert" and call.get(Slot.ARGUMENT):
        call.kind, call.children = Kind.ASSERT, call.all(Slot.ARGUMENT)
        move(call, Slot.ARGUMENT, Slot.VALUE)
        call.children[0].slot = Slot.CONDITION
    elif name in raisers:
        call.kind, call.words, call.children = Kind.RAISE, (name,), call.all(Slot.ARGUMENT)
        move(call, Slot.ARGUMENT, Slot.VALUE)


def absorb_trailing_closure(call: Node) -> None:
    """Makes one call of `f(a) { }`, which the grammar reads as calling the result of `f(a)`."""
    inner, *rest = call.children
    if inner.kind is Kind.CALL and rest and rest[0].kind is Kind.FUNCTION:
        call.children = inner.children + rest
        call.words = inner.words


def mark_test_callback(call: Node, name: str, tests: Container[str], suites: Container[str]) -> None:
    arguments = call.all(Slot.ARGUMENT)
    if len(arguments) > 1 and arguments[0].kind is Kind.STRING and arguments[-1].kind is Kind.FUNCTION:
        if name in tests:
            mark(arguments[-1], Trait.TEST)
        elif name in suites:
            mark(arguments[-1], Trait.SUITE)


def return_result(body: Node) -> None:
    """Like `return_last_value`, for languages where `try` has a value too."""
    last = body.children[-1] if body.children else None
    if last and last.kind is Kind.TRY:
        for branch in (last, *(child for child in last.children if child.kind is Kind.HANDLER)):
            return_last_value(branch.get(Slot.BODY) or branch)
    elif last and last.type != CONDITIONAL:
        return_last_value(body)


def finish_lambda(node: Node) -> None:
    """For a lambda whose BODY is a BLOCK that ends in its result."""
    if body := node.get(Slot.BODY):
        return_result(body)
        if len(body.children) == 1 and body.children[0].kind is Kind.RETURN:
            mark(node, Trait.IMPLICIT)


def add_members(node: Node, members: list[Node]) -> None:
    """Puts what the head of a class declares at the start of its body."""
    body = node.get(Slot.BODY)
    if body is None:
        body = Node(node.source, Kind.BLOCK, "", Slot.BODY, node.end, node.end)
        node.children.append(body)
    body.children[:0] = [placed(member, None) for member in members]


def fields_from_parameters(node: Node) -> None:
    """The parameters of a primary constructor are in scope in the whole class, as fields are."""
    parameters = remove(node, [child for child in node.children if child.kind is Kind.PARAMETER])
    for parameter in parameters:
        parameter.kind = Kind.FIELD
    add_members(node, parameters)


def accessors_as_methods(field: Node, accessors: list[Node], is_stored: bool) -> list[Node]:
    """Each accessor becomes a method that bears the property's name. Only a stored property stays a FIELD."""
    name = field.get(Slot.TARGET)
    if not name or not accessors:
        return [field]
    remove(field, accessors)
    for accessor in accessors:
        accessor.children.insert(0, leaf(name, Kind.NAME, Slot.NAME))
        mark(placed(accessor, None), *(word for word in field.words if word.isalpha() and word != Trait.DECLARATION))
    if is_stored:
        field.end = field.children[-1].end
        return [field, *accessors]
    first = accessors[0]
    first.start = field.start
    first.children[:1] = [placed(part, Slot.NAME) if part is name else part for part in field.children]
    return accessors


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


def group_conditionals(block: Node) -> None:
    """Keeps the branches of an `#if` apart, so that one does not read as following a `return` in another."""
    data = block.source.data
    statements: list[Node] = []
    opened: list[Node] = []
    for (start, end), statement in zip(gaps(block), [*block.children, None], strict=True):
        for directive in _DIRECTIVE.finditer(data, start, end):
            _follow_directive(directive, block, statements, opened)
        if statement:
            (opened[-1].children[-1].children if opened else statements).append(statement)
    block.children = statements


def _is_bare_label(case: Node) -> bool:
    return case.children[-1].start == case.end and not case.get(Slot.CONDITION)


def _follow_directive(directive: re.Match[bytes], block: Node, statements: list[Node], opened: list[Node]) -> None:
    word, at = directive[1], directive.start(1)
    if word == b"if":
        group = Node(block.source, Kind.OTHER, CONDITIONAL, None, directive.start(), block.end)
        (opened[-1].children[-1].children if opened else statements).append(group)
        opened.append(group)
    elif opened:
        opened[-1].children[-1].end = at
    if opened and word == b"endif":
        opened.pop().end = directive.end()
    elif opened:
        opened[-1].children.append(Node(block.source, Kind.BLOCK, "", None, at, block.end))
