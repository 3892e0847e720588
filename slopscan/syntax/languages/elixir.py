"""Elixir's grammar knows only calls and operators: `def`, `if` and `case` are told apart by name."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages.elixir_forms import FORMS, as_parameter, take_sections
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import body_of, joined
from slopscan.syntax.toolkit.calls import convert_call, mark_test, raise_call, raise_first_argument
from slopscan.syntax.toolkit.edits import leaf_at, mark, move, of_type, put, unwrap, unwrap_single
from slopscan.syntax.toolkit.results import mark_one_liner, return_result

_TESTS = frozenset({"test", "property"})
_CONTEXT_POSITIONS = {"test": 2, "setup": 1, "setup_all": 1}
_SUITES = frozenset({"describe"})
_TYPESPECS = frozenset({"spec", "type", "typep", "opaque", "callback", "macrocallback", "typedoc"})
_ANNOTATIONS = frozenset({"impl", "tag", "deprecated"})
_NEED_NO_ARGUMENT = frozenset({"case", "cond", "receive", "try", "if", "unless"})


def _call(node: Node) -> list[Node] | None:
    target = node.get(Slot.CALLEE)
    if not target:
        return None
    name = target.text if target.kind is Kind.NAME else ""
    has_argument = len(node.children) > 1 and node.children[1].type not in ("do_block", "pair")
    if name in FORMS and (has_argument or name in _NEED_NO_ARGUMENT):
        node.words = (name,)
        FORMS[name](node, take_sections(node))
    elif name in ("raise", "reraise", "throw"):
        (raise_call if name == "raise" else raise_first_argument)(node)
    elif name in ("import", "alias", "require", "use"):
        convert_call(node, Kind.IMPORT, None)
        node.words = (name,)
    elif target.kind is Kind.MEMBER and target.end == node.end and target.children[0].kind is not Kind.TYPE:
        return put(None, [target])
    elif of_type(node, "do_block"):
        _pass_block(node, name)
    return None


def _pass_block(call: Node, name: str) -> None:
    """The `do` block of any other macro is a FUNCTION. That of a test takes the context as its parameter."""
    takes_context = len(call.all(Slot.ARGUMENT)) == _CONTEXT_POSITIONS.get(name)
    parts = [as_parameter(call.children.pop(-2))] if takes_context else []
    call.children[-1] = joined(Kind.FUNCTION, parts + put(Slot.BODY, call.children[-1:]), slot=Slot.ARGUMENT)
    mark_test(call, name, _TESTS, _SUITES)


def _clause(node: Node) -> None:
    node.words = ()
    head = node.get(Slot.PATTERN)
    if head and head.words == ("when",):
        at = node.children.index(head)
        node.children[at : at + 1] = put(Slot.PATTERN, head.all(Slot.LEFT)) + put(Slot.CONDITION, head.all(Slot.RIGHT))
    elif head and all(pattern.kind is Kind.NAME for pattern in node.all(Slot.PATTERN)):
        mark(node, Trait.DEFAULT)


def _lambda(node: Node) -> None:
    if len(node.children) == 1:
        parts = node.children[0].children
        node.children = [as_parameter(one) if one.slot is Slot.PATTERN else one for one in parts]
    elif node.children:
        node.children = [body_of(node, [joined(Kind.SWITCH, node.children)])]
    mark_one_liner(node)
    return_result(node)


def _binary(node: Node) -> None:
    if node.words in (("=",), ("<-",)):
        node.kind = Kind.ASSIGN
    elif not node.words:
        node.kind = Kind.PAIR
        move(node, Slot.LEFT, Slot.KEY)
        move(node, Slot.RIGHT, Slot.VALUE)
    elif node.words == ("|",):
        # In `[head | tail]` both sides bind a name.
        node.kind = Kind.OTHER
        put(None, node.children)


def _unary(node: Node) -> None:
    if node.words != ("@",) or not node.children:
        return
    operand = node.children[0]
    name = operand.text_of(Slot.CALLEE)
    if name in _TYPESPECS:
        node.kind, node.children, node.words = Kind.OTHER, [], ()
    elif name in _ANNOTATIONS:
        node.kind, node.children = Kind.DECORATOR, put(None, operand.children)
    elif name:
        node.kind, node.words = Kind.ASSIGN, ("=", Trait.DECLARATION)
        node.children = put(Slot.TARGET, operand.children[:1]) + put(Slot.VALUE, operand.children[1:])
    elif operand.kind is Kind.NAME:
        # As in Ruby, the sigil stands for the owner.
        node.kind, node.words, operand.slot = Kind.MEMBER, (), Slot.NAME
        node.children.insert(0, leaf_at(node, Kind.SELF, Slot.OBJECT, node.start, operand.start))


def _pair(node: Node) -> None:
    if (key := node.get(Slot.KEY)) and key.type == "keyword":
        key.end = key.start + len(key.text.rstrip().removesuffix(":").encode())


ELIXIR = Language(
    name="elixir",
    suffixes=(".ex", ".exs"),
    grammar="tree_sitter_elixir:language",
    declares_variables=False,
    statically_typed=False,
    self_names=frozenset({b"__MODULE__"}),
    kinds={
        Kind.MODULE: "source",
        Kind.BLOCK: "block body do_block else_block rescue_block catch_block after_block",
        Kind.FUNCTION: "anonymous_function",
        Kind.CASE: "stab_clause",
        Kind.CALL: "call",
        Kind.MEMBER: "dot",
        Kind.INDEX: "access_call",
        Kind.BINARY: "binary_operator",
        Kind.UNARY: "unary_operator",
        Kind.LIST: "list tuple",
        Kind.MAP: "map",
        Kind.PAIR: "pair",
        Kind.NAME: "identifier",
        Kind.LABEL: "keyword",
        Kind.TYPE: "alias",
        Kind.STRING: "string charlist sigil atom quoted_atom quoted_keyword char",
        Kind.NUMBER: "integer float",
        Kind.BOOLEAN: "boolean",
        Kind.NULL: "nil",
        Kind.COMMENT: "comment",
    },
    slots={
        "call.target": Slot.CALLEE,
        "call>arguments": Slot.ARGUMENT,
        "access_call.target": Slot.OBJECT,
        "dot.left": Slot.OBJECT,
        "dot.right": Slot.NAME,
        "stab_clause.left": Slot.PATTERN,
        "stab_clause.right": Slot.BODY,
        "map>struct": Slot.TYPE,
    },
    spliced="arguments keywords map_content struct",
    dropped="quoted_content escape_sequence sigil_name sigil_modifiers",
    refiners={
        "interpolation": unwrap,
        "block dot": unwrap_single,
        "call": _call,
        "stab_clause": _clause,
        "anonymous_function": _lambda,
        "binary_operator": _binary,
        "unary_operator": _unary,
        "pair": _pair,
    },
)
