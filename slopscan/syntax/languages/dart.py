"""Dart's grammar is flat: `a.b(c)` is three siblings, and a function's body follows its signature."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language, Refiner
from slopscan.syntax.languages.dart_declarations import (
    SIGNATURES,
    class_member,
    join_members,
    join_type,
    local_function,
    optional_parameters,
    refine_body,
    refine_class,
    refine_initializer,
    refine_lambda,
    refine_parameter,
    refine_pattern_declaration,
    refine_signature,
    split_variables,
)
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import merge_stacked_cases
from slopscan.syntax.toolkit.builders import joined, member_of
from slopscan.syntax.toolkit.calls import mark_test
from slopscan.syntax.toolkit.edits import mark, move, of_type, put, put_in_order, replace, unwrap
from slopscan.syntax.toolkit.expressions import chain_operands, label_children, list_unless_keyed

_TESTS = frozenset({"test", "testWidgets", "blocTest"})
_SUITES = frozenset({"group"})
_SELECTORS = frozenset({"unconditional_assignable_selector", "conditional_assignable_selector", "argument_part"})


def _select(operand: Node, selector: Node) -> Node:
    slot, inside = operand.slot, selector.children
    if selector.type == "argument_part":
        node = joined(Kind.CALL, put(Slot.CALLEE, [operand]) + inside)
        mark_test(node, operand.text if operand.kind is Kind.NAME else "", _TESTS, _SUITES)
    elif inside and inside[0].type == "index_selector":
        node = joined(Kind.INDEX, put(Slot.OBJECT, [operand]) + put(Slot.KEY, inside[0].children))
    else:
        node = joined(Kind.MEMBER, put(Slot.OBJECT, [operand]) + put(Slot.NAME, inside))
    node.slot, node.end, node.words = slot, selector.end, selector.words
    return node


def _fold(node: Node) -> None:
    """Applies each selector to the expression before it."""
    folded: list[Node] = []
    for child in node.children:
        if folded and child.type in _SELECTORS:
            has_type_arguments = len(folded) > 1 and folded[-1].type == "type_arguments"
            arguments = put(None, [folded.pop()]) if has_type_arguments else []
            folded[-1] = _select(folded[-1], child)
            folded[-1].children[1:1] = arguments
        elif folded and child.type == "cascade_section":
            if folded[-1].type != "cascade":
                slot = folded[-1].slot
                folded[-1] = joined(Kind.OTHER, put(None, folded[-1:]), slot=slot)
                folded[-1].type = "cascade"
            folded[-1].children += put(None, [child])
            folded[-1].end = child.end
        else:
            folded.append(child)
    node.children = folded


def _folding(refiner: Refiner) -> Refiner:
    def refine(node: Node) -> list[Node] | None:
        _fold(node)
        return refiner(node)

    return refine


def _placing(*slots: Slot) -> Refiner:
    """Like `Language.positions`, which is applied too early, before the selectors are folded."""

    def refine(node: Node) -> None:
        _fold(node)
        put_in_order(node.children, *slots)

    return refine


def _creation(node: Node) -> None:
    names = of_type(node, "type_identifier", "identifier")
    if names:
        callee = names[0]
        for name in names[1:]:
            callee = member_of(callee, name)
        node.children = put(Slot.CALLEE, [callee]) + [child for child in node.children if child not in names]


def _label(node: Node) -> list[Node]:
    label_children(node)
    return node.children


def _unary(node: Node) -> list[Node] | None:
    if "++" in node.words or "--" in node.words:
        node.kind = Kind.ASSIGN
        put(Slot.TARGET, node.children)
    return None if node.words else node.children


def _typed(node: Node) -> None:
    """`a is T` and `a as T`."""
    join_type(node)
    put(Slot.LEFT if node.kind is Kind.BINARY else Slot.VALUE, node.children[:1])
    if node.kind is Kind.BINARY:
        move(node, Slot.TYPE, Slot.RIGHT)
        node.words = ("instanceof", *node.words)


def _if(node: Node) -> None:
    """`if (a case p when g)` has one CONDITION, which binds the names in its pattern."""
    tested = [child for child in node.children if child.slot is None]
    if len(tested) > 1:
        tested[1].slot = Slot.PATTERN
        replace(node, tested, joined(Kind.OTHER, tested))
    move(node, None, Slot.CONDITION)


def _case(node: Node) -> None:
    rest = node.children
    if node.type != "switch_statement_default" and rest:
        head = 2 if "when" in node.words else 1
        put(Slot.PATTERN, rest[:1])
        put(Slot.CONDITION, rest[1:head])
        mark(node, *([Trait.DEFAULT] if head == 1 and rest[0].text == "_" else []))
        rest = rest[head:]
    put(Slot.BODY, rest)


def _try(node: Node) -> None:
    """`on A`, `catch (e)` and their block are siblings."""
    parts: list[Node] = []
    head: list[Node] = []
    for child in node.children:
        if child.slot in (Slot.BODY, Slot.FINALLY):
            parts.append(child)
        elif child.kind is not Kind.BLOCK:
            head.append(child)
        else:
            parts.append(_handler(head, child))
            head = []
    node.children, node.words = parts + head, ()


def _handler(head: list[Node], body: Node) -> Node:
    handler = joined(Kind.HANDLER, [*head, *put(Slot.BODY, [body])])
    join_type(handler)
    handler.children = [
        one
        for child in handler.children
        for one in (put(Slot.TARGET, child.children) if child.type == "catch_clause" else [child])
    ]
    return handler


DART = Language(
    name="dart",
    suffixes=(".dart",),
    grammar="tree_sitter_dart:language",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "block class_body extension_body enum_body",
        Kind.FUNCTION: f"function_expression {SIGNATURES}",
        Kind.PARAMETER: "formal_parameter",
        Kind.CLASS: "class_definition mixin_declaration extension_declaration extension_type_declaration"
        " enum_declaration",
        Kind.FIELD: "enum_constant",
        Kind.DECORATOR: "annotation",
        Kind.IMPORT: "import_or_export part_directive part_of_directive",
        Kind.IF: "if_statement",
        Kind.TERNARY: "conditional_expression",
        Kind.LOOP: "for_statement while_statement do_statement",
        Kind.SWITCH: "switch_statement switch_expression",
        Kind.CASE: "switch_statement_case switch_statement_default switch_expression_case",
        Kind.TRY: "try_statement",
        Kind.RETURN: "return_statement",
        Kind.RAISE: "throw_expression throw_expression_without_cascade rethrow_expression",
        Kind.BREAK: "break_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSERT: "assertion",
        Kind.ASSIGN: "assignment_expression assignment_expression_without_cascade initialized_identifier"
        " static_final_declaration pattern_variable_declaration pattern_assignment field_initializer",
        Kind.CALL: "new_expression const_object_expression constructor_invocation",
        Kind.MEMBER: "constructor_param super_formal_parameter qualified scoped_identifier",
        Kind.BINARY: "type_test_expression",
        Kind.UNARY: "unary_expression postfix_expression",
        Kind.AWAIT: "await_expression",
        Kind.YIELD: "yield_statement yield_each_statement",
        Kind.SPREAD: "spread_element",
        Kind.CAST: "type_cast_expression",
        Kind.LIST: "list_literal record_literal record_pattern list_pattern",
        Kind.MAP: "set_or_map_literal",
        Kind.PAIR: "pair named_argument",
        Kind.NAME: "identifier identifier_dollar_escaped super",
        Kind.TYPE: "type_identifier void_type",
        Kind.SELF: "this",
        Kind.STRING: "string_literal symbol_literal",
        Kind.NUMBER: "decimal_integer_literal hex_integer_literal decimal_floating_point_literal",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "null_literal",
        Kind.COMMENT: "comment documentation_comment",
    },
    slots={
        "init": Slot.SETUP,
        "superclass": None,
        "switch_statement.condition": Slot.VALUE,
        "switch_expression.condition": Slot.VALUE,
        "switch_statement.body": None,
        "switch_expression.body": None,
        "try_statement>finally_clause": Slot.FINALLY,
    },
    positions=dict.fromkeys(
        ["constructor_param", "super_formal_parameter", "qualified", "scoped_identifier"], (Slot.OBJECT, Slot.NAME)
    ),
    spliced="local_variable_declaration local_function_declaration assert_statement assertion_arguments switch_block"
    " finally_clause superclass mixins interfaces catch_parameters type_test type_cast for_loop_parts",
    dropped="escape_sequence break_builtin case_builtin assert_builtin rethrow_builtin empty_statement script_tag",
    modifiers="const_builtin final_builtin inferred_type abstract sealed base interface mixin is_operator as_operator"
    " relational_operator equality_operator additive_operator multiplicative_operator shift_operator bitwise_operator"
    " logical_and_operator logical_or_operator prefix_operator postfix_operator increment_operator",
    refiners={
        "return_statement throw_expression throw_expression_without_cascade await_expression yield_statement"
        " yield_each_statement spread_element list_literal pair assignment_expression index_selector"
        " assignment_expression_without_cascade cascade_section if_element for_loop_parts": _fold,
        "for_element": _folding(lambda node: move(node, Slot.NAME, Slot.TARGET)),
        "expression_statement parenthesized_expression argument assignable_expression template_substitution"
        " record_field constant_pattern": _folding(unwrap),
        "additive_expression multiplicative_expression shift_expression relational_expression equality_expression"
        " logical_and_expression logical_or_expression if_null_expression bitwise_and_expression"
        " bitwise_or_expression bitwise_xor_expression": _folding(chain_operands),
        "initialized_identifier static_final_declaration pattern_assignment": _placing(Slot.TARGET, Slot.VALUE),
        "conditional_expression": _placing(Slot.CONDITION, Slot.BODY, Slot.ELSE),
        "assertion": _placing(Slot.CONDITION, Slot.VALUE),
        "named_argument": _placing(Slot.KEY, Slot.VALUE),
        "field_initializer": _folding(refine_initializer),
        # A null check `!` leaves no node.
        "selector": unwrap,
        "arguments": lambda node: put(Slot.ARGUMENT, node.children),
        "formal_parameter_list": lambda node: put(Slot.PARAMETER, node.children),
        "label cascade_selector": _folding(_label),
        SIGNATURES: refine_signature,
        "formal_parameter": refine_parameter,
        "optional_formal_parameters": _folding(optional_parameters),
        "function_body function_expression_body": _folding(refine_body),
        "function_expression": refine_lambda,
        "lambda_expression": local_function,
        "method_signature declaration": class_member,
        "program class_body extension_body enum_body": join_members,
        "class_definition mixin_declaration extension_declaration enum_declaration": refine_class,
        "initialized_variable_definition": _folding(split_variables),
        "pattern_variable_declaration": _folding(refine_pattern_declaration),
        "new_expression const_object_expression constructor_invocation": _creation,
        "unary_expression postfix_expression": _folding(_unary),
        "type_test_expression type_cast_expression": _folding(_typed),
        "if_statement": _folding(_if),
        "switch_statement_case switch_statement_default switch_expression_case": _folding(_case),
        "try_statement": _try,
        "switch_statement": merge_stacked_cases,
        "set_or_map_literal": _folding(list_unless_keyed),
    },
)
