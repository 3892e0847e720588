import re

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages.precedence import parenthesized, suffix
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import joined, member_of, named_pair
from slopscan.syntax.toolkit.calls import absorb_trailing_closure, builtin_statement, mark_titled_test
from slopscan.syntax.toolkit.declarations import accessors_as_methods, fields_from_parameters, keep_written
from slopscan.syntax.toolkit.edits import (
    find_in_gaps,
    leaf,
    leaf_at,
    mark,
    marking,
    move,
    of_type,
    placed,
    put,
    put_in_order,
    remove,
    unwrap,
    wrap,
)
from slopscan.syntax.toolkit.expressions import assign_if_increment, type_test
from slopscan.syntax.toolkit.results import finish_lambda, return_block_result

_KEYWORDS = {
    "null": Kind.NULL,
    "true": Kind.BOOLEAN,
    "false": Kind.BOOLEAN,
    "break": Kind.BREAK,
    "continue": Kind.CONTINUE,
}
_TEMPLATE_NAME = re.compile(rb"\\.|\$([A-Za-z_]\w*)")
_TESTS = frozenset({"test", "it", "should", "then", "Then", "scenario", "expect", "xtest", "xit"})
_SUITES = frozenset({"describe", "context", "given", "Given", "When", "feature"})
_TYPES = ("user_type", "nullable_type", "function_type", "non_nullable_type", "parenthesized_type")


def _identifier(node: Node) -> None:
    node.kind = _KEYWORDS.get(node.text, Kind.NAME)


def _labelled(node: Node) -> list[Node] | None:
    """The grammar takes `break@outer` for a label and an expression."""
    word = node.text[: len("continue@")].partition("@")[0]
    if word not in ("break", "continue"):
        return node.children[-1:]
    node.kind, node.children = _KEYWORDS[word], [leaf(label, Kind.LABEL, None) for label in node.children[-1:]]
    return None


def _type(node: Node) -> None:
    for child in node.children:
        if child.kind is Kind.NAME:
            child.kind = Kind.TYPE
    if len(node.children) == 1:
        node.kind, node.children = Kind.TYPE, []


def _string(node: Node) -> None:
    """The grammar finds `${name}` but, in a string of one line, not `$name`."""
    names = [leaf_at(node, Kind.NAME, None, *name.span(1)) for name in find_in_gaps(node, _TEMPLATE_NAME)]
    node.children, node.words = sorted(node.children + names, key=lambda child: child.start), ()


def _class(node: Node) -> None:
    if "companion" in node.words:
        for member in node.statements():
            mark(member, Trait.STATIC)
    fields_from_parameters(node)


def _binding(node: Node) -> None:
    """The name, type and default of a parameter or variable."""
    rest = [child for child in node.children if child.kind is not Kind.DECORATOR]
    for child in rest:
        child.slot = Slot.TARGET if child is rest[0] else Slot.TYPE if child.type in _TYPES else Slot.VALUE


def _variable(node: Node) -> list[Node]:
    _binding(node)
    return node.children


def _parameters(node: Node) -> list[Node]:
    """The grammar leaves modifiers and defaults beside their parameter."""
    parameters: list[Node] = []
    modifiers = None
    for child in node.children:
        if child.type == "parameter_modifiers":
            modifiers = child
        elif child.kind is Kind.PARAMETER:
            parameters.append(child)
            if modifiers:
                child.children[:0], child.start = modifiers.children, modifiers.start
                mark(child, *(Trait.VARIADIC if word == "vararg" else word for word in modifiers.words))
            modifiers = None
        elif parameters:
            parameters[-1].children.append(placed(child, Slot.VALUE))
            parameters[-1].end = child.end
    return put(Slot.PARAMETER, parameters)


def _lambda_parameters(node: Node) -> list[Node]:
    groups: list[list[Node]] = []
    for child in node.children:
        if child.slot is Slot.TYPE and groups:
            groups[-1].append(child)
        else:
            groups.append([placed(child, Slot.TARGET)])
    return [joined(Kind.PARAMETER, group) for group in groups]


def _function(node: Node) -> None:
    name = node.get(Slot.NAME)
    for position, child in enumerate(node.children):
        if child.type in _TYPES and name and child.start < name.start:
            node.children[position] = placed(wrap([child], Kind.PARAMETER, Slot.TYPE), Slot.RECEIVER)
        elif child.type in _TYPES:
            child.slot = Slot.TYPE
        elif child.kind is Kind.BLOCK:
            child.slot = Slot.BODY
        elif node.type == "setter" and child.kind is Kind.NAME:
            child.slot = Slot.PARAMETER
    if "suspend" in node.words:
        mark(node, Trait.ASYNC)
    if node.type == "anonymous_initializer":
        mark(node, Trait.CONSTRUCTOR)


def _function_body(node: Node) -> list[Node] | None:
    if "=" not in node.words:
        return node.children
    node.kind = Kind.BLOCK
    return_block_result(node)
    return None


def _property(node: Node) -> list[Node]:
    mark(node, Trait.DECLARATION)
    written = keep_written(node, of_type(node, "getter", "setter"))
    for child in node.children:
        if child.slot is None and child.type not in (*_TYPES, "type_parameters", "getter", "setter"):
            child.slot = Slot.VALUE
    return accessors_as_methods(node, written, is_stored=node.get(Slot.VALUE) is not None)


def _lambda(node: Node) -> None:
    body = leaf(node, Kind.BLOCK, Slot.BODY)
    body.children = remove(node, [child for child in node.children if child.slot is None])
    body.start = node.children[-1].end if node.children else node.start
    node.children.append(body)
    node.words = ()
    finish_lambda(node)


def _argument(node: Node) -> list[Node]:
    return [named_pair(*node.children)] if "=" in node.words and len(node.children) == 2 else node.children


def _call(node: Node) -> None:
    absorb_trailing_closure(node)
    target = node.children[0]
    if target.kind is Kind.STRING and node.children[-1].kind is Kind.FUNCTION:
        # Kotest's `"title" { }`.
        node.children.insert(1, leaf(target, Kind.STRING, Slot.ARGUMENT))
        mark(node.children[-1], Trait.TEST)
    elif target.kind is Kind.NAME:
        mark_titled_test(node, target.text, _TESTS, _SUITES)
        builtin_statement(node, ("TODO", "error"))


def _member(node: Node) -> None:
    if len(node.children) == 2:
        node.children[0].slot, node.children[1].slot = Slot.OBJECT, Slot.NAME
    else:
        node.kind = Kind.OTHER


def _infix(node: Node) -> None:
    if len(node.children) == 3:
        left, name, right = node.children
        member = member_of(left, name)
        node.kind, node.children = Kind.CALL, [placed(member, Slot.CALLEE), placed(right, Slot.ARGUMENT)]


def _membership(node: Node) -> None:
    node.words = ("not in",) if "!in" in node.words else node.words


def _if(node: Node) -> None:
    put_in_order([child for child in node.children if child.slot is None], Slot.BODY, Slot.ELSE)


def _for(node: Node) -> None:
    put_in_order([child for child in node.children if child.slot is None], Slot.VALUE, Slot.BODY)


def _subject(node: Node) -> list[Node]:
    if node.get(Slot.TARGET):
        move(node, None, Slot.VALUE)
        return [joined(Kind.ASSIGN, node.children, "=", Trait.DECLARATION)]
    return node.children


def _entry(node: Node) -> None:
    node.words = (Trait.DEFAULT,) if "else" in node.words else ()


KOTLIN = Language(
    name="kotlin",
    suffixes=(".kt", ".kts"),
    grammar="tree_sitter_kotlin:language",
    test_decorators=r"([\w.]+\.)?(Parameterized|Repeated)?Test",
    kinds={
        Kind.MODULE: "source_file",
        Kind.BLOCK: "block class_body enum_class_body",
        Kind.FUNCTION: "function_declaration anonymous_function lambda_literal secondary_constructor"
        " anonymous_initializer getter setter",
        Kind.PARAMETER: "parameter class_parameter",
        Kind.CLASS: "class_declaration object_declaration companion_object object_literal",
        Kind.FIELD: "enum_entry",
        Kind.DECORATOR: "annotation",
        Kind.IMPORT: "import",
        Kind.IF: "if_expression",
        Kind.LOOP: "for_statement while_statement do_while_statement",
        Kind.SWITCH: "when_expression",
        Kind.CASE: "when_entry",
        Kind.TRY: "try_expression",
        Kind.HANDLER: "catch_block",
        Kind.RETURN: "return_expression",
        Kind.RAISE: "throw_expression",
        Kind.ASSIGN: "property_declaration assignment",
        Kind.CALL: "call_expression constructor_invocation",
        Kind.MEMBER: "navigation_expression",
        Kind.INDEX: "index_expression",
        Kind.BINARY: "binary_expression is_expression in_expression range_expression",
        Kind.UNARY: "unary_expression",
        Kind.SPREAD: "spread_expression",
        Kind.CAST: "as_expression",
        Kind.LIST: "collection_literal multi_variable_declaration",
        Kind.NAME: "identifier",
        Kind.SELF: "this_expression",
        Kind.STRING: "string_literal multiline_string_literal character_literal",
        Kind.NUMBER: "number_literal float_literal",
        Kind.COMMENT: "line_comment block_comment",
    },
    slots={
        "modifiers>annotation": Slot.DECORATOR,
        "parameter_modifiers>annotation": Slot.DECORATOR,
        "lambda_literal>lambda_parameters": Slot.PARAMETER,
        "property_declaration>multi_variable_declaration": Slot.TARGET,
        "for_statement>multi_variable_declaration": Slot.TARGET,
        "call_expression>type_arguments": Slot.TYPE,
        "call_expression>value_arguments": Slot.ARGUMENT,
        "call_expression>annotated_lambda": Slot.ARGUMENT,
        "as_expression.left": Slot.VALUE,
        "as_expression.right": Slot.TYPE,
        "when_expression>when_subject": Slot.VALUE,
        "when_entry.condition": Slot.PATTERN,
        "return_expression.label": Slot.KEY,
        "try_expression>block": Slot.BODY,
        "try_expression>finally_block": Slot.FINALLY,
        "catch_block>block": Slot.BODY,
        "catch_block>identifier": Slot.TARGET,
        "catch_block>user_type": Slot.TYPE,
        "enum_entry>identifier": Slot.TARGET,
        "enum_entry>value_arguments": Slot.ARGUMENT,
        **{
            f"{owner}>{child}": slot
            for owner in ("class_declaration", "object_declaration", "companion_object", "object_literal")
            for child, slot in (
                ("delegation_specifiers", Slot.BASE),
                ("class_body", Slot.BODY),
                ("enum_class_body", Slot.BODY),
            )
        },
    },
    positions={
        "call_expression": (Slot.CALLEE, Slot.ARGUMENT),
        "constructor_invocation": (Slot.CALLEE, Slot.ARGUMENT),
        "index_expression": (Slot.OBJECT, Slot.KEY),
        "range_expression": (Slot.LEFT, Slot.RIGHT),
        **dict.fromkeys(["while_statement", "do_while_statement", "when_entry"], (Slot.BODY,)),
    },
    spliced="modifiers value_arguments annotated_lambda delegation_specifiers delegation_specifier class_parameters"
    " property_delegate type_projection",
    dropped="string_content escape_sequence shebang label",
    modifiers="class_modifier member_modifier visibility_modifier function_modifier property_modifier"
    " inheritance_modifier parameter_modifier platform_modifier",
    refiners={
        "identifier": _identifier,
        "labeled_expression": _labelled,
        "user_type": _type,
        "string_literal multiline_string_literal": _string,
        "class_declaration object_declaration companion_object": _class,
        "primary_constructor interpolation finally_block": unwrap,
        "parameter class_parameter": _binding,
        "variable_declaration": _variable,
        "function_value_parameters": _parameters,
        "lambda_parameters": _lambda_parameters,
        "function_declaration anonymous_function secondary_constructor anonymous_initializer getter setter": _function,
        "function_body": _function_body,
        "property_declaration": _property,
        "lambda_literal": _lambda,
        "value_argument": _argument,
        "call_expression": suffix(_call),
        "navigation_expression": suffix(_member),
        "index_expression": suffix(marking()),
        "parenthesized_expression": parenthesized,
        "infix_expression": _infix,
        "unary_expression": assign_if_increment,
        "is_expression": type_test,
        "in_expression": _membership,
        "if_expression": _if,
        "for_statement": _for,
        "when_subject": _subject,
        "when_entry": _entry,
    },
)
