import re

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages import c, declarators
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import member_of, named_pair, surround
from slopscan.syntax.toolkit.edits import leaf, leaf_at, mark, of_type, placed, unwrap

_SELECTOR = re.compile(rb"@selector\s*\(\s*(\w+)")
_WITH_BODY = ("method_definition", "block_literal", "try_statement", "catch_clause", "synchronized_statement")
_CONSTANTS = {"nil": Kind.NULL, "Nil": Kind.NULL, "YES": Kind.BOOLEAN, "NO": Kind.BOOLEAN, "self": Kind.SELF}


def _identifier(node: Node) -> None:
    node.kind = _CONSTANTS.get(node.text, Kind.NAME)


def _class(node: Node) -> None:
    name = next((child for child in node.children if child.kind is Kind.NAME), None)
    if not name:
        node.kind = Kind.ERROR
        return
    adopted = of_type(node, "parameterized_arguments", "protocol_reference_list")
    bases = [*node.all(Slot.BASE), *(base for group in adopted for base in group.children)]
    members = [child for child in node.children if child.slot is None and child is not name and child not in adopted]
    if node.type == "class_implementation":
        # It implements the `@interface` of its name, which is where the superclass and protocols are listed.
        bases = bases or [name]
    if node.type == "protocol_declaration":
        mark(node, Trait.INTERFACE)
    elif node.type == "class_implementation" or node.source.data[name.end : name.end + 2].lstrip().startswith(b"("):
        mark(node, Trait.EXTENSION)
    body = leaf_at(node, Kind.BLOCK, Slot.BODY, max(part.end for part in (name, *bases)), node.end)
    body.children = members
    node.children = [placed(name, Slot.NAME), *(leaf(base, Kind.TYPE, Slot.BASE) for base in bases), body]


def _field(node: Node) -> list[Node]:
    for part in node.children:
        if part.type == "struct_declarator" and part.children:
            part.slot, part.children[0].slot = Slot.TARGET, Slot.TARGET
        elif not node.get(Slot.TYPE):
            part.slot = Slot.TYPE
    return declarators.declaration(node)


def _method(node: Node) -> None:
    """It is named by the first part of its selector. Each later part labels a parameter."""
    parts: list[Node] = []
    label = None
    for child in node.children:
        if child.kind is Kind.NAME and not node.get(Slot.NAME):
            parts.append(placed(child, Slot.NAME))
        elif child.kind is Kind.NAME:
            label = child
        else:
            parts.append(child)
        if child.kind is Kind.PARAMETER and label:
            child.children.insert(0, leaf(label, Kind.LABEL, Slot.KEY))
            child.start, label = label.start, None
            mark(child, Trait.KEYWORD)
    name = node.text_of(Slot.NAME)
    node.children, node.words = parts, (Trait.STATIC,) if "+" in node.words else ()
    if name.startswith("init") and not name[4:5].islower():
        mark(node, Trait.CONSTRUCTOR)


def _message(node: Node) -> None:
    receiver, selector = node.get(Slot.OBJECT), node.all(Slot.NAME)
    if not receiver or not selector:
        node.kind = Kind.ERROR
        return
    parts = [placed(member_of(receiver, selector[0]), Slot.CALLEE)]
    label = None
    for child in node.children[node.children.index(selector[0]) + 1 :]:
        if child.slot is Slot.NAME:
            label = child
        else:
            parts.append(placed(named_pair(label, child) if label else child, Slot.ARGUMENT))
            label = None
    node.children = parts
    if selector[0].text == "raise" and (receiver.text == "NSException" or len(parts) == 1):
        surround(node, Kind.RAISE, Slot.VALUE, "raise")


def _handler(node: Node) -> None:
    """`@catch (id error)` catches everything, like `@catch (...)`."""
    parts = [part for caught in of_type(node, "type_name") for part in caught.children]
    names = [part.get(Slot.TARGET) or part for part in parts[1:]]
    node.children = [
        *(placed(part, Slot.TYPE) for part in parts[:1] if part.text != "id"),
        *(placed(name, Slot.TARGET) for name in names if name.kind is Kind.NAME),
        *node.all(Slot.BODY),
    ]


def _loop(node: Node) -> None:
    if "in" in node.words and len(node.children) > 2:
        *head, target, items, body = node.children
        node.children = [*head, placed(target.get(Slot.TARGET) or target, Slot.TARGET)]
        node.children += [placed(items, Slot.VALUE), placed(body, Slot.BODY)]


def _block_literal(node: Node) -> None:
    node.words = ()
    for result in of_type(node, "type_name"):
        signatures = of_type(result, "abstract_function_declarator")
        node.children[:1] = [part for signature in signatures for part in signature.all(Slot.PARAMETER)]


def _block(node: Node) -> None:
    c.block(node)
    if "@autoreleasepool" in node.words:
        surround(node, Kind.WITH, Slot.BODY, *node.words)


def _function(node: Node) -> None:
    """After a bare macro such as `NS_ASSUME_NONNULL_BEGIN`, `typedef NS_ENUM(…) {` reads as a function."""
    declarators.function_definition(node)
    if node.text_of(Slot.NAME) in ("NS_ENUM", "NS_OPTIONS"):
        node.kind = Kind.ERROR


def _selector(node: Node) -> None:
    """`@selector(name:)` is a use of the method."""
    if name := _SELECTOR.match(node.source.data, node.start, node.end):
        node.children, node.words = [leaf_at(node, Kind.LABEL, None, *name.span(1))], (node.text,)


OBJC = c.extend(
    Language(
        name="objc",
        suffixes=(".m", ".mm"),
        grammar="tree_sitter_objc:language",
        test_names=r"test",
        kinds={
            Kind.FUNCTION: "method_definition method_declaration block_literal",
            Kind.PARAMETER: "method_parameter",
            Kind.CLASS: "class_interface class_implementation protocol_declaration",
            Kind.IMPORT: "module_import",
            Kind.TRY: "try_statement",
            Kind.HANDLER: "catch_clause",
            Kind.WITH: "synchronized_statement",
            Kind.RAISE: "throw_statement",
            Kind.CALL: "message_expression",
            Kind.LIST: "array_literal",
            Kind.MAP: "dictionary_literal",
            Kind.PAIR: "dictionary_pair",
            Kind.TYPE: "typedefed_specifier",
        },
        slots={
            "receiver": Slot.OBJECT,
            "method": Slot.NAME,
            "superclass": Slot.BASE,
            "category": Slot.KEY,
            "try_statement>finally_clause": Slot.FINALLY,
            "block_literal>parameter_list": Slot.PARAMETER,
            **{
                f"{parent}>{child}": slot
                for parent in ("method_definition", "method_declaration", "method_parameter")
                for child, slot in (("method_type", Slot.TYPE), ("method_parameter", Slot.PARAMETER))
            },
            **{f"{parent}>compound_statement": Slot.BODY for parent in _WITH_BODY},
            "method_parameter>identifier": Slot.TARGET,
        },
        positions={"dictionary_pair": (Slot.KEY, Slot.VALUE), "synchronized_statement": (Slot.VALUE,)},
        dropped="property_attributes_declaration visibility_specification",
        refiners={
            "identifier": _identifier,
            "class_interface class_implementation protocol_declaration": _class,
            "implementation_definition instance_variables instance_variable property_declaration method_type"
            " qualified_protocol_interface_declaration finally_clause at_expression": unwrap,
            "struct_declaration": _field,
            "method_definition method_declaration": _method,
            "function_definition": _function,
            "message_expression": _message,
            "selector_expression": _selector,
            "catch_clause": _handler,
            "for_statement": _loop,
            "block_literal": _block_literal,
            "compound_statement": _block,
        },
    )
)
