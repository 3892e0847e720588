from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import ensure_body
from slopscan.syntax.toolkit.branches import negate_if_until
from slopscan.syntax.toolkit.builders import body_of, joined
from slopscan.syntax.toolkit.calls import call_keyword, mark_test
from slopscan.syntax.toolkit.edits import leaf_at, mark, of_type, put, put_in_order, unwrap, unwrap_single
from slopscan.syntax.toolkit.expressions import WORD_COMPARISONS, chain_operands
from slopscan.syntax.toolkit.results import mark_one_liner, return_result

_OPERATORS = {**WORD_COMPARISONS, "-and": "&&", "-or": "||", "-in": "in", "-notin": "not in", "-is": "instanceof"}
_CONSTANTS = {"$null": Kind.NULL, "$true": Kind.BOOLEAN, "$false": Kind.BOOLEAN, "$this": Kind.SELF}
_EXITS = {"return": Kind.RETURN, "throw": Kind.RAISE, "break": Kind.BREAK, "continue": Kind.CONTINUE}
_TESTS = frozenset({"it"})
_SUITES = frozenset({"describe", "context", "inmodulescope"})
_PRECEDENCE = ("logical", "bitwise", "comparison", "additive", "multiplicative", "format", "range")


def _variable(node: Node) -> None:
    """The NAME leaves out the sigil, so that `$a`, `${a}` and `@a` agree. `$env:A` is a member of its scope."""
    node.children, node.words, text = [], (), node.text
    if constant := _CONSTANTS.get(text.lower()):
        node.kind = constant
        return
    braced = text.startswith("${") and text.endswith("}")
    start, end = min(node.start + 1 + braced, node.end), node.end - braced
    colon = node.source.data.find(b":", start, end)
    if colon < 0:
        node.start, node.end = start, end
        return
    node.kind = Kind.MEMBER
    node.children = [
        leaf_at(node, Kind.LABEL, Slot.OBJECT, start, colon),
        leaf_at(node, Kind.LABEL, Slot.NAME, colon + 1, end),
    ]


def _pair_parameters(elements: list[Node]) -> list[Node]:
    """`-Name value` is a PAIR. Only the command knows a switch from a parameter, so this may pair too much."""
    arguments: list[Node] = []
    for element in elements:
        is_parameter = element.type == "command_parameter"
        if is_parameter:
            element.start, element.end = element.start + 1, element.end - element.text.endswith(":")
        if not is_parameter and arguments and arguments[-1].type == "command_parameter":
            arguments[-1] = joined(Kind.PAIR, put(Slot.KEY, arguments[-1:]) + put(Slot.VALUE, [element]))
        else:
            arguments.append(element)
    return put(Slot.ARGUMENT, arguments)


def _command(node: Node) -> None:
    name = node.text_of(Slot.CALLEE).lower()
    redirections = of_type(node, "redirection")
    elements = [child for child in node.children[1:] if child.type != "redirection"]
    is_pester = name in _TESTS or name in _SUITES
    callback = put(Slot.ARGUMENT, [elements.pop()]) if is_pester and elements else []
    node.children[1:] = _pair_parameters(elements) + callback + put(None, redirections)
    mark_test(node, name, _TESTS, _SUITES)
    is_sourced = "." in node.words and not of_type(node, "script_block_expression")
    if is_sourced or name in ("import-module", "using"):
        node.kind = Kind.IMPORT
        put(None, node.children)


def _invocation(node: Node) -> None:
    put_in_order(node.children, Slot.OBJECT, Slot.NAME)


def _unary(node: Node) -> list[Node] | None:
    node.words = tuple("!" if word == "-not" else word for word in node.words)
    return None if node.words else node.children


def _assignment(node: Node) -> None:
    target = node.children[0] if node.children else None
    if target and target.kind is Kind.CAST and len(target.children) == 2:
        node.children[:1] = target.children
        node.children[1].slot = Slot.TARGET
    elif target:
        target.slot = Slot.TARGET


def _flow(node: Node) -> None:
    if kind := _EXITS.get(node.words[0] if node.words else ""):
        node.kind = kind
    else:
        call_keyword(node, "exit", node.children)


def _parameter(node: Node) -> None:
    for child in node.children:
        if child.slot is None:
            child.slot = Slot.TYPE if child.kind is Kind.TYPE else Slot.TARGET


def _attribute(node: Node) -> list[Node] | None:
    if node.children and node.children[0].type == "type_spec" and not node.text.rstrip("] ").endswith(")"):
        return node.children
    node.slot = Slot.DECORATOR
    return None


def _script_block(node: Node) -> list[Node]:
    """Its attributes and parameters, then its BODY."""
    head = [child for child in node.children if child.slot in (Slot.DECORATOR, Slot.PARAMETER)]
    statements = [child for child in node.children if child not in head]
    return [*head, body_of(node, statements)] if statements else head


def _function(node: Node) -> None:
    """A value left at the end is the result. A command there may well have none."""
    ensure_body(node)
    last = node.statements()[-1:]
    if (
        last
        and last[0].kind not in (Kind.CALL, Kind.OTHER, Kind.IF, Kind.SWITCH, Kind.TRY)
        and "|" not in last[0].words
    ):
        return_result(node)


def _lambda(node: Node) -> None:
    _function(node)
    mark_one_liner(node)


def _class(node: Node) -> None:
    names = of_type(node, "simple_name")
    members = [child for child in node.children if child.kind in (Kind.FUNCTION, Kind.FIELD)]
    head = [child for child in node.children if child.kind not in (Kind.FUNCTION, Kind.FIELD)]
    put(Slot.NAME, names[:1])
    put(Slot.BASE, names[1:])
    node.children = [*head, body_of(node, members)]
    if node.type == "enum_statement":
        mark(node, Trait.ENUM)
    for member in members:
        if member.kind is Kind.FUNCTION and member.text_of(Slot.NAME) == node.text_of(Slot.NAME):
            mark(member, Trait.CONSTRUCTOR)


def _member(node: Node) -> None:
    node.words = tuple(Trait.PRIVATE if word.lower() == "hidden" else word.lower() for word in node.words)
    put(Slot.TYPE, of_type(node, "type_spec")[:1])
    if node.kind is Kind.FUNCTION:
        put(Slot.NAME, of_type(node, "simple_name"))
        ensure_body(node)
    else:
        unplaced = [child for child in node.children if child.slot is None]
        put(Slot.TARGET, unplaced[:1])
        put(Slot.VALUE, unplaced[1:])


def _case(node: Node) -> None:
    if node.text_of(Slot.PATTERN).lower() == "default":
        mark(node, Trait.DEFAULT)


def _case_condition(node: Node) -> list[Node] | None:
    node.kind = Kind.STRING
    return unwrap_single(node)


def _entry(node: Node) -> None:
    if node.children and node.children[0].type == "simple_name":
        node.children[0].kind = Kind.LABEL


def _array(node: Node) -> None:
    if len(node.children) == 1 and node.children[0].type == "array_literal_expression":
        node.children = node.children[0].children


def _pipeline(node: Node) -> list[Node] | None:
    node.words = node.words or ("|",) * (len(node.children) - 1)
    return chain_operands(node)


POWERSHELL = Language(
    name="powershell",
    suffixes=(".ps1", ".psm1"),
    grammar="tree_sitter_powershell:language",
    declares_variables=False,
    statically_typed=False,
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "statement_block",
        Kind.FUNCTION: "function_statement script_block_expression class_method_definition",
        Kind.PARAMETER: "script_parameter class_method_parameter",
        Kind.CLASS: "class_statement enum_statement",
        Kind.FIELD: "class_property_definition enum_member",
        Kind.DECORATOR: "attribute",
        Kind.IF: "if_statement elseif_clause",
        Kind.LOOP: "for_statement foreach_statement while_statement do_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "switch_clause",
        Kind.TRY: "try_statement",
        Kind.HANDLER: "catch_clause",
        Kind.ASSIGN: "assignment_expression post_increment_expression post_decrement_expression"
        " pre_increment_expression pre_decrement_expression",
        Kind.CALL: "command invokation_expression",
        Kind.MEMBER: "member_access",
        Kind.INDEX: "element_access",
        Kind.UNARY: "expression_with_unary_operator",
        Kind.CAST: "cast_expression",
        Kind.LIST: "array_expression array_literal_expression",
        Kind.MAP: "hash_literal_expression",
        Kind.PAIR: "hash_entry",
        Kind.NAME: "variable simple_name function_name command_name",
        Kind.LABEL: "command_parameter",
        Kind.TYPE: "type_spec",
        Kind.STRING: "string_literal generic_token",
        Kind.NUMBER: "integer_literal real_literal",
        Kind.COMMENT: "comment",
    },
    slots={
        "command_name": Slot.CALLEE,
        "function_statement>function_name": Slot.NAME,
        "script_parameter>script_parameter_default": Slot.VALUE,
        "parameter_list>script_parameter": Slot.PARAMETER,
        "class_method_parameter_list>class_method_parameter": Slot.PARAMETER,
        "invokation_expression>argument_list": Slot.ARGUMENT,
        "elseif_clauses": Slot.ELSE,
        "else_clause": Slot.ELSE,
        "for_initializer": Slot.SETUP,
        "for_condition": Slot.CONDITION,
        "switch_statement>switch_condition": Slot.VALUE,
        "catch_clause>catch_type_list": Slot.TYPE,
        "try_statement>finally_clause": Slot.FINALLY,
        **{
            f"{owner}_{form}>statement_block": Slot.BODY
            for form, owners in (("statement", "if for foreach while do try"), ("clause", "elseif catch switch"))
            for owner in owners.split()
        },
    },
    positions={
        "foreach_statement": (Slot.TARGET, Slot.VALUE),
        "switch_clause": (Slot.PATTERN,),
        "member_access": (Slot.OBJECT, Slot.NAME),
        "element_access": (Slot.OBJECT, Slot.KEY),
        "cast_expression": (Slot.TYPE, Slot.VALUE),
        "hash_entry": (Slot.KEY, Slot.VALUE),
        **{
            f"{when}_{step}_expression": (Slot.TARGET,)
            for when in ("pre", "post")
            for step in ("increment", "decrement")
        },
    },
    dropped="command_argument_sep empty_statement verbatim_string_characters verbatim_here_string_characters",
    modifiers="assignement_operator comparison_operator format_operator class_attribute command_invokation_operator"
    " switch_parameters block_name file_redirection_operator merging_redirection_operator",
    refiners={
        "statement_list script_block_body named_block_list param_block parameter_list function_parameter_declaration"
        " class_method_parameter_list script_parameter_default attribute_list attribute_name attribute_arguments"
        " command_elements command_name_expr argument_list argument_expression_list argument_expression member_name"
        " type_literal elseif_clauses else_clause while_condition for_initializer for_condition for_iterator"
        " switch_condition switch_body switch_clauses catch_clauses catch_type_list finally_clause hash_literal_body"
        " key_expression left_assignment_expression unary_expression expandable_string_literal"
        " expandable_here_string_literal": unwrap,
        "parenthesized_expression sub_expression array_literal_expression path_command_name": unwrap_single,
        " ".join(f"{level}{form}_expression" for level in _PRECEDENCE for form in ("", "_argument")): (
            lambda node: chain_operands(node, _OPERATORS)
        ),
        "pipeline pipeline_chain": _pipeline,
        "variable": _variable,
        "command": _command,
        "invokation_expression": _invocation,
        "expression_with_unary_operator": _unary,
        "assignment_expression": _assignment,
        "flow_control_statement": _flow,
        "script_parameter class_method_parameter": _parameter,
        "attribute": _attribute,
        "script_block": _script_block,
        "function_statement": _function,
        "script_block_expression": _lambda,
        "class_statement enum_statement": _class,
        "class_method_definition class_property_definition enum_member": _member,
        "do_statement": negate_if_until,
        "switch_clause": _case,
        "switch_clause_condition": _case_condition,
        "hash_entry": _entry,
        "array_expression": _array,
    },
)
