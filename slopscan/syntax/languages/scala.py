from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import joined, member_of
from slopscan.syntax.toolkit.calls import absorb_trailing_closure, builtin_statement, mark_titled_test, raise_as
from slopscan.syntax.toolkit.declarations import fields_from_parameters
from slopscan.syntax.toolkit.edits import leaf, mark, marking, move, of_type, placed, put, remove, replace, unwrap, wrap
from slopscan.syntax.toolkit.expressions import pair_from_assignment, split_generic
from slopscan.syntax.toolkit.results import finish_lambda, return_block_result

_TESTS = frozenset({"test", "it", "property", "scenario", "Scenario", "ignore", "in", "testM"})
_SUITES = frozenset({"describe", "suite", "feature", "Feature", "should", "must", "when", "can"})
_COMPARISONS = frozenset({"<=", ">=", "!=", "=!="})


def _identifier(node: Node) -> None:
    if node.text == "this":
        node.kind = Kind.SELF


def _operator(node: Node) -> None:
    if node.text == "???":
        node.kind, node.words = Kind.RAISE, ("???",)


def _class(node: Node) -> None:
    if node.type == "trait_definition":
        mark(node, Trait.INTERFACE)
    if node.type == "extension_definition":
        extended = [parameter.get(Slot.TYPE) for parameter in node.all(Slot.PARAMETER)[:1]]
        node.children[:0] = [leaf(name, Kind.TYPE, Slot.NAME) for name in extended if name]
        members = node.all(Slot.BODY)
        if members and members[0].kind is not Kind.BLOCK:
            replace(node, members, wrap(members, Kind.BLOCK))
    if node.type == "given_definition":
        move(node, Slot.TYPE, Slot.BASE)
    fields_from_parameters(node)


def _given(node: Node) -> None:
    if of_type(node, "with_template_body"):
        node.kind = Kind.CLASS
        _class(node)


def _bases(node: Node) -> list[Node]:
    move(node, Slot.TYPE, Slot.BASE)
    return node.children


def _package(node: Node) -> None:
    if node.get(Slot.BODY):
        node.kind = Kind.NAMESPACE


def _block_body(node: Node) -> Node | None:
    parts = node.all(Slot.BODY)
    if parts and (len(parts) > 1 or parts[0].kind is not Kind.BLOCK):
        replace(node, parts, wrap(parts, Kind.BLOCK))
    return node.get(Slot.BODY)


def _function(node: Node) -> None:
    has_result = "=" in node.words and node.text_of(Slot.TYPE) != "Unit"
    body = _block_body(node)
    if node.text_of(Slot.NAME) == "this":
        mark(node, Trait.CONSTRUCTOR)
    elif body and has_result:
        return_block_result(body)


def _parameter(node: Node) -> None:
    if of_type(node, "repeated_parameter_type"):
        mark(node, Trait.VARIADIC)


def _lambda(node: Node) -> None:
    move(node, None, Slot.BODY)
    _block_body(node)
    finish_lambda(node)


def _closure(block: Node) -> Node:
    """A block, or a block of cases, that is passed to a call."""
    if block.kind is Kind.BLOCK and len(block.children) == 1 and block.children[0].kind is Kind.FUNCTION:
        return placed(block.children[0], Slot.ARGUMENT)
    if block.kind not in (Kind.BLOCK, Kind.SWITCH) or block.get(Slot.VALUE):
        return placed(block, Slot.ARGUMENT)
    closure = placed(wrap([block], Kind.FUNCTION, Slot.BODY), Slot.ARGUMENT)
    _lambda(closure)
    return closure


def _colon_argument(node: Node) -> list[Node]:
    """`items.map: item =>` and an indented block."""
    *parameters, body = node.children or [node]
    if not parameters:
        return node.children
    closure = joined(Kind.FUNCTION, [*put(Slot.PARAMETER, parameters), placed(body, Slot.BODY)])
    finish_lambda(closure)
    return [closure]


def _arguments(node: Node) -> list[Node]:
    for child in node.children:
        if child.type == "assignment_expression":
            pair_from_assignment(child)
    return node.children


def _call(node: Node) -> None:
    node.children = [_closure(child) if child.slot is Slot.ARGUMENT else child for child in node.children]
    split_generic(node, Slot.CALLEE, ("generic_function",))
    absorb_trailing_closure(node)
    target = node.children[0]
    if target.kind is Kind.NAME:
        mark_titled_test(node, target.text, _TESTS, _SUITES)
        builtin_statement(node, ())
    elif target.text_of(Slot.NAME) == "error" and target.text == "sys.error":
        raise_as(node, "error")


def _generic(node: Node) -> None:
    member = node.children[0] if node.children else node
    if member.kind is Kind.MEMBER and member.text_of(Slot.NAME) == "asInstanceOf":
        node.kind, node.children[0] = Kind.CAST, placed(member.children[0], Slot.VALUE)
        move(node, None, Slot.TYPE)
    elif member.kind is Kind.MEMBER and member.text_of(Slot.NAME) == "isInstanceOf":
        node.kind, node.children[0] = Kind.BINARY, placed(member.children[0], Slot.LEFT)
        node.words = ("instanceof",)
        move(node, None, Slot.RIGHT)


def _creation(node: Node) -> None:
    """`new T { }` holds a CLASS whose base is the type created."""
    for created in node.children[:1]:
        if created.kind is not Kind.BLOCK:
            created.slot = Slot.CALLEE
    split_generic(node, Slot.CALLEE, ("generic_type",))
    for body in of_type(node, "template_body"):
        bases = [leaf(base, Kind.TYPE, Slot.BASE) for base in node.all(Slot.CALLEE)]
        anonymous = joined(Kind.CLASS, [*bases, placed(body, Slot.BODY)])
        anonymous.start = body.start
        node.children[node.children.index(body)] = anonymous


def _infix(node: Node) -> None:
    """An operator made of letters is a call of a method."""
    if len(node.children) != 3:
        return
    left, operator, right = node.children
    sign = operator.text
    if sign[:1].isalpha() or (sign == "-" and right.kind is Kind.BLOCK):
        _infix_call(node, left, operator, _closure(right))
        return
    node.children, node.words = [left, right], (sign,)
    if sign.endswith("=") and not sign.startswith("=") and sign not in _COMPARISONS:
        node.kind = Kind.ASSIGN


def _infix_call(node: Node, left: Node, name: Node, argument: Node) -> None:
    node.kind = Kind.CALL
    title = left.get(Slot.ARGUMENT) or left
    member = member_of(left, name)
    node.children = [placed(member, Slot.CALLEE), argument]
    if argument.kind is Kind.FUNCTION and title.kind is Kind.STRING and name.text in _TESTS | _SUITES | {"-"}:
        # ScalaTest's `"subject" should "title" in { }` and uTest's `test("title") - { }`.
        node.children.insert(1, leaf(title, Kind.STRING, Slot.ARGUMENT))
        mark(argument, Trait.SUITE if name.text in _SUITES else Trait.TEST)


def _match(node: Node) -> None:
    for cases in remove(node, node.all(Slot.BODY)):
        node.children += cases.children


def _case(node: Node) -> None:
    pattern = node.get(Slot.PATTERN)
    binds_all = pattern and (pattern.type == "wildcard" or (pattern.kind is Kind.NAME and pattern.text[:1].islower()))
    if binds_all and not node.get(Slot.CONDITION):
        mark(node, Trait.DEFAULT)


def _catch(node: Node) -> list[Node]:
    """Each case is a HANDLER."""
    blocks = [child for child in node.children if child.kind in (Kind.SWITCH, Kind.BLOCK) and child.slot is None]
    cases = [case for block in blocks for case in block.children if case.kind is Kind.CASE]
    if node.get(Slot.PATTERN):
        cases = [joined(Kind.CASE, node.children)]
    for case in cases:
        case.kind, case.words = Kind.HANDLER, ()
        patterns = remove(case, case.all(Slot.PATTERN))
        case.children[:0] = sorted(_caught(patterns), key=lambda part: part.start)
    return cases or node.children


def _caught(pending: list[Node]) -> list[Node]:
    """The types and names in the pattern of a handler. `NonFatal(e)` names no type: it catches all it can."""
    parts = []
    while pending:
        node = pending.pop()
        if node.slot is Slot.TYPE:
            parts += [node] if node.text != "NonFatal" else []
        elif node.kind is Kind.NAME:
            parts.append(placed(node, Slot.TARGET))
        else:
            pending += node.children
    return parts


def _enumerator(node: Node) -> None:
    if len(node.children) > 1:
        node.children[0].slot, node.children[1].slot = Slot.TARGET, Slot.VALUE


def _for(node: Node) -> None:
    if "yield" in node.words:
        node.kind = Kind.COMPREHENSION
        move(node, Slot.BODY, Slot.VALUE)
    elif node.children and node.children[0].kind is Kind.CLAUSE:
        node.children[:1] = node.children[0].children


def _interpolated(node: Node) -> None:
    parts = [part for string in of_type(node, "interpolated_string") for part in string.children]
    node.children = [
        placed(one, None) for part in parts for one in (part.children if part.kind is Kind.BLOCK else [part])
    ]


SCALA = Language(
    name="scala",
    suffixes=(".scala", ".sc"),
    grammar="tree_sitter_scala:language",
    test_decorators=r"([\w.]+\.)?Test",
    kinds={
        Kind.MODULE: "compilation_unit",
        Kind.BLOCK: "block indented_block template_body with_template_body enum_body",
        Kind.FUNCTION: "function_definition function_declaration lambda_expression",
        Kind.PARAMETER: "parameter class_parameter binding",
        Kind.CLASS: "class_definition object_definition trait_definition enum_definition extension_definition"
        " package_object",
        Kind.FIELD: "simple_enum_case full_enum_case",
        Kind.DECORATOR: "annotation",
        Kind.IMPORT: "import_declaration export_declaration",
        Kind.IF: "if_expression",
        Kind.LOOP: "for_expression while_expression do_while_expression",
        Kind.SWITCH: "match_expression case_block indented_cases",
        Kind.CASE: "case_clause",
        Kind.TRY: "try_expression",
        Kind.RETURN: "return_expression",
        Kind.RAISE: "throw_expression",
        Kind.ASSIGN: "val_definition var_definition val_declaration var_declaration assignment_expression",
        Kind.CALL: "call_expression instance_expression",
        Kind.MEMBER: "field_expression",
        Kind.BINARY: "infix_expression",
        Kind.UNARY: "prefix_expression",
        Kind.CLAUSE: "enumerator",
        Kind.LIST: "tuple_expression unit",
        Kind.NAME: "identifier operator_identifier",
        Kind.LABEL: "wildcard",
        Kind.TYPE: "type_identifier",
        Kind.STRING: "string interpolated_string_expression character_literal",
        Kind.NUMBER: "integer_literal floating_point_literal",
        Kind.BOOLEAN: "boolean_literal",
        Kind.NULL: "null_literal",
        Kind.COMMENT: "comment block_comment",
    },
    slots={
        "field": Slot.NAME,
        "default_value": Slot.VALUE,
        "field_expression.value": Slot.OBJECT,
        "val_definition.pattern": Slot.TARGET,
        "var_definition.pattern": Slot.TARGET,
        "case_clause.pattern": Slot.PATTERN,
        "catch_clause.pattern": Slot.PATTERN,
        "try_expression>finally_clause": Slot.FINALLY,
    },
    spliced="parenthesized_expression parameters class_parameters bindings modifiers enumerators guard"
    " enum_case_definitions",
    dropped="escape_sequence",
    modifiers="access_modifier inline_modifier infix_modifier open_modifier transparent_modifier opaque_modifier",
    refiners={
        "identifier": _identifier,
        "operator_identifier": _operator,
        "class_definition object_definition trait_definition enum_definition extension_definition": _class,
        "given_definition": _given,
        "extends_clause": _bases,
        "package_clause": _package,
        "function_definition": _function,
        "parameter class_parameter": _parameter,
        "val_definition var_definition val_declaration var_declaration": marking(Trait.DECLARATION),
        "lambda_expression": _lambda,
        "colon_argument": _colon_argument,
        "arguments": _arguments,
        "call_expression": _call,
        "generic_function": _generic,
        "instance_expression": _creation,
        "infix_expression": _infix,
        "match_expression": _match,
        "case_clause": _case,
        "catch_clause": _catch,
        "finally_clause interpolation": unwrap,
        "enumerator": _enumerator,
        "for_expression": _for,
        "interpolated_string_expression": _interpolated,
    },
)
