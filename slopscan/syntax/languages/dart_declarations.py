"""Joins the pieces of Dart's declarations, which its grammar lists side by side."""

import re

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import shaped
from slopscan.syntax.toolkit.builders import joined
from slopscan.syntax.toolkit.edits import mark, of_type, put

_VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list")
_TYPE_PARTS = frozenset(
    {"type_identifier", "void_type", "type_arguments", "nullable_type", "function_type", "record_type"}
)
_CONSTRUCTORS = (
    "constructor_signature constant_constructor_signature factory_constructor_signature"
    " redirecting_factory_constructor_signature"
)
SIGNATURES = f"function_signature getter_signature setter_signature operator_signature {_CONSTRUCTORS}"


def join_type(node: Node) -> None:
    """The several nodes of `Map<K, V>?` become one TYPE."""
    pieces = [child for child in node.children if child.type in _TYPE_PARTS and child.slot is None]
    if pieces:
        whole = joined(Kind.OTHER, pieces) if len(pieces) > 1 else pieces[0]
        whole.slot = Slot.TYPE
        node.children = [whole if one is pieces[0] else one for one in node.children if one not in pieces[1:]]


def _hide(node: Node, slot: Slot = Slot.NAME) -> None:
    if node.text_of(slot).rpartition(".")[2].startswith("_"):
        mark(node, Trait.PRIVATE)


def refine_signature(node: Node) -> None:
    join_type(node)
    if node.type in _CONSTRUCTORS.split():
        mark(node, Trait.CONSTRUCTOR)
        names = of_type(node, "identifier", "qualified")
        put(None, names)
        put(Slot.NAME, names[-1:])
    elif operator := next(iter(of_type(node, "binary_operator")), None):
        operator.kind, operator.slot, operator.children, operator.words = Kind.NAME, Slot.NAME, [], ()
    _hide(node)


def refine_parameter(node: Node) -> None:
    join_type(node)
    if not node.get(Slot.NAME):
        unplaced = [child for child in node.children if child.slot is None and child.kind is not Kind.DECORATOR]
        put(Slot.TARGET, unplaced[:1])


def optional_parameters(node: Node) -> list[Node]:
    parameters: list[Node] = []
    for child in node.children:
        if child.kind is Kind.PARAMETER:
            parameters.append(child)
            mark(child, *([Trait.KEYWORD] if node.text.startswith("{") else []))
        elif parameters and child.kind is not Kind.DECORATOR:
            parameters[-1].children += put(Slot.VALUE, [child])
            parameters[-1].end = child.end
    return parameters


def refine_body(node: Node) -> None:
    node.words = (Trait.ASYNC,) if any(word.startswith("async") for word in node.words) else ()
    put(Slot.BODY, node.children)


def _give_body(function: Node, body: Node) -> None:
    function.children += body.children
    function.end = body.end
    mark(function, *body.words)
    shaped(function)


def refine_lambda(node: Node) -> None:
    if node.children and node.children[-1].type == "function_expression_body":
        _give_body(node, node.children.pop())


def split_variables(node: Node) -> list[Node]:
    """One ASSIGN for each name of `final int a = 1, b`."""
    join_type(node)
    others = of_type(node, "initialized_identifier")
    listed = [one for names in of_type(node, *_VARIABLE_LISTS) for one in names.children]
    shared = [child for child in node.children if child not in others and child.type not in _VARIABLE_LISTS]
    variables = listed or ([joined(Kind.ASSIGN, shared)] if shared else [])
    for variable in variables + others:
        mark(variable, *node.words, Trait.DECLARATION)
    if listed:
        listed[0].children[:0] = shared
        for variable in listed:
            _hide(variable, Slot.TARGET)
    for first in variables[:1]:
        first.start = node.start
    return variables + others


def class_member(node: Node) -> list[Node]:
    """A method's signature with its modifiers and initialisers, or some fields."""
    function = next((child for child in node.children if child.kind is Kind.FUNCTION), None)
    if not function:
        return split_variables(node)
    function.children += [child for child in node.children if child.start >= function.end]
    function.start, function.end = node.start, node.end
    mark(function, *node.words)
    return [function]


def join_members(node: Node) -> None:
    members: list[Node] = []
    for child in node.children:
        if child.type == "function_body" and members and members[-1].kind is Kind.FUNCTION:
            _give_body(members[-1], child)
        elif child.type in _VARIABLE_LISTS:
            members += _top_level_variables(child, members)
        else:
            members.append(child)
    node.children = members


def _top_level_variables(names: Node, earlier: list[Node]) -> list[Node]:
    """Their type is among the `earlier` statements, and their modifiers are found only in the text."""
    parts = [names]
    while earlier and earlier[-1].type in _TYPE_PARTS:
        parts.insert(0, earlier.pop())
    declaration = joined(Kind.OTHER, parts)
    lead = names.source.data[max(0, declaration.start - 20) : declaration.start]
    if modifier := re.search(rb"\b(const|final|var)\s+$", lead):
        declaration.words, declaration.start = (modifier[1].decode(),), declaration.start - len(modifier[0])
    return split_variables(declaration)


def local_function(node: Node) -> list[Node]:
    put(None, node.children)
    join_members(node)
    return node.children


def refine_class(node: Node) -> None:
    if not node.get(Slot.NAME):
        put(Slot.NAME, of_type(node, "identifier")[:1])
    put(Slot.BODY, of_type(node, "class_body"))
    put(Slot.BASE, of_type(node, "type_identifier") if node.type != "extension_declaration" else [])
    _hide(node)


def refine_pattern_declaration(node: Node) -> None:
    put(Slot.TARGET, node.children[:1])
    put(Slot.VALUE, node.children[1:])
    mark(node, Trait.DECLARATION)


def refine_initializer(node: Node) -> None:
    """In `A(x) : a = x`, `a` is a field whether or not `this.` precedes it."""
    node.children = node.children[-2:]
    if len(node.children) == 2:
        name, value = node.children
        name.kind, name.slot, value.slot = Kind.LABEL, Slot.TARGET, Slot.VALUE
