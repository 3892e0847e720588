import re

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import negate_if_until
from slopscan.syntax.toolkit.builders import body_of, joined
from slopscan.syntax.toolkit.calls import convert_call
from slopscan.syntax.toolkit.edits import descendants, mark, move, put, replace, unwrap, unwrap_single, wrap
from slopscan.syntax.toolkit.expressions import WORD_COMPARISONS, chain_operands

_STATEMENTS = {"return": Kind.RETURN, "break": Kind.BREAK, "continue": Kind.CONTINUE}
_TAKE_VARIABLES = frozenset({"read", "mapfile", "readarray"})
_TESTS = {**WORD_COMPARISONS, "=": "==", "-a": "&&", "-o": "||"}
_ASSIGNS = regex(r"([-+*/%&|^]|<<|>>)?=|\+\+|--")
_THEN = re.compile(rb"\bthen\b")


def _command(node: Node) -> None:
    callee, arguments = node.get(Slot.CALLEE), node.all(Slot.ARGUMENT)
    if not callee or callee.type != "word":
        return
    callee.kind, name = Kind.NAME, callee.text
    if name in _STATEMENTS:
        convert_call(node, _STATEMENTS[name])
    elif name in ("source", "."):
        convert_call(node, Kind.IMPORT, None)
    elif len(node.children) == 1 and name in (":", "true", "false"):
        node.kind, node.children = Kind.NOOP if name == ":" else Kind.BOOLEAN, []
    elif name in _TAKE_VARIABLES:
        for argument in arguments:
            if argument.type == "word" and argument.text.isidentifier():
                argument.kind = Kind.NAME


def _redirected(node: Node) -> list[Node] | None:
    """The redirections of a command or loop become its last children."""
    command = node.get(Slot.BODY)
    if not command or command.kind not in (Kind.CALL, Kind.LOOP) or command is not node.children[0]:
        move(node, Slot.BODY, None)
        return None
    command.children += put(None, node.children[1:])
    command.slot, command.end = None, node.end
    return [command]


def _declaration(node: Node) -> list[Node] | None:
    """One ASSIGN for each variable of `local -r a=1 b`."""
    flags = [child.text for child in node.children if child.type == "word"]
    variables = [child for child in node.children if child.type != "word"]
    if not variables or any(child.kind not in (Kind.NAME, Kind.ASSIGN) for child in variables):
        return None
    is_local = node.words[:1] in (("local",), ("declare",), ("typeset",)) and not any("g" in flag for flag in flags)
    assignments = [
        one if one.kind is Kind.ASSIGN else joined(Kind.ASSIGN, put(Slot.TARGET, [one])) for one in variables
    ]
    for assignment in assignments:
        mark(assignment, *node.words, *flags, *([Trait.DECLARATION] if is_local else []))
    assignments[0].start = node.start
    return assignments


def _expansion(node: Node) -> list[Node] | None:
    """`$a` and `${a}` are the NAME `a`."""
    if len(node.children) != 1 or node.words not in ((), ("$",)):
        return None
    node.children[0].type = node.type
    return node.children


def _concatenation(node: Node) -> None:
    pieces = node.children
    node.children = [
        value for piece in pieces for value in (piece.children if piece.kind in (Kind.STRING, Kind.NUMBER) else [piece])
    ]


def _operation(node: Node) -> None:
    """Tests and arithmetic share their nodes. Only arithmetic names a variable without `$`."""
    first = node.children[0] if node.children else None
    variables = ("variable_name", "subscript") if node.operator == "=" else ("variable_name", "subscript", "word")
    if first and first.type in variables and _ASSIGNS.fullmatch(node.operator):
        node.kind, first.slot = Kind.ASSIGN, Slot.TARGET
        return
    if len(pattern := node.all(Slot.RIGHT)) > 1:
        string = wrap(pattern, Kind.STRING)
        replace(node, pattern, string)
        _concatenation(string)
    if node.kind is Kind.BINARY:
        node.words = tuple(_TESTS.get(word, word) for word in node.words)


def _counting_loop(node: Node) -> None:
    for clause in node.children:
        for word in descendants(clause) if clause.slot is not Slot.BODY else ():
            if word.type == "word":
                word.kind = Kind.NAME


def _keep_last_condition(node: Node) -> None:
    put(Slot.SETUP, node.all(Slot.CONDITION)[:-1])


def _if(node: Node) -> None:
    data, slot, previous = node.source.data, Slot.CONDITION, node.start
    for child in node.children:
        if _THEN.search(data, previous, child.start):
            slot = Slot.BODY
        child.slot, previous = Slot.ELSE if child.type in ("elif_clause", "else_clause") else slot, child.end
    _keep_last_condition(node)


def _while(node: Node) -> None:
    _keep_last_condition(node)
    negate_if_until(node)


def _for(node: Node) -> None:
    if len(items := node.all(Slot.VALUE)) > 1:
        replace(node, items, wrap(items, Kind.LIST))


def _case(node: Node) -> None:
    node.words = tuple(word for word in node.words if word in (";&", ";;&"))
    if any(pattern.text == "*" for pattern in node.all(Slot.PATTERN)):
        mark(node, Trait.DEFAULT)


def _function(node: Node) -> None:
    node.words = ()
    if name := node.get(Slot.NAME):
        name.kind = Kind.NAME
    if (body := node.get(Slot.BODY)) and body.kind is not Kind.BLOCK:
        node.children[node.children.index(body)] = body_of(node, [body])


def _compound(node: Node) -> list[Node] | None:
    return unwrap_single(node) if "((" in node.words else None


BASH = Language(
    name="bash",
    suffixes=(".sh", ".bash"),
    grammar="tree_sitter_bash:language",
    statically_typed=False,
    test_names=r"test(?![a-z])",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "compound_statement do_group else_clause",
        Kind.FUNCTION: "function_definition",
        Kind.IF: "if_statement elif_clause",
        Kind.TERNARY: "ternary_expression",
        Kind.LOOP: "for_statement c_style_for_statement while_statement",
        Kind.SWITCH: "case_statement",
        Kind.CASE: "case_item",
        Kind.ASSIGN: "variable_assignment",
        Kind.CALL: "command",
        Kind.INDEX: "subscript",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_expression negated_command",
        Kind.LIST: "array",
        Kind.NAME: "variable_name special_variable_name",
        Kind.STRING: "word string raw_string ansi_c_string concatenation heredoc_body regex extglob_pattern",
        Kind.NUMBER: "number",
        Kind.COMMENT: "comment",
    },
    slots={
        "command.name": Slot.CALLEE,
        "argument": Slot.ARGUMENT,
        "variable": Slot.TARGET,
        "initializer": Slot.SETUP,
        "subscript.name": Slot.OBJECT,
        "case_item.value": Slot.PATTERN,
    },
    positions={"case_item": (Slot.BODY,)},
    dropped="string_content heredoc_start heredoc_content heredoc_end",
    modifiers="test_operator file_descriptor",
    refiners={
        "command_name variable_assignments": unwrap,
        "test_command parenthesized_expression arithmetic_expansion": unwrap_single,
        "list pipeline": chain_operands,
        "word heredoc_body regex extglob_pattern": lambda node: None if node.text else [],
        "command": _command,
        "redirected_statement": _redirected,
        "declaration_command": _declaration,
        "simple_expansion expansion": _expansion,
        "concatenation": _concatenation,
        "binary_expression unary_expression postfix_expression": _operation,
        "c_style_for_statement": _counting_loop,
        "if_statement elif_clause": _if,
        "while_statement": _while,
        "for_statement": _for,
        "case_item": _case,
        "function_definition": _function,
        "compound_statement": _compound,
    },
)
