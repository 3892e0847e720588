from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.calls import convert_call
from slopscan.syntax.toolkit.edits import leaf, mark, marking


def _named(node: Node) -> None:
    if not node.text_of(Slot.NAME)[:1].isupper():
        mark(node, Trait.PRIVATE)


def _one_per_name(node: Node) -> list[Node] | None:
    """Splits `a, b int` in two."""
    names, declared = node.all(Slot.NAME), node.get(Slot.TYPE)
    if len(names) < 2 or not declared:
        return None
    parts = [leaf(node, node.kind, None) for _ in names]
    for part, name in zip(parts, names, strict=True):
        name.slot = Slot.TARGET
        part.children = [name, declared if part is parts[-1] else leaf(declared, Kind.TYPE, Slot.TYPE)]
    return parts


def _type_spec(node: Node) -> None:
    _named(node)
    declared = node.get(Slot.TYPE)
    if not declared or declared.type not in ("struct_type", "interface_type"):
        return
    node.kind = Kind.CLASS
    declared.kind, declared.slot = Kind.BLOCK, Slot.BODY
    mark(node, Trait.INTERFACE if declared.type == "interface_type" else "struct")
    embedded = [part for part in declared.children if not (part.get(Slot.NAME) or part.get(Slot.TARGET))]
    declared.children = [part for part in declared.children if part not in embedded]
    node.children[-1:-1] = [leaf(part, Kind.TYPE, Slot.BASE) for part in embedded]


def _variables(node: Node) -> None:
    _named(node)
    mark(node, Trait.DECLARATION)


def _call(node: Node) -> None:
    if node.text_of(Slot.CALLEE) == "panic":
        convert_call(node, Kind.RAISE)


def _loop(node: Node) -> None:
    if len(node.children) == 2 and node.children[0].slot is None:
        node.children[0].slot = Slot.CONDITION


def _element(node: Node) -> None:
    if node.children and node.children[0].kind is Kind.NAME:
        node.children[0].kind = Kind.LABEL


def _literal(node: Node) -> None:
    node.children[1:] = [element for body in node.all(Slot.BODY) for element in body.children]
    if not any(child.kind is Kind.PAIR for child in node.children) and node.text.startswith("["):
        node.kind = Kind.LIST


GO = Language(
    name="go",
    suffixes=(".go",),
    grammar="tree_sitter_go:language",
    test_names=r"Test(?!Main$)(?![a-z])",
    kinds={
        Kind.MODULE: "source_file",
        Kind.BLOCK: "block",
        Kind.FUNCTION: "function_declaration method_declaration func_literal method_elem",
        Kind.PARAMETER: "parameter_declaration variadic_parameter_declaration",
        Kind.FIELD: "field_declaration",
        Kind.IMPORT: "import_declaration",
        Kind.IF: "if_statement",
        Kind.LOOP: "for_statement",
        Kind.SWITCH: "expression_switch_statement type_switch_statement select_statement",
        Kind.CASE: "expression_case type_case communication_case default_case",
        Kind.DEFER: "defer_statement",
        Kind.RETURN: "return_statement",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSIGN: "short_var_declaration assignment_statement var_spec const_spec inc_statement dec_statement",
        Kind.CALL: "call_expression",
        Kind.MEMBER: "selector_expression qualified_type",
        Kind.INDEX: "index_expression",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_expression",
        Kind.SPREAD: "variadic_argument",
        Kind.CAST: "type_assertion_expression",
        Kind.MAP: "composite_literal literal_value",
        Kind.PAIR: "keyed_element",
        Kind.NAME: "identifier package_identifier",
        Kind.LABEL: "field_identifier label_name blank_identifier",
        Kind.TYPE: "type_identifier",
        Kind.STRING: "interpreted_string_literal raw_string_literal rune_literal",
        Kind.NUMBER: "int_literal float_literal imaginary_literal",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "nil",
        Kind.COMMENT: "comment",
    },
    slots={
        "receiver": Slot.RECEIVER,
        "result": Slot.TYPE,
        "initializer": Slot.SETUP,
        "field": Slot.NAME,
        "package": Slot.OBJECT,
        "operand": Slot.VALUE,
        "alias": Slot.TARGET,
        "communication": Slot.SETUP,
        "receive_statement.left": Slot.TARGET,
        "selector_expression.operand": Slot.OBJECT,
        "index_expression.operand": Slot.OBJECT,
        "expression_case.value": Slot.PATTERN,
        "type_case.type": Slot.PATTERN,
        **{
            f"{case}>statement_list": Slot.BODY
            for case in ("expression_case", "type_case", "communication_case", "default_case")
        },
    },
    positions={"inc_statement": (Slot.TARGET,), "dec_statement": (Slot.TARGET,)},
    spliced="expression_statement parenthesized_expression argument_list expression_list statement_list"
    " parameter_list for_clause range_clause var_declaration var_spec_list const_declaration type_declaration"
    " field_declaration_list literal_element",
    dropped="interpreted_string_literal_content raw_string_literal_content escape_sequence empty_statement",
    refiners={
        "function_declaration method_declaration": _named,
        "parameter_declaration field_declaration": _one_per_name,
        "variadic_parameter_declaration": marking(Trait.VARIADIC),
        "type_spec": _type_spec,
        "var_spec const_spec": _variables,
        "short_var_declaration": marking(Trait.DECLARATION),
        "call_expression": _call,
        "keyed_element": _element,
        "composite_literal": _literal,
        "default_case": marking(Trait.DEFAULT),
        "for_statement": _loop,
    },
)
