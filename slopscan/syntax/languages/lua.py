from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import ensure_body
from slopscan.syntax.toolkit.branches import negate_condition
from slopscan.syntax.toolkit.builders import joined
from slopscan.syntax.toolkit.calls import convert_call, mark_test, raise_first_argument
from slopscan.syntax.toolkit.edits import mark, put, unwrap, wrap
from slopscan.syntax.toolkit.expressions import label_children, list_unless_keyed

_TESTS = frozenset({"it", "test", "spec"})
_SUITES = frozenset({"describe", "context", "insulate", "expose"})


def _function(node: Node) -> None:
    ensure_body(node)
    if "local" in node.words:
        mark(node, Trait.PRIVATE)
    for position, child in enumerate(node.children):
        if child.type == "vararg_expression":
            node.children[position] = wrap([child], Kind.PARAMETER, Slot.TARGET)
            mark(node.children[position], Trait.VARIADIC)
    path = node.get(Slot.NAME)
    if path and len(path.children) == 2:
        # `function M.f()` is a plain function in a table. Only `function M:f()` has a receiver.
        at = node.children.index(path)
        table, name = node.children[at : at + 1] = path.children
        name.kind = Kind.NAME
        if path.type == "method_index_expression":
            node.children[at] = joined(Kind.PARAMETER, put(Slot.TYPE, [table]), slot=Slot.RECEIVER)


def _method(node: Node) -> None:
    """`a:f()` passes `a` and `a.f()` does not, so they must not compare equal."""
    node.words += ("method",)


def _local(node: Node) -> None:
    if node.children and node.children[0].kind is Kind.ASSIGN:
        node.words, node.children = node.children[0].words, node.children[0].children
    mark(node, "local", Trait.DECLARATION)


def _call(node: Node) -> None:
    name, first = node.text_of(Slot.CALLEE), node.get(Slot.ARGUMENT)
    if name == "error":
        raise_first_argument(node)
    elif name == "require" and first and first.kind is Kind.STRING:
        convert_call(node, Kind.IMPORT, None)
    else:
        mark_test(node, name, _TESTS, _SUITES)


def _field(node: Node) -> list[Node] | None:
    key = node.get(Slot.KEY)
    if not key:
        return put(None, node.children)
    if key.start == node.start:
        key.kind = Kind.LABEL
    return None


def _range(node: Node) -> list[Node]:
    """The bounds of `for i = 1, n` are the VALUE that it loops over."""
    counter, bounds = put(Slot.TARGET, node.children[:1]), put(None, node.children[1:])
    return [*counter, joined(Kind.OTHER, bounds, slot=Slot.VALUE)] if bounds else counter


LUA = Language(
    name="lua",
    suffixes=(".lua",),
    grammar="tree_sitter_lua:language",
    statically_typed=False,
    self_names=frozenset({b"self"}),
    test_names=r"[Tt]est(?![a-z])",
    kinds={
        Kind.MODULE: "chunk",
        Kind.BLOCK: "block",
        Kind.FUNCTION: "function_declaration function_definition",
        Kind.IF: "if_statement elseif_statement",
        Kind.LOOP: "for_statement while_statement repeat_statement",
        Kind.RETURN: "return_statement",
        Kind.BREAK: "break_statement",
        Kind.ASSIGN: "assignment_statement variable_declaration",
        Kind.CALL: "function_call",
        Kind.MEMBER: "dot_index_expression method_index_expression",
        Kind.INDEX: "bracket_index_expression",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_expression",
        Kind.MAP: "table_constructor",
        Kind.PAIR: "field",
        Kind.NAME: "identifier vararg_expression",
        Kind.STRING: "string",
        Kind.NUMBER: "number",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "nil",
        Kind.COMMENT: "comment hash_bang_line",
    },
    slots={
        "table": Slot.OBJECT,
        "field": Slot.NAME,
        "method": Slot.NAME,
        "field.name": Slot.KEY,
        "bracket_index_expression.field": Slot.KEY,
        "function_call.name": Slot.CALLEE,
        "do_statement.body": None,
        "variable_list.name": Slot.TARGET,
        "for_generic_clause>expression_list": Slot.VALUE,
    },
    spliced="arguments parameters variable_list expression_list parenthesized_expression else_statement",
    dropped="string_content empty_statement attribute",
    refiners={
        "for_generic_clause do_statement": unwrap,
        "function_declaration function_definition": _function,
        "variable_declaration": _local,
        "function_call": _call,
        "method_index_expression": _method,
        "field": _field,
        "table_constructor": list_unless_keyed,
        "for_numeric_clause": _range,
        "repeat_statement": negate_condition,
        "goto_statement label_statement": label_children,
    },
)
