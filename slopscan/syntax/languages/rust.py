import re
from itertools import pairwise

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.calls import raise_as
from slopscan.syntax.toolkit.edits import leaf_at, mark, marking, move, replace, wrap
from slopscan.syntax.toolkit.expressions import expand_shorthand, label_after_dot
from slopscan.syntax.toolkit.results import return_last_value

_PANICS = frozenset({"panic", "unreachable", "todo", "unimplemented", "bail"})


def _item(node: Node) -> None:
    if "pub" not in node.words:
        mark(node, Trait.PRIVATE)


def _function(node: Node) -> None:
    _item(node)
    if (body := node.get(Slot.BODY)) and node.get(Slot.TYPE):
        return_last_value(body)
    first = node.get(Slot.PARAMETER)
    if first and first.type == "self_parameter":
        first.slot = Slot.RECEIVER


def _closure(node: Node) -> None:
    if (body := node.get(Slot.BODY)) and body.kind is Kind.BLOCK:
        return_last_value(body)


def _publish_methods(node: Node, *traits: Trait) -> None:
    for member in node.statements():
        member.words = (*(word for word in member.words if word != Trait.PRIVATE), *traits)


def _trait(node: Node) -> None:
    _item(node)
    mark(node, Trait.INTERFACE)
    _publish_methods(node)


def _impl(node: Node) -> None:
    mark(node, Trait.EXTENSION)
    name = node.get(Slot.NAME)
    if name and name.type == "generic_type":
        name.children[0].slot = Slot.NAME
        replace(node, [name], name.children[0])
    if node.get(Slot.BASE):
        _publish_methods(node, Trait.OVERRIDE)


def _constant(node: Node) -> None:
    _item(node)
    mark(node, Trait.DECLARATION)


def _arm(node: Node) -> None:
    if not node.get(Slot.CONDITION) and re.fullmatch(r"[a-z_]\w*", node.text_of(Slot.PATTERN)):
        mark(node, Trait.DEFAULT)


def _identifier(node: Node) -> None:
    """A capitalised name is a constant, variant or type, so a pattern never binds it."""
    first = node.source.data[node.start : node.start + 1]
    if first == b"N" and node.text == "None":
        node.kind = Kind.NULL
    elif first.isupper() and node.slot is not Slot.NAME:
        node.kind = Kind.TYPE


def _path(node: Node) -> None:
    """What stands before `::` is a module or type, even where a local has its name."""
    if (head := node.get(Slot.OBJECT)) and head.kind is Kind.NAME:
        head.kind = Kind.TYPE


def _pattern(node: Node) -> list[Node]:
    move(node, None, Slot.PATTERN)
    if not node.get(Slot.PATTERN):
        node.children.insert(0, leaf_at(node, Kind.NAME, Slot.PATTERN, node.start, node.start + 1))
    return node.children


def _field_pattern(node: Node) -> None:
    if len(node.children) == 1:
        node.start = node.children[0].start
        expand_shorthand(node)


def _generic_function(node: Node) -> list[Node]:
    return node.children[:1]


def _tokens(node: Node) -> None:
    """A macro's arguments are not parsed. A name after `.` is at least known to be a member."""
    for child in node.children:
        label_after_dot(child)


def _macro(node: Node) -> None:
    tree = node.children[-1]
    if tree.type == "token_tree":
        node.children[-1:] = _macro_arguments(tree)
    if (name := node.text_of(Slot.CALLEE)) in _PANICS:
        raise_as(node, name)


def _macro_arguments(tree: Node) -> list[Node]:
    """Splits a token tree at its commas. An argument of several tokens is one OTHER node over them."""
    data = tree.source.data
    groups, starts, ends = [tree.children[:1]], [tree.start + 1], []
    for previous, child in pairwise(tree.children):
        if (comma := data.find(b",", previous.end, child.start)) >= 0:
            groups.append([])
            ends.append(comma)
            starts.append(comma + 1)
        groups[-1].append(child)
    arguments = []
    for group, start, end in zip(groups, starts, [*ends, tree.end - 1], strict=True):
        if group:
            argument = _span_tokens(group, start, end)
            argument.slot = Slot.ARGUMENT
            arguments.append(argument)
    return arguments


def _span_tokens(group: list[Node], start: int, end: int) -> Node:
    source = group[0].source
    edges = [start, *(edge for part in group for edge in (part.start, part.end)), end]
    between = (source.slice(*edges[at : at + 2]).strip(", \t\n") for at in range(0, len(edges), 2))
    operators = tuple(gap for gap in between if gap and not gap.startswith(("//", "/*")))
    if len(group) == 1 and not operators:
        return group[0]
    node = wrap(group, Kind.OTHER)
    node.type, node.words = "tokens", operators
    node.start -= len(source.data[start : node.start].lstrip())
    return node


RUST = Language(
    name="rust",
    suffixes=(".rs",),
    grammar="tree_sitter_rust:language",
    test_decorators=r"(\w+::)?(test|rstest|test_case|quickcheck)",
    test_regions=r"^#\[(cfg\((all\()?test\b|(\w+::)?test\b)",
    kinds={
        Kind.MODULE: "source_file",
        Kind.BLOCK: "block declaration_list field_declaration_list enum_variant_list",
        Kind.FUNCTION: "function_item function_signature_item closure_expression",
        Kind.PARAMETER: "parameter self_parameter",
        Kind.CLASS: "struct_item enum_item union_item trait_item impl_item",
        Kind.FIELD: "field_declaration enum_variant",
        Kind.NAMESPACE: "mod_item",
        Kind.DECORATOR: "attribute_item",
        Kind.IMPORT: "use_declaration extern_crate_declaration",
        Kind.IF: "if_expression",
        Kind.LOOP: "for_expression while_expression loop_expression",
        Kind.SWITCH: "match_expression",
        Kind.CASE: "match_arm",
        Kind.RETURN: "return_expression",
        Kind.BREAK: "break_expression",
        Kind.CONTINUE: "continue_expression",
        Kind.ASSIGN: "let_declaration let_condition const_item static_item assignment_expression"
        " compound_assignment_expr",
        Kind.CALL: "call_expression macro_invocation",
        Kind.MEMBER: "field_expression scoped_identifier scoped_type_identifier",
        Kind.INDEX: "index_expression",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_expression reference_expression try_expression",
        Kind.AWAIT: "await_expression",
        Kind.CAST: "type_cast_expression",
        Kind.LIST: "array_expression tuple_expression unit_expression",
        Kind.MAP: "struct_expression",
        Kind.PAIR: "field_initializer field_pattern",
        Kind.NAME: "identifier",
        Kind.LABEL: "field_identifier lifetime label",
        Kind.TYPE: "type_identifier primitive_type",
        Kind.SELF: "self",
        Kind.STRING: "string_literal raw_string_literal char_literal",
        Kind.NUMBER: "integer_literal float_literal",
        Kind.BOOLEAN: "boolean_literal",
        Kind.COMMENT: "line_comment block_comment",
    },
    slots={
        "pattern": Slot.TARGET,
        "field": Slot.NAME,
        "path": Slot.OBJECT,
        "macro": Slot.CALLEE,
        "trait": Slot.BASE,
        "impl_item.type": Slot.NAME,
        "trait_item.bounds": Slot.BASE,
        "field_expression.value": Slot.OBJECT,
        "match_expression.body": None,
        "match_arm.pattern": None,
        "match_arm.value": Slot.BODY,
        "struct_expression.name": Slot.TYPE,
        "struct_expression.body": None,
        "enum_variant.body": Slot.TYPE,
        "field_initializer.field": Slot.KEY,
        "field_pattern.name": Slot.KEY,
        "field_pattern.pattern": Slot.VALUE,
        "self_parameter>self": Slot.TARGET,
    },
    positions={"index_expression": (Slot.OBJECT, Slot.KEY)},
    spliced="expression_statement parenthesized_expression arguments parameters closure_parameters else_clause"
    " match_block function_modifiers field_initializer_list trait_bounds unsafe_block",
    dropped="string_content escape_sequence empty_statement shebang",
    modifiers="visibility_modifier mutable_specifier",
    refiners={
        "function_item function_signature_item": _function,
        "closure_expression": _closure,
        "struct_item enum_item union_item type_item field_declaration": _item,
        "trait_item": _trait,
        "impl_item": _impl,
        "let_declaration let_condition": marking(Trait.DECLARATION),
        "const_item static_item": _constant,
        "identifier": _identifier,
        "scoped_identifier scoped_type_identifier": _path,
        "match_arm": _arm,
        "match_pattern": _pattern,
        "field_pattern": _field_pattern,
        "shorthand_field_initializer": expand_shorthand,
        "generic_function": _generic_function,
        "token_tree": _tokens,
        "macro_invocation": _macro,
    },
)
