"""Reads the inside-out declarations of C, C++ and Objective-C."""

from typing import NamedTuple

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import shaped
from slopscan.syntax.toolkit.builders import joined, named_pair
from slopscan.syntax.toolkit.edits import leaf, mark, placed, put, wrap

_TEST_MACRO = regex(r"(TYPED_)?TEST(_[FP])?|Test|START_TEST|BOOST_(AUTO|FIXTURE)_TEST_CASE|TEST_METHOD")
_SIGNS = ("*", "&", "&&", "^", "...")


class _Declarator(NamedTuple):
    name: Node | None
    signature: Node | None
    """The `function_declarator`, if the name is that of a function and not of a pointer to one."""
    layers: list[Node]
    """What makes the type a pointer, an array and so on."""
    value: Node | None


def _read(declarator: Node | None) -> _Declarator:
    layers: list[Node] = []
    value = None
    if declarator and declarator.type == "init_declarator":
        value = declarator.get(Slot.VALUE)
        declarator = declarator.get(Slot.TARGET)
    while declarator and declarator.type.endswith("_declarator") and declarator.kind is Kind.OTHER:
        if declarator.type != "parenthesized_declarator":
            layers.append(declarator)
        declarator = declarator.get(Slot.TARGET)
    signature = layers.pop() if layers and layers[-1].type == "function_declarator" else None
    return _Declarator(declarator, signature, layers, value)


def _full_type(base: Node | None, declarator: _Declarator) -> list[Node]:
    """The type of one declared name: `char *` for the `b` of `char a, *b`."""
    if not base or not declarator.layers:
        return [base] if base else []
    inner = [part for layer in declarator.layers for part in layer.children if part.slot is not Slot.TARGET]
    parts = [part.get(Slot.TYPE) or part if part.kind is Kind.PARAMETER else part for part in inner]
    derived = wrap([base, *parts], Kind.OTHER)
    derived.type = "derived_type"
    derived.words = tuple(word for layer in declarator.layers for word in layer.words if word in _SIGNS) or ("[]",)
    head = base.source.data[base.start : declarator.name.start if declarator.name else declarator.layers[0].end]
    derived.end = base.end if b"," in head[base.end - base.start :] else base.start + len(head.rstrip(b" \n("))
    return [derived]


def _function_name(name: Node) -> list[Node]:
    """Splits `Owner::method` into a receiver and a name."""
    if name.kind is not Kind.MEMBER:
        if name.type in ("template_function", "template_method") and name.children:
            name = name.children[0]
        return [leaf(name, Kind.NAME, Slot.NAME)]
    owner, method = name.get(Slot.OBJECT), leaf(name.get(Slot.NAME) or name, Kind.NAME, Slot.NAME)
    if not owner:
        return [method]
    receiver = leaf(owner, Kind.PARAMETER, Slot.RECEIVER)
    receiver.children = [leaf(owner.get(Slot.NAME) or owner, Kind.TYPE, Slot.TYPE)]
    return [receiver, method]


def _signature_parts(node: Node, name: Node, signature: Node) -> list[Node]:
    mark(node, *signature.words)
    return [*_function_name(name), *(part for part in signature.children if part.slot is not Slot.TARGET)]


def _mark_without_result(node: Node) -> None:
    """A function with no result type is a constructor, a destructor or the work of a macro."""
    name, parameters = node.text_of(Slot.NAME), node.all(Slot.PARAMETER)
    receiver = node.get(Slot.RECEIVER)
    if receiver and receiver.text_of(Slot.TYPE).partition("<")[0] == name:
        mark(node, Trait.CONSTRUCTOR)
    elif _TEST_MACRO.fullmatch(name) and parameters:
        title = parameters[0 if name.startswith("BOOST") else -1]
        node.children = [leaf(title, Kind.NAME, Slot.NAME), *node.all(Slot.BODY)]
        mark(node, Trait.TEST)


def function_definition(node: Node) -> None:
    written = node.get(Slot.TARGET)
    declarator = _read(written)
    if written and written.type == "operator_cast":
        written.kind, written.slot, written.children = Kind.NAME, Slot.NAME, []
        written.end, written.words = written.start + len(written.text.partition("(")[0].encode()), ()
    elif written and declarator.name and declarator.signature:
        position, base = node.children.index(written), node.get(Slot.TYPE)
        before = [part for part in node.children[:position] if part is not base]
        signature = _signature_parts(node, declarator.name, declarator.signature)
        result = [] if declarator.signature.get(Slot.TYPE) else _full_type(base, declarator)
        node.children[: position + 1] = [*before, *result, *signature]
        if not base:
            _mark_without_result(node)
    else:
        # An unknown macro before a block.
        node.kind = Kind.ERROR


def parameter(node: Node) -> None:
    declarator = _read(node.get(Slot.TARGET))
    if declarator.signature:
        declarator.layers.append(declarator.signature)
    if any("..." in layer.words for layer in declarator.layers):
        mark(node, Trait.VARIADIC)
    name = [leaf(declarator.name, Kind.NAME, Slot.TARGET)] if declarator.name else []
    node.children = [*_full_type(node.get(Slot.TYPE), declarator), *name, *node.all(Slot.VALUE)]


def declaration(node: Node) -> list[Node]:
    """One node for each declared name, after any struct that the declaration defines."""
    base, declared = node.get(Slot.TYPE), []
    if base and base.kind is Kind.CLASS:
        declared.append(placed(base, None))
        name = base.get(Slot.NAME)
        base = leaf(name, Kind.TYPE, Slot.TYPE) if name else None
    defined = len(declared)
    for part in node.children:
        if part.slot is Slot.TARGET:
            declared.append(_declared(node, base, part))
            base = leaf(base, Kind.TYPE, Slot.TYPE) if base else None
        elif len(declared) > defined and part.slot is not Slot.TYPE:
            _attach_trailer(declared[-1], part)
    if len(declared) > defined:
        first = declared[defined]
        first.start = first.start if defined else node.start
        first.children[:0] = [placed(part, Slot.DECORATOR) for part in node.children if part.kind is Kind.DECORATOR]
    return declared


def _declared(statement: Node, base: Node | None, written: Node) -> Node:
    declarator = _read(written)
    node = leaf(written, Kind.ASSIGN, None)
    node.type, node.words = statement.type, tuple(word for word in statement.words if word != "=")
    node.children = _full_type(base, declarator)
    if declarator.name and declarator.signature:
        node.kind = Kind.FUNCTION
        result = [] if declarator.signature.get(Slot.TYPE) else node.children
        node.children = result + _signature_parts(node, declarator.name, declarator.signature)
        return shaped(node)
    mark(node, Trait.DECLARATION)
    if name := declarator.name:
        name.kind = Kind.NAME if name.kind in (Kind.LABEL, Kind.TYPE) else name.kind
        node.children.append(placed(name, Slot.TARGET))
    if value := declarator.value:
        mark(node, "=")
        node.children.append(construction(base, value.children, value) if value.type == "argument_list" else value)
    return node


def _attach_trailer(declared: Node, part: Node) -> None:
    if declared.kind is Kind.FUNCTION and part.slot is Slot.VALUE:
        mark(declared, Trait.ABSTRACT)
    elif part.kind is not Kind.DECORATOR:
        declared.children.append(part)
    declared.end = part.end


def construction(created: Node | None, arguments: list[Node], span: Node) -> Node:
    """The call that `T name(arguments)` makes."""
    call = leaf(span, Kind.CALL, Slot.VALUE)
    callee = [leaf(created, Kind.TYPE, Slot.CALLEE)] if created else []
    call.children = callee + put(Slot.ARGUMENT, arguments)
    return call


def type_definition(node: Node) -> list[Node] | None:
    """`typedef struct { } Name` is a CLASS of that name."""
    base, name = node.get(Slot.TYPE), _read(node.get(Slot.TARGET)).name
    if base and base.kind is Kind.CLASS and name:
        base.children = [leaf(name, Kind.TYPE, Slot.NAME), *(one for one in base.children if one.slot is not Slot.NAME)]
        base.start, base.end = node.start, node.end
        return [placed(base, None)]
    parameter(node)
    for part in node.all(Slot.TARGET):
        part.kind, part.slot = Kind.TYPE, Slot.NAME
    return None


def designated(node: Node) -> list[Node] | None:
    """`.a = 1` in an initialiser."""
    if len(node.children) == 2 and node.children[0].type == "field_designator" and node.children[0].children:
        return [named_pair(node.children[0].children[0], node.children[1])]
    return [joined(Kind.PAIR, node.children)] if node.children else None
