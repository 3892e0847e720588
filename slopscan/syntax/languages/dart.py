"""Dart's grammar is flat: `a.b(c)` is three siblings, and a function's body follows its signature."""

import re

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language, Refiner
from slopscan.syntax.node import Node
from slopscan.syntax.rewrites import (
    chain_operands,
    group,
    mark_test,
    of_type,
    put,
    shaped,
    unwrap,
)
from slopscan.syntax.shapes import mark, move

_TESTS = frozenset({"test", "testWidgets", "blocTest"})
_SUITES = frozenset({"group"})
_SELECTORS = frozenset({"unconditional_assignable_selector", "conditional_assignable_selector", "argument_part"})
_VARIABLE_LISTS = ("static_final_declaration_list", "initialized_identifier_list")
_TYPE_PARTS = frozenset(
    {"type_identifier", "void_type", "type_arguments", "nullable_type", "function_type", "record_type"}
)
_CONSTRUCTORS = (
    "constructor_signature constant_constructor_signature factory_constructor_signature"
    " redirecting_factory_constructor_signature"
)
_SIGNATURES = f"function_signature getter_signature setter_signature operator_signature {_CONSTRUCTORS}"


def _select(operand: Node, selector: Node) -> Node:
    slot, inside = operand.slot, selector.children
    if selector.type == "argument_part":
        node = group(Kind.CALL, put(Slot.CALLEE, [operand]) + inside)
        mark_test(node, operand.text if operand.kind is Kind.NAME else "", _TESTS, _SUITES)
    elif inside and inside[0].type == "index_selector":
        node = group(Kind.INDEX, put(Slot.OBJECT, [operand]) + put(Slot.KEY, inside[0].children))
    else:
        node = group(Kind.MEMBER, put(Slot.OBJECT, [operand]) + put(Slot.NAME, inside))
    node.slot, node.end, node.words = slot, selector.end, selector.words
    return node


def _fold(node: Node) -> None:
    """Applies each selector to the expression before it."""
    folded: list[Node] = []
    for child in node.children:
        if folded and child.type in _SELECTORS:
            folded[-1] = _select(folded[-1], child)
        elif folded and child.type == "cascade_section":
            if folded[-1].type != "cascade":
                slot = folded[-1].slot
                folded[-1] = group(Kind.OTHER, put(None, folded[-1:]), slot)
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
        for child, slot in zip(node.children, slots, strict=False):
            child.slot = slot

    return refine


def _selector(node: Node) -> list[Node]:
    """A null check `!` and type arguments leave no node."""
    return [child for child in node.children if child.type in _SELECTORS]


def _join_type(node: Node) -> None:
    """The several nodes of `Map<K, V>?` become one TYPE."""
    pieces = [child for child in node.children if child.type in _TYPE_PARTS and child.slot is None]
    if pieces:
        joined = group(Kind.OTHER, pieces) if len(pieces) > 1 else pieces[0]
        joined.slot = Slot.TYPE
        node.children = [joined if one is pieces[0] else one for one in node.children if one not in pieces[1:]]


def _hide(node: Node, slot: Slot = Slot.NAME) -> None:
    if node.text_of(slot).rpartition(".")[2].startswith("_"):
        mark(node, Trait.PRIVATE)


def _signature(node: Node) -> None:
    _join_type(node)
    if node.type in _CONSTRUCTORS:
        mark(node, Trait.CONSTRUCTOR)
        names = of_type(node, "identifier", "qualified")
        put(None, names)
        put(Slot.NAME, names[-1:])
    elif operator := next(iter(of_type(node, "binary_operator")), None):
        operator.kind, operator.slot, operator.children, operator.words = Kind.NAME, Slot.NAME, [], ()
    _hide(node)


def _parameter(node: Node) -> None:
    _join_type(node)
    if not node.get(Slot.NAME):
        put(
            Slot.TARGET,
            [child for child in node.children if child.slot is None and child.kind is not Kind.DECORATOR][:1],
        )


def _optional_parameters(node: Node) -> list[Node]:
    parameters: list[Node] = []
    for child in node.children:
        if child.kind is Kind.PARAMETER:
            parameters.append(child)
            mark(child, *([Trait.KEYWORD] if node.text.startswith("{") else []))
        elif parameters and child.kind is not Kind.DECORATOR:
            parameters[-1].children += put(Slot.VALUE, [child])
            parameters[-1].end = child.end
    return parameters


def _function_body(node: Node) -> None:
    node.words = (Trait.ASYNC,) if any(word.startswith("async") for word in node.words) else ()
    put(Slot.BODY, node.children)


def _give_body(function: Node, body: Node) -> None:
    function.children += body.children
    function.end = body.end
    mark(function, *body.words)
    shaped(function)


def _lambda(node: Node) -> None:
    if node.children and node.children[-1].type == "function_expression_body":
        _give_body(node, node.children.pop())


def _variables(node: Node) -> list[Node]:
    """One ASSIGN for each name of `final int a = 1, b`."""
    _join_type(node)
    others = of_type(node, "initialized_identifier")
    listed = [one for names in of_type(node, *_VARIABLE_LISTS) for one in names.children]
    shared = [child for child in node.children if child not in others and child.type not in _VARIABLE_LISTS]
    variables = listed or ([group(Kind.ASSIGN, shared)] if shared else [])
    for variable in variables + others:
        mark(variable, *node.words, Trait.DECLARATION)
    if listed:
        listed[0].children[:0] = shared
        for variable in listed:
            _hide(variable, Slot.TARGET)
    for first in variables[:1]:
        first.start = node.start
    return variables + others


def _member(node: Node) -> list[Node]:
    """A method's signature with its modifiers and initialisers, or some fields."""
    function = next((child for child in node.children if child.kind is Kind.FUNCTION), None)
    if not function:
        return _variables(node)
    function.children += [child for child in node.children if child.start >= function.end]
    function.start, function.end = node.start, node.end
    mark(function, *node.words)
    return [function]


def _members(node: Node) -> None:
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
    declaration = group(Kind.OTHER, parts)
    lead = names.source.data[max(0, declaration.start - 20) : declaration.start]
    if modifier := re.search(rb"\b(const|final|var)\s+$", lead):
        declaration.words, declaration.start = (modifier[1].decode(),), declaration.start - len(modifier[0])
    return _variables(declaration)


def _local_function(node: Node) -> list[Node]:
    put(None, node.children)
    _members(node)
    return node.children


def _class(node: Node) -> None:
    if not node.get(Slot.NAME):
        put(Slot.NAME, of_type(node, "identifier")[:1])
    put(Slot.BODY, of_type(node, "class_body"))
    put(Slot.BASE, of_type(node, "type_identifier") if node.type != "extension_declaration" else [])
    _hide(node)


def _pattern_declaration(node: Node) -> None:
    put(Slot.TARGET, node.children[:1])
    put(Slot.VALUE, node.children[1:])
    mark(node, Trait.DECLARATION)


def _field_initializer(node: Node) -> None:
    """In `A(x) : a = x`, `a` is a field whether or not `this.` precedes it."""
    node.children = node.children[-2:]
    if len(node.children) == 2:
        name, value = node.children
        name.kind, name.slot, value.slot = Kind.LABEL, Slot.TARGET, Slot.VALUE


def _creation(node: Node) -> None:
    names = of_type(node, "type_identifier", "identifier")
    if names:
        callee = names[0]
        for name in names[1:]:
            callee = group(Kind.MEMBER, put(Slot.OBJECT, [callee]) + put(Slot.NAME, [name]))
        node.children = put(Slot.CALLEE, [callee]) + node.all(Slot.ARGUMENT)


def _label(node: Node) -> list[Node]:
    for name in node.children:
        name.kind = Kind.LABEL
    return node.children


def _unary(node: Node) -> list[Node] | None:
    if "++" in node.words or "--" in node.words:
        node.kind = Kind.ASSIGN
        put(Slot.TARGET, node.children)
    return None if node.words else node.children


def _typed(node: Node) -> None:
    """`a is T` and `a as T`."""
    _join_type(node)
    put(Slot.LEFT if node.kind is Kind.BINARY else Slot.VALUE, node.children[:1])
    if node.kind is Kind.BINARY:
        move(node, Slot.TYPE, Slot.RIGHT)
        node.words = ("instanceof", *node.words)


def _if(node: Node) -> None:
    """`if (a case p when g)` has one CONDITION, which binds the names in its pattern."""
    tested = [child for child in node.children if child.slot is None]
    if len(tested) > 1:
        tested[1].slot = Slot.PATTERN
        node.children[: len(tested)] = [group(Kind.OTHER, tested)]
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
    handler = group(Kind.HANDLER, [*head, *put(Slot.BODY, [body])])
    _join_type(handler)
    handler.children = [
        one
        for child in handler.children
        for one in (put(Slot.TARGET, child.children) if child.type == "catch_clause" else [child])
    ]
    return handler


def _collection(node: Node) -> None:
    if node.children and not any(child.kind is Kind.PAIR for child in node.children):
        node.kind = Kind.LIST


DART = Language(
    name="dart",
    suffixes=(".dart",),
    grammar="tree_sitter_dart:language",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "block class_body extension_body enum_body",
        Kind.FUNCTION: f"function_expression {_SIGNATURES}",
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
        Kind.MEMBER: "constructor_param super_formal_parameter",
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
    positions={"constructor_param": (Slot.OBJECT, Slot.NAME), "super_formal_parameter": (Slot.OBJECT, Slot.NAME)},
    spliced="local_variable_declaration local_function_declaration assert_statement assertion_arguments switch_block"
    " finally_clause superclass mixins interfaces catch_parameters type_test type_cast for_loop_parts",
    dropped="escape_sequence break_builtin case_builtin assert_builtin rethrow_builtin empty_statement script_tag",
    modifiers="const_builtin final_builtin inferred_type abstract sealed base interface mixin is_operator as_operator"
    " relational_operator equality_operator additive_operator multiplicative_operator shift_operator bitwise_operator"
    " logical_and_operator logical_or_operator prefix_operator postfix_operator increment_operator",
    refiners={
        "return_statement throw_expression throw_expression_without_cascade await_expression yield_statement"
        " yield_each_statement spread_element list_literal pair assignment_expression index_selector"
        " assignment_expression_without_cascade cascade_section if_element for_element for_loop_parts": _fold,
        "expression_statement parenthesized_expression argument assignable_expression template_substitution"
        " record_field constant_pattern": _folding(unwrap),
        "additive_expression multiplicative_expression shift_expression relational_expression equality_expression"
        " logical_and_expression logical_or_expression if_null_expression bitwise_and_expression"
        " bitwise_or_expression bitwise_xor_expression": _folding(chain_operands),
        "initialized_identifier static_final_declaration pattern_assignment": _placing(Slot.TARGET, Slot.VALUE),
        "conditional_expression": _placing(Slot.CONDITION, Slot.BODY, Slot.ELSE),
        "assertion": _placing(Slot.CONDITION, Slot.VALUE),
        "named_argument": _placing(Slot.KEY, Slot.VALUE),
        "field_initializer": _folding(_field_initializer),
        "selector": _selector,
        "arguments": lambda node: put(Slot.ARGUMENT, node.children),
        "formal_parameter_list": lambda node: put(Slot.PARAMETER, node.children),
        "label cascade_selector": _folding(_label),
        _SIGNATURES: _signature,
        "formal_parameter": _parameter,
        "optional_formal_parameters": _folding(_optional_parameters),
        "function_body function_expression_body": _folding(_function_body),
        "function_expression": _lambda,
        "lambda_expression": _local_function,
        "method_signature declaration": _member,
        "program class_body extension_body enum_body": _members,
        "class_definition mixin_declaration extension_declaration enum_declaration": _class,
        "initialized_variable_definition": _folding(_variables),
        "pattern_variable_declaration": _folding(_pattern_declaration),
        "new_expression const_object_expression constructor_invocation": _creation,
        "unary_expression postfix_expression": _folding(_unary),
        "type_test_expression type_cast_expression": _folding(_typed),
        "if_statement": _folding(_if),
        "switch_statement_case switch_statement_default switch_expression_case": _folding(_case),
        "try_statement": _try,
        "set_or_map_literal": _folding(_collection),
    },
)
