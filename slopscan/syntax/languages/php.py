from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import merge_stacked_cases
from slopscan.syntax.toolkit.builders import joined, member_of
from slopscan.syntax.toolkit.calls import call_keyword, mark_test
from slopscan.syntax.toolkit.declarations import share_head
from slopscan.syntax.toolkit.edits import mark, marking, move, of_type, put, unwrap, unwrap_single
from slopscan.syntax.toolkit.expressions import map_if_keyed

_PEST_TESTS = frozenset({"it", "test"})
_PEST_SUITES = frozenset({"describe"})


def _drop_sigil(name: Node | None) -> None:
    """A property is declared as `$a` and read as `->a`."""
    if name and name.type == "variable_name":
        name.start += 1


def _members(node: Node) -> list[Node]:
    """Gives each name of `private int $a, $b` the modifiers and the type."""
    members = of_type(node, "property_element", "const_element")
    for member in members:
        _drop_sigil(member.get(Slot.TARGET))
        member.words = (Trait.DECLARATION, *node.words, *member.words)
    return share_head(node, members)


def _method(node: Node) -> None:
    if node.text_of(Slot.NAME) == "__construct":
        mark(node, Trait.CONSTRUCTOR)
    above = node.source.data[max(0, node.start - 400) : node.start].rstrip()
    if above.endswith(b"*/") and b"@test" in above.rpartition(b"/**")[2].split():
        mark(node, Trait.TEST)


def _attribute(node: Node) -> None:
    node.slot = Slot.DECORATOR
    move(node, Slot.PARAMETER, Slot.ARGUMENT)


def _argument(node: Node) -> list[Node] | None:
    """Also an element of an array: either may have a key."""
    if len(node.children) < 2:
        return put(None, node.children)
    key, value = node.children[0], node.children[-1]
    node.kind, key.slot, value.slot = Kind.PAIR, Slot.KEY, Slot.VALUE
    if node.type == "argument":
        key.kind = Kind.LABEL
    return None


def _array(node: Node) -> None:
    node.words = ()
    map_if_keyed(node)


def _member(node: Node) -> None:
    """In `$a->$b` the member is chosen at run time, as in `$a[$b]`."""
    name = node.get(Slot.NAME)
    if not name or name.type == "name":
        return
    if node.type == "scoped_property_access_expression":
        _drop_sigil(name)
    elif node.kind is Kind.MEMBER:
        node.kind, name.slot = Kind.INDEX, Slot.KEY
    else:
        name.slot = Slot.KEY
        node.children[:2] = [joined(Kind.INDEX, node.children[:2], slot=Slot.CALLEE)]


def _call(node: Node) -> None:
    mark_test(node, node.text_of(Slot.CALLEE), _PEST_TESTS, _PEST_SUITES)


def _construct(node: Node) -> None:
    """`echo`, `print`, `exit` and `unset` are keywords that read as calls."""
    values = [
        value
        for child in node.children
        for value in (child.children if child.type == "sequence_expression" else [child])
    ]
    call_keyword(node, node.type.partition("_")[0], values)


def _binary(node: Node) -> None:
    if not node.words:
        node.words = (".",)


def _ternary(node: Node) -> None:
    if len(node.children) == 2:
        node.kind, node.words = Kind.BINARY, ("?:",)
        node.children[0].slot, node.children[1].slot = Slot.LEFT, Slot.RIGHT


def _namespace(node: Node) -> None:
    if not node.get(Slot.BODY):
        node.kind = Kind.OTHER


def _qualified(node: Node) -> list[Node]:
    """`A\\B` is a member of its namespace, and `\\B` is just `B`."""
    if len(node.children) == 2:
        prefix, name = node.children
        prefix.kind, prefix.children, prefix.words = Kind.NAME, [], ()
        return [member_of(prefix, name)]
    return node.children


PHP = Language(
    name="php",
    suffixes=(".php",),
    grammar="tree_sitter_php:language_php",
    declares_variables=False,
    self_names=frozenset({b"$this"}),
    test_names=r"test",
    test_decorators=r"([\w\\]*\\)?Test",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "compound_statement colon_block declaration_list enum_declaration_list",
        Kind.FUNCTION: "function_definition method_declaration anonymous_function arrow_function property_hook",
        Kind.PARAMETER: "simple_parameter variadic_parameter property_promotion_parameter",
        Kind.CLASS: "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class",
        Kind.FIELD: "enum_case",
        Kind.NAMESPACE: "namespace_definition",
        Kind.DECORATOR: "attribute",
        Kind.IMPORT: "namespace_use_declaration require_expression require_once_expression include_expression"
        " include_once_expression",
        Kind.IF: "if_statement else_if_clause",
        Kind.TERNARY: "conditional_expression",
        Kind.LOOP: "for_statement foreach_statement while_statement do_statement",
        Kind.SWITCH: "switch_statement match_expression",
        Kind.CASE: "case_statement default_statement match_conditional_expression match_default_expression",
        Kind.TRY: "try_statement",
        Kind.HANDLER: "catch_clause",
        Kind.RETURN: "return_statement",
        Kind.RAISE: "throw_expression",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSIGN: "assignment_expression augmented_assignment_expression reference_assignment_expression"
        " update_expression static_variable_declaration property_element const_element",
        Kind.CALL: "function_call_expression member_call_expression nullsafe_member_call_expression"
        " scoped_call_expression object_creation_expression echo_statement print_intrinsic exit_statement"
        " unset_statement",
        Kind.MEMBER: "member_access_expression nullsafe_member_access_expression class_constant_access_expression"
        " scoped_property_access_expression",
        Kind.INDEX: "subscript_expression",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_op_expression error_suppression_expression clone_expression",
        Kind.YIELD: "yield_expression",
        Kind.SPREAD: "variadic_unpacking",
        Kind.CAST: "cast_expression",
        Kind.LIST: "array_creation_expression list_literal pair",
        Kind.NAME: "name variable_name relative_scope",
        Kind.TYPE: "primitive_type cast_type bottom_type",
        Kind.STRING: "string encapsed_string heredoc nowdoc shell_command_expression text",
        Kind.NUMBER: "integer float",
        Kind.BOOLEAN: "boolean",
        Kind.NULL: "null",
        Kind.COMMENT: "comment",
    },
    slots={
        "scope": Slot.OBJECT,
        "default_value": Slot.VALUE,
        "initialize": Slot.SETUP,
        "conditional_expressions": Slot.PATTERN,
        "return_expression": Slot.BODY,
        "attributes": Slot.DECORATOR,
        "heredoc.value": None,
        "catch_clause.name": Slot.TARGET,
        "case_statement.value": Slot.PATTERN,
        "update_expression.argument": Slot.TARGET,
        "try_statement>finally_clause": Slot.FINALLY,
        "object_creation_expression>arguments": Slot.ARGUMENT,
        "anonymous_class>arguments": Slot.ARGUMENT,
        **{f"{switch}.condition": Slot.VALUE for switch in ("switch_statement", "match_expression")},
        **{f"{switch}.body": None for switch in ("switch_statement", "match_expression")},
        **{
            f"{owner}>{clause}": Slot.BASE
            for owner in ("class_declaration", "interface_declaration", "enum_declaration", "anonymous_class")
            for clause in ("base_clause", "class_interface_clause")
        },
    },
    positions={
        "foreach_statement": (Slot.VALUE, Slot.TARGET, Slot.BODY),
        "subscript_expression": (Slot.OBJECT, Slot.KEY),
        "class_constant_access_expression": (Slot.OBJECT, Slot.NAME),
        "const_element": (Slot.TARGET, Slot.VALUE),
        "object_creation_expression": (Slot.CALLEE,),
        "case_statement": (Slot.BODY,),
        "default_statement": (Slot.BODY,),
    },
    spliced="expression_statement parenthesized_expression arguments formal_parameters else_clause finally_clause"
    " switch_block match_block match_condition_list base_clause class_interface_clause function_static_declaration",
    dropped="php_tag php_end_tag string_content escape_sequence heredoc_start heredoc_end nowdoc_body empty_statement",
    modifiers="visibility_modifier static_modifier abstract_modifier final_modifier readonly_modifier var_modifier"
    " reference_modifier",
    refiners={
        "attribute_list attribute_group type_list heredoc_body by_ref text_interpolation": unwrap,
        "named_type": unwrap_single,
        "qualified_name": _qualified,
        "property_declaration const_declaration": _members,
        "method_declaration": _method,
        "attribute": _attribute,
        "argument array_element_initializer": _argument,
        "array_creation_expression": _array,
        "member_access_expression nullsafe_member_access_expression scoped_property_access_expression"
        " member_call_expression nullsafe_member_call_expression scoped_call_expression": _member,
        "function_call_expression": _call,
        "echo_statement print_intrinsic exit_statement unset_statement": _construct,
        "binary_expression": _binary,
        "conditional_expression": _ternary,
        "namespace_definition": _namespace,
        "switch_statement": merge_stacked_cases,
        "variadic_parameter": marking(Trait.VARIADIC),
        "static_variable_declaration": marking(Trait.DECLARATION),
    },
)
