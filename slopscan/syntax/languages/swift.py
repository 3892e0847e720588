from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages import swift_statements
from slopscan.syntax.languages.precedence import by_rank, parenthesized, suffix
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import joined, named_pair
from slopscan.syntax.toolkit.calls import absorb_trailing_closure, builtin_statement, mark_titled_test
from slopscan.syntax.toolkit.declarations import accessors_as_methods
from slopscan.syntax.toolkit.directives import group_conditionals
from slopscan.syntax.toolkit.edits import leaf_at, mark, move, of_type, placed, put, remove, unwrap
from slopscan.syntax.toolkit.expressions import type_test
from slopscan.syntax.toolkit.results import finish_lambda, return_block_result

_TRAITS = {
    "fileprivate": Trait.PRIVATE,
    "protocol": Trait.INTERFACE,
    "init": Trait.CONSTRUCTOR,
    "...": Trait.VARIADIC,
}
_ACCESSORS = "computed_getter computed_setter computed_modify willset_clause didset_clause"
_BINARIES = (
    "additive_expression multiplicative_expression comparison_expression equality_expression conjunction_expression"
    " disjunction_expression bitwise_operation nil_coalescing_expression range_expression infix_expression"
)


def _translate(node: Node) -> None:
    mark(node, *(_TRAITS[word] for word in node.words if word in _TRAITS))


def _type(node: Node) -> None:
    if len(node.children) == 1:
        node.kind, node.children = Kind.TYPE, []


def _class(node: Node) -> None:
    _translate(node)
    if Trait.EXTENSION in node.words and Trait.PRIVATE in node.words:
        for member in node.statements():
            mark(member, Trait.PRIVATE)


def _enum_cases(node: Node) -> list[Node]:
    groups: list[list[Node]] = []
    for child in node.children:
        if child.slot is Slot.NAME:
            groups.append([])
        if groups:
            groups[-1].append(child)
    return [joined(Kind.FIELD, group) for group in groups]


def _property(node: Node) -> list[Node]:
    _translate(node)
    words = (*(word for word in node.words if word != "="), Trait.DECLARATION)
    groups: list[list[Node]] = [[]]
    for child in node.children:
        if child.slot is Slot.NAME and any(part.slot is Slot.NAME for part in groups[-1]):
            groups.append([])
        if child.type != "value_binding_pattern":
            groups[-1].append(child)
    keyword = [word for binding in of_type(node, "value_binding_pattern") for word in binding.words]
    variables = [joined(Kind.ASSIGN, group, *words, *keyword) for group in groups if group]
    for first in variables[:1]:
        first.start = node.start
        variables[-1].end = node.end
    return [part for variable in variables for part in _with_accessors(variable)]


def _with_accessors(variable: Node) -> list[Node]:
    accessors = of_type(variable, *_ACCESSORS.split())
    is_computed = any(accessor.type.startswith("computed") for accessor in accessors)
    if variable.get(Slot.VALUE):
        mark(variable, "=")
    return accessors_as_methods(variable, accessors, is_stored=not is_computed)


def _computed(node: Node) -> list[Node]:
    """`var a: Int { 1 }` is short for a getter."""
    if of_type(node, *_ACCESSORS.split()) or not node.children:
        return node.children
    getter = joined(Kind.FUNCTION, [placed(node.children[0], Slot.BODY)], "get")
    getter.type, getter.start, getter.end = "computed_getter", node.start, node.end
    _return_single_expression(getter)
    return [getter]


def _accessor(node: Node) -> None:
    for child in node.children:
        child.slot = {Kind.BLOCK: Slot.BODY, Kind.NAME: Slot.PARAMETER}.get(child.kind, child.slot)
    if node.type == "computed_getter":
        _return_single_expression(node)


def _return_single_expression(function: Node) -> None:
    if (body := function.get(Slot.BODY)) and len(body.children) == 1:
        return_block_result(body)


def _function(node: Node) -> None:
    """The grammar calls the result type a name too, and leaves defaults beside their parameter."""
    _translate(node)
    if "class" in node.words:
        mark(node, Trait.STATIC)
    names = node.all(Slot.NAME)
    for result in names[1:] if "func" in node.words and node.get(Slot.NAME) and "->" in node.words else ():
        result.slot = Slot.TYPE
    last = None
    for child in list(node.children):
        if child.kind is Kind.PARAMETER:
            last = placed(child, Slot.PARAMETER)
        elif child.slot is Slot.VALUE and last:
            last.children += remove(node, [child])
            last.end = child.end
    node.words = tuple(word for word in node.words if word not in ("=", "->"))
    if node.get(Slot.TYPE):
        _return_single_expression(node)


def _special_function(node: Node) -> None:
    """`init`, `deinit` and `subscript` are named by their keyword."""
    keyword = node.type.partition("_")[0].encode()
    modifiers = node.all(Slot.DECORATOR)
    start = max(node.source.data.find(keyword, modifiers[-1].end if modifiers else node.start, node.end), node.start)
    move(node, Slot.NAME, Slot.TYPE)
    node.children.insert(len(modifiers), leaf_at(node, Kind.NAME, Slot.NAME, start, start + len(keyword)))
    for getter in remove(node, of_type(node, "computed_getter")[:1]):
        node.children += getter.children
    _function(node)


def _function_body(node: Node) -> None:
    node.children = [
        part for child in node.children for part in (child.children if child.kind is Kind.BLOCK else [child])
    ]


def _parameter(node: Node) -> None:
    _translate(node)
    for declared in node.all(Slot.NAME)[1:]:
        declared.slot = Slot.TYPE
    label = node.get(Slot.KEY)
    if label and label.text == "_":
        node.children.remove(label)
    elif node.type == "parameter":
        mark(node, Trait.KEYWORD)
    if label:
        label.kind = Kind.LABEL


def _lambda(node: Node) -> None:
    move(node, Slot.NAME, Slot.TYPE)
    node.words = tuple(word for word in node.words if word == Trait.ASYNC)
    if not node.get(Slot.BODY):
        node.children.append(leaf_at(node, Kind.BLOCK, Slot.BODY, node.end - 1, node.end))
    if len(node.statements()) == 1:
        finish_lambda(node)


def _labelled(node: Node) -> list[Node]:
    """Pairs each label among the children with what follows it."""
    items: list[Node] = []
    for child in node.children:
        if items and items[-1].slot is Slot.NAME:
            items[-1] = named_pair(items[-1], child)
        else:
            items.append(child)
    return put(None, items)


def _tuple(node: Node) -> list[Node] | None:
    node.children = _labelled(node)
    return parenthesized(node) if len(node.children) == 1 else None


def _call_suffix(node: Node) -> list[Node] | None:
    node.children = _labelled(node)
    return None


def _call(node: Node) -> None:
    target, written = node.children[0], node.children[-1]
    if written is target:
        return
    is_subscript = node.source.data[written.start : written.start + 1] == b"["
    node.children[-1:] = put(Slot.KEY if is_subscript else Slot.ARGUMENT, written.children)
    target.slot = Slot.OBJECT if is_subscript else Slot.CALLEE
    if is_subscript:
        node.kind = Kind.INDEX
    elif target.kind is not Kind.NAME:
        absorb_trailing_closure(node)
    elif target.text == "defer":
        swift_statements.defer(node)
    else:
        mark_titled_test(node, target.text, ("it", "fit", "xit"), ("describe", "context"))
        builtin_statement(node, ("fatalError", "preconditionFailure"))


def _member(node: Node) -> None:
    node.words = ("?.",) if "?" in node.words else ()


def _prefix(node: Node) -> list[Node] | None:
    """`.name` leaves out the type that it is a member of."""
    if not node.text.startswith(".") or node.words or not node.children:
        return None
    first = node.children[0]
    while first.children:
        first = first.children[0]
    first.kind = Kind.LABEL
    return [placed(node.children[0], None)]


def _postfix(node: Node) -> None:
    """A forced unwrap is spelled as in Kotlin, lest it read as a negation."""
    node.words = ("!!",) if "!" in node.words else node.words


def _try(node: Node) -> list[Node] | None:
    return node.children if node.words == ("try",) else None


def _dictionary(node: Node) -> None:
    entries = zip(node.all(Slot.KEY), node.all(Slot.VALUE), strict=False)
    node.children = [joined(Kind.PAIR, list(entry)) for entry in entries]


SWIFT = Language(
    name="swift",
    suffixes=(".swift",),
    grammar="tree_sitter_swift:language",
    test_names=r"test",
    test_decorators=r"Test",
    kinds={
        Kind.MODULE: "source_file",
        Kind.BLOCK: "statements function_body class_body enum_class_body protocol_body",
        Kind.FUNCTION: "function_declaration protocol_function_declaration init_declaration deinit_declaration"
        f" subscript_declaration lambda_literal {_ACCESSORS}",
        Kind.PARAMETER: "parameter lambda_parameter",
        Kind.CLASS: "class_declaration protocol_declaration",
        Kind.DECORATOR: "attribute",
        Kind.IMPORT: "import_declaration",
        Kind.IF: "if_statement guard_statement",
        Kind.TERNARY: "ternary_expression",
        Kind.LOOP: "for_statement while_statement repeat_while_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "switch_entry",
        Kind.TRY: "do_statement",
        Kind.HANDLER: "catch_block",
        Kind.ASSIGN: "assignment",
        Kind.CALL: "call_expression constructor_expression macro_invocation",
        Kind.MEMBER: "navigation_expression",
        Kind.BINARY: f"check_expression {_BINARIES}",
        Kind.UNARY: "prefix_expression postfix_expression try_expression",
        Kind.AWAIT: "await_expression",
        Kind.CAST: "as_expression",
        Kind.LIST: "array_literal tuple_expression",
        Kind.MAP: "dictionary_literal",
        Kind.NAME: "simple_identifier",
        Kind.LABEL: "value_argument_label wildcard_pattern",
        Kind.TYPE: "type_identifier",
        Kind.SELF: "self_expression",
        Kind.STRING: "line_string_literal multi_line_string_literal raw_string_literal regex_literal",
        Kind.NUMBER: "integer_literal real_literal hex_literal oct_literal bin_literal",
        Kind.BOOLEAN: "boolean_literal",
        Kind.NULL: "nil_literal",
        Kind.COMMENT: "comment multiline_comment",
    },
    slots={
        "lhs": Slot.LEFT,
        "rhs": Slot.RIGHT,
        "if_true": Slot.BODY,
        "if_false": Slot.ELSE,
        "if_nil": Slot.RIGHT,
        "item": Slot.TARGET,
        "collection": Slot.VALUE,
        "default_value": Slot.VALUE,
        "raw_value": Slot.VALUE,
        "data_contents": Slot.TYPE,
        "external_name": Slot.KEY,
        "inherits_from": Slot.BASE,
        "error": Slot.PATTERN,
        "modifiers>attribute": Slot.DECORATOR,
        "type_annotation.name": Slot.TYPE,
        "nil_coalescing_expression.value": Slot.LEFT,
        "range_expression.start": Slot.LEFT,
        "range_expression.end": Slot.RIGHT,
        "check_expression.target": Slot.LEFT,
        "check_expression.name": Slot.RIGHT,
        "as_expression.expr": Slot.VALUE,
        "as_expression.name": Slot.TYPE,
        "assignment.target": Slot.TARGET,
        "assignment.result": Slot.VALUE,
        "navigation_expression.target": Slot.OBJECT,
        "navigation_expression.suffix": Slot.NAME,
        "switch_statement.expr": Slot.VALUE,
        "switch_entry>switch_pattern": Slot.PATTERN,
        "lambda_literal.type": None,
        "lambda_function_type_parameters>lambda_parameter": Slot.PARAMETER,
        "for_statement>where_clause": Slot.CONDITION,
        "catch_block>where_clause": Slot.CONDITION,
        **{
            f"{parent}>statements": Slot.BODY
            for parent in "for_statement repeat_while_statement switch_entry do_statement catch_block"
            " lambda_literal".split()
        },
    },
    spliced="modifiers parameter_modifiers inheritance_specifier type_annotation directly_assignable_expression"
    " navigation_suffix value_arguments switch_pattern where_clause lambda_function_type"
    " lambda_function_type_parameters willset_didset_block",
    dropped="line_str_text multi_line_str_text str_escaped_char raw_str_part raw_str_end_part"
    " raw_str_interpolation_start directive where_keyword protocol_property_requirements shebang_line statement_label",
    modifiers="visibility_modifier member_modifier function_modifier property_modifier mutation_modifier"
    " inheritance_modifier parameter_modifier ownership_modifier property_behavior_modifier throws throw_keyword"
    " catch_keyword default_keyword try_operator as_operator bang custom_operator getter_specifier setter_specifier",
    refiners={
        "user_type": _type,
        "class_declaration protocol_declaration": _class,
        "enum_entry": _enum_cases,
        "property_declaration protocol_property_declaration": _property,
        "computed_property": _computed,
        _ACCESSORS: _accessor,
        "function_declaration protocol_function_declaration": _function,
        "init_declaration deinit_declaration subscript_declaration": _special_function,
        "function_body": _function_body,
        "parameter lambda_parameter": _parameter,
        "lambda_literal": _lambda,
        "statements": group_conditionals,
        "if_statement guard_statement while_statement": swift_statements.conditional,
        "control_transfer_statement": swift_statements.transfer,
        "pattern": swift_statements.pattern,
        "switch_entry": swift_statements.case,
        "do_statement": swift_statements.do,
        "catch_block": swift_statements.handler,
        "value_argument interpolated_expression": _labelled,
        "raw_str_interpolation": unwrap,
        "tuple_expression": _tuple,
        "call_suffix constructor_suffix": _call_suffix,
        "call_expression constructor_expression macro_invocation": suffix(_call),
        "navigation_expression": suffix(_member),
        "prefix_expression": _prefix,
        "postfix_expression": _postfix,
        "try_expression": _try,
        "check_expression": type_test,
        "dictionary_literal": _dictionary,
        _BINARIES: by_rank,
    },
)
