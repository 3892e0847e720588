from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.declarations import make_fields, split_declarators
from slopscan.syntax.toolkit.edits import leaf, mark, marking, move


def _spread(node: Node) -> None:
    mark(node, Trait.VARIADIC)
    node.children[-1:] = node.children[-1].children
    move(node, None, Slot.TYPE)


def _creation(node: Node) -> None:
    """The body of an anonymous class becomes a CLASS whose base is the type created."""
    body, created = node.children[-1], node.get(Slot.CALLEE)
    if created and created.type == "generic_type":
        created.kind, created.end, created.children = Kind.TYPE, created.children[0].end, []
    if body.kind is Kind.BLOCK and created:
        anonymous = node.children[-1] = leaf(body, Kind.CLASS, None)
        body.slot = Slot.BODY
        anonymous.children = [leaf(created, Kind.TYPE, Slot.BASE), body]


def _reference(node: Node) -> None:
    if len(node.children) == 1:
        node.kind = Kind.OTHER


JAVA = Language(
    name="java",
    suffixes=(".java",),
    grammar="tree_sitter_java:language",
    test_decorators=r"([\w.]+\.)?(Parameterized|Repeated)?Test",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "block class_body interface_body enum_body constructor_body annotation_type_body",
        Kind.FUNCTION: "method_declaration constructor_declaration compact_constructor_declaration lambda_expression",
        Kind.PARAMETER: "formal_parameter spread_parameter",
        Kind.CLASS: "class_declaration interface_declaration enum_declaration record_declaration"
        " annotation_type_declaration",
        Kind.FIELD: "enum_constant",
        Kind.DECORATOR: "annotation marker_annotation",
        Kind.IMPORT: "import_declaration",
        Kind.IF: "if_statement",
        Kind.TERNARY: "ternary_expression",
        Kind.LOOP: "for_statement enhanced_for_statement while_statement do_statement",
        Kind.SWITCH: "switch_expression",
        Kind.CASE: "switch_block_statement_group switch_rule",
        Kind.TRY: "try_statement try_with_resources_statement",
        Kind.HANDLER: "catch_clause",
        Kind.WITH: "synchronized_statement",
        Kind.RETURN: "return_statement",
        Kind.RAISE: "throw_statement",
        Kind.BREAK: "break_statement yield_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSERT: "assert_statement",
        Kind.ASSIGN: "variable_declarator assignment_expression update_expression resource",
        Kind.CALL: "method_invocation object_creation_expression explicit_constructor_invocation",
        Kind.MEMBER: "field_access method_reference",
        Kind.INDEX: "array_access",
        Kind.BINARY: "binary_expression instanceof_expression",
        Kind.UNARY: "unary_expression",
        Kind.CAST: "cast_expression",
        Kind.LIST: "array_initializer",
        Kind.PAIR: "element_value_pair",
        Kind.NAME: "identifier",
        Kind.TYPE: "type_identifier scoped_type_identifier integral_type floating_point_type boolean_type void_type",
        Kind.SELF: "this",
        Kind.STRING: "string_literal character_literal",
        Kind.NUMBER: "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal"
        " decimal_floating_point_literal hex_floating_point_literal",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "null_literal",
        Kind.COMMENT: "line_comment block_comment",
    },
    slots={
        "field": Slot.NAME,
        "array": Slot.OBJECT,
        "init": Slot.SETUP,
        "resources": Slot.SETUP,
        "constructor": Slot.CALLEE,
        "superclass": Slot.BASE,
        "interfaces": Slot.BASE,
        "interface_declaration>extends_interfaces": Slot.BASE,
        "object_creation_expression.type": Slot.CALLEE,
        "instanceof_expression.name": Slot.TARGET,
        "catch_formal_parameter>catch_type": Slot.TYPE,
        "catch_formal_parameter.name": Slot.TARGET,
        "try_statement>finally_clause": Slot.FINALLY,
        "try_with_resources_statement>finally_clause": Slot.FINALLY,
        "switch_expression.condition": Slot.VALUE,
        "switch_expression.body": None,
        "switch_block_statement_group>switch_label": Slot.PATTERN,
        "switch_rule>switch_label": Slot.PATTERN,
    },
    positions={
        "assert_statement": (Slot.CONDITION, Slot.VALUE),
        "update_expression": (Slot.TARGET,),
        "method_reference": (Slot.OBJECT, Slot.NAME),
        "synchronized_statement": (Slot.VALUE,),
        "modifiers": (Slot.DECORATOR,),
        "switch_block_statement_group": (Slot.BODY,),
        "switch_rule": (Slot.BODY,),
    },
    spliced="expression_statement parenthesized_expression argument_list formal_parameters inferred_parameters"
    " modifiers superclass super_interfaces extends_interfaces type_list catch_formal_parameter catch_type"
    " finally_clause resource_specification switch_block switch_label enum_body_declarations",
    dropped="string_fragment multiline_string_fragment escape_sequence",
    refiners={
        "local_variable_declaration field_declaration constant_declaration": split_declarators,
        "constructor_declaration compact_constructor_declaration": marking(Trait.CONSTRUCTOR),
        "annotation_type_declaration": marking(Trait.INTERFACE),
        "resource": marking(Trait.DECLARATION),
        "spread_parameter": _spread,
        "object_creation_expression": _creation,
        "record_declaration": lambda node: make_fields(node, node.all(Slot.PARAMETER)),
        "method_reference": _reference,
    },
)
