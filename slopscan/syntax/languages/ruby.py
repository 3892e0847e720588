from collections import deque
from weakref import WeakKeyDictionary

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node, Source
from slopscan.syntax.shapes import ensure_body
from slopscan.syntax.toolkit.branches import negate_condition, reach_next_clause
from slopscan.syntax.toolkit.builders import body_of, joined
from slopscan.syntax.toolkit.calls import convert_call, mark_test, raise_call
from slopscan.syntax.toolkit.edits import leaf, leaf_at, mark, marking, of_type, put, replace, unwrap, unwrap_single
from slopscan.syntax.toolkit.expressions import join_strings
from slopscan.syntax.toolkit.results import return_result

_TESTS = frozenset({"it", "specify", "test", "scenario", "example", "should", "xit", "fit", "its"})
_SUITES = frozenset({"describe", "context", "feature", "shared_examples", "shared_examples_for", "shared_context"})
_IGNORES_RESULT = regex(r"(reverse_)?each(_\w+)?|times|loop|upto|downto|tap|before|after|setup|teardown")
_SUPER = regex(r"\bsuper\b")
_CLAUSES = {"rescue": None, "else": Slot.ELSE, "ensure": Slot.FINALLY}
_OPEN_HEREDOCS: WeakKeyDictionary[Source, deque[Node]] = WeakKeyDictionary()


def _open_heredoc(node: Node) -> None:
    _OPEN_HEREDOCS.setdefault(node.source, deque()).append(node)


def _heredoc_body(node: Node) -> list[Node]:
    """The grammar puts the text wherever the opening line happens to end."""
    if (waiting := _OPEN_HEREDOCS.get(node.source)) and node.text:
        string = waiting.popleft()
        string.start, string.end, string.children = node.start, node.end, node.children
    return []


def _attribute(node: Node) -> None:
    """`@name` is a member of SELF, which the sigil stands for."""
    split = node.start + node.text.count("@")
    node.children = [
        leaf_at(node, Kind.SELF, Slot.OBJECT, node.start, split),
        leaf_at(node, Kind.LABEL, Slot.NAME, split, node.end),
    ]


def _statements(node: Node) -> None:
    for statement in node.children:
        if statement.kind is Kind.NAME and statement.text in ("raise", "fail"):
            statement.kind = Kind.RAISE


def _body(node: Node) -> None:
    """The body of a method or block may have `rescue` clauses, just as `begin` does."""
    _statements(node)
    if not (clauses := of_type(node, *_CLAUSES)):
        return
    for clause in clauses:
        clause.slot = _CLAUSES[clause.type]
    guarded = [child for child in node.children if child.type not in _CLAUSES]
    body = body_of(node, guarded) if guarded else leaf_at(node, Kind.BLOCK, Slot.BODY, node.start, node.start)
    if node.type == "begin":
        node.kind, node.children, node.words = Kind.TRY, [body, *clauses], ()
        reach_next_clause(clauses, node.end - len("end"))
    else:
        node.children = [joined(Kind.TRY, [body, *clauses])]


def _close_body(node: Node) -> None:
    ensure_body(node)
    body = node.children[-1]
    if (
        body.type == "body_statement"
        and body.children
        and (last := body.children[-1]).kind is Kind.TRY
        and not last.type
    ):
        reach_next_clause(last.children[1:], node.end - len("end"))
        body.end = last.end = last.children[-1].end


def _rescue_modifier(node: Node) -> None:
    node.children[1:] = [joined(Kind.HANDLER, put(Slot.BODY, [value])) for value in node.children[1:]]


def _conditional(node: Node) -> None:
    _statements(node)
    if node.type.startswith(("unless", "until")):
        negate_condition(node)
    node.words = ()


def _case(node: Node) -> None:
    for fallback in of_type(node, "else"):
        case = joined(Kind.CASE, put(Slot.BODY, [fallback]))
        mark(case, Trait.DEFAULT)
        replace(node, [fallback], case)


def _method(node: Node) -> None:
    _close_body(node)
    name = node.text_of(Slot.NAME)
    if node.type == "singleton_method":
        node.children = node.children[1:]
        mark(node, Trait.STATIC)
    if name == "initialize":
        mark(node, Trait.CONSTRUCTOR)
    elif node.children[-1].kind is Kind.BLOCK and not name.startswith("test_"):
        return_result(node)
    if _SUPER.search(node.text):
        mark(node, Trait.OVERRIDE)


def _block(node: Node) -> None:
    _close_body(node)
    node.words = (Trait.IMPLICIT,) if node.type == "block" and len(node.statements()) == 1 else ()


def _lambda(node: Node) -> None:
    if block := node.get(Slot.BODY):
        node.children.remove(block)
        node.children, node.words = node.children + block.children, block.words
        return_result(node)


def _as_member(node: Node | None) -> None:
    """`a.b` is a call, unless it is assigned to or is only the way to another method."""
    if node and node.kind is Kind.CALL and len(node.children) == 1 and not node.text.endswith(")"):
        node.kind, node.children = Kind.MEMBER, node.children[0].children


def _call(node: Node) -> list[Node] | None:
    name, receiver, arguments = node.text_of(Slot.NAME), node.get(Slot.OBJECT), node.all(Slot.ARGUMENT)
    if arguments and arguments[-1].type in ("block", "do_block"):
        is_test = (not receiver or receiver.text == "RSpec") and mark_test(node, name, _TESTS, _SUITES)
        if not is_test and not _IGNORES_RESULT.fullmatch(name):
            return_result(arguments[-1])
    if receiver:
        _as_member(receiver)
        receiver.slot = Slot.OBJECT if name else Slot.CALLEE
    elif name in ("raise", "fail"):
        raise_call(node)
    elif name in ("require", "require_relative"):
        convert_call(node, Kind.IMPORT, None)
    elif arguments and arguments[0].type in ("method", "singleton_method"):
        mark(arguments[0], Trait.PRIVATE if name.startswith("private") else name)
        return put(None, arguments)
    return None


def _assignment(node: Node) -> None:
    target = node.get(Slot.LEFT)
    for each in target.children if target and target.kind is Kind.LIST else [target]:
        _as_member(each)


def _hide_private_methods(members: list[Node]) -> None:
    hiding = False
    named: set[str] = set()
    for member in members:
        if member.kind is Kind.NAME and member.text in ("private", "public", "protected"):
            hiding = member.text == "private"
        elif member.text_of(Slot.CALLEE) in ("private", "private_class_method"):
            named.update(symbol.text[1:] for symbol in member.all(Slot.ARGUMENT))
        elif hiding and member.type == "method" and Trait.STATIC not in member.words:
            mark(member, Trait.PRIVATE)
    for member in members:
        if member.kind is Kind.FUNCTION and member.text_of(Slot.NAME) in named:
            mark(member, Trait.PRIVATE)


def _class(node: Node) -> None:
    members = list(node.statements())
    _hide_private_methods(members)
    if node.type == "module" and not any(member.kind is Kind.FUNCTION for member in members):
        node.kind = Kind.NAMESPACE


def _singleton_class(node: Node) -> list[Node]:
    members = list(node.statements())
    _hide_private_methods(members)
    for member in members:
        if member.kind is Kind.FUNCTION:
            mark(member, Trait.STATIC)
    return [member for member in members if member.kind is not Kind.NAME]


def _pair(node: Node) -> None:
    if len(node.children) == 1:
        node.children.append(leaf(node.children[0], Kind.NAME, Slot.VALUE))


def _splat(node: Node) -> None:
    mark(node, Trait.VARIADIC, *([Trait.KEYWORD] if node.type == "hash_splat_parameter" else []))


RUBY = Language(
    name="ruby",
    suffixes=(".rb", ".rake"),
    grammar="tree_sitter_ruby:language",
    declares_variables=False,
    statically_typed=False,
    test_names=r"test_",
    kinds={
        Kind.MODULE: "program",
        Kind.BLOCK: "body_statement block_body then else do ensure begin",
        Kind.FUNCTION: "method singleton_method lambda block do_block",
        Kind.PARAMETER: "optional_parameter keyword_parameter splat_parameter hash_splat_parameter block_parameter"
        " forward_parameter",
        Kind.CLASS: "class module",
        Kind.IF: "if elsif unless if_modifier unless_modifier",
        Kind.TERNARY: "conditional",
        Kind.LOOP: "while until for while_modifier until_modifier",
        Kind.SWITCH: "case case_match",
        Kind.CASE: "when in_clause",
        Kind.TRY: "rescue_modifier",
        Kind.HANDLER: "rescue",
        Kind.RETURN: "return",
        Kind.BREAK: "break",
        Kind.CONTINUE: "next retry redo",
        Kind.ASSIGN: "assignment operator_assignment",
        Kind.CALL: "call",
        Kind.MEMBER: "scope_resolution instance_variable class_variable",
        Kind.INDEX: "element_reference",
        Kind.BINARY: "binary range",
        Kind.UNARY: "unary block_argument",
        Kind.YIELD: "yield",
        Kind.SPREAD: "splat_argument hash_splat_argument rest_assignment",
        Kind.LIST: "array string_array symbol_array left_assignment_list right_assignment_list array_pattern"
        " destructured_parameter destructured_left_assignment",
        Kind.MAP: "hash hash_pattern",
        Kind.PAIR: "pair keyword_pattern",
        Kind.NAME: "identifier constant super setter operator",
        Kind.LABEL: "hash_key_symbol global_variable",
        Kind.SELF: "self",
        Kind.STRING: "string chained_string character simple_symbol delimited_symbol bare_string bare_symbol regex"
        " subshell heredoc_beginning",
        Kind.NUMBER: "integer float rational complex",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "nil",
        Kind.COMMENT: "comment",
    },
    slots={
        "receiver": Slot.OBJECT,
        "scope": Slot.OBJECT,
        "method": Slot.NAME,
        "call.block": Slot.ARGUMENT,
        "superclass": Slot.BASE,
        "exceptions": Slot.TYPE,
        "variable": Slot.TARGET,
        "pattern": Slot.PATTERN,
        "for.pattern": Slot.TARGET,
        "guard": Slot.CONDITION,
        "begin": Slot.LEFT,
        "end": Slot.RIGHT,
    },
    positions={"element_reference": (Slot.KEY,)},
    dropped="string_content escape_sequence heredoc_content heredoc_end empty_statement uninterpreted",
    refiners={
        "argument_list method_parameters block_parameters lambda_parameters superclass exceptions"
        " exception_variable pattern in if_guard interpolation": unwrap,
        "parenthesized_statements scope_resolution": unwrap_single,
        "heredoc_beginning": _open_heredoc,
        "heredoc_body": _heredoc_body,
        "instance_variable class_variable": _attribute,
        "program block_body then else do ensure": _statements,
        "body_statement begin": _body,
        "rescue_modifier": _rescue_modifier,
        "if elsif unless if_modifier unless_modifier while until while_modifier until_modifier": _conditional,
        "case case_match": _case,
        "method singleton_method": _method,
        "block do_block": _block,
        "lambda": _lambda,
        "call": _call,
        "element_reference": lambda node: _as_member(node.get(Slot.OBJECT)),
        "assignment operator_assignment": _assignment,
        "class module": _class,
        "singleton_class": _singleton_class,
        "pair keyword_pattern": _pair,
        "keyword_parameter": marking(Trait.KEYWORD),
        "splat_parameter hash_splat_parameter forward_parameter": _splat,
        "chained_string": join_strings,
    },
)
