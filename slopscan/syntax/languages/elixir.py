"""Elixir's grammar knows only calls and operators: `def`, `if` and `case` are told apart by name."""

from collections.abc import Callable

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.node import Node
from slopscan.syntax.rewrites import (
    body_of,
    convert_call,
    group,
    mark_test,
    negate_condition,
    of_type,
    put,
    raise_call,
    reach_next_clause,
    return_result,
    shaped,
    unwrap,
    unwrap_single,
)
from slopscan.syntax.shapes import leaf, mark, move

Sections = dict[str, Node]
"""A call's `do`, `else`, `rescue`, `catch` and `after` parts, each a BLOCK."""

_SECTIONS = ("do", "else", "rescue", "catch", "after")
_TESTS = frozenset({"test", "property"})
_SUITES = frozenset({"describe"})
_TYPESPECS = frozenset({"spec", "type", "typep", "opaque", "callback", "macrocallback", "typedoc"})
_ANNOTATIONS = frozenset({"impl", "tag", "deprecated"})


def _take_sections(call: Node) -> Sections:
    """Reads both `do … end` and `do: …`, and leaves the call with its other arguments."""
    sections: Sections = {}
    arguments = []
    for child in call.children[1:]:
        if child.type == "do_block":
            clauses = [one for one in child.children if one.type.endswith("_block")]
            reach_next_clause(clauses, child.end - len("end"))
            sections["do"], child.children = child, child.children[: len(child.children) - len(clauses)]
            sections |= {clause.type.removesuffix("_block"): clause for clause in clauses}
            child.end = clauses[0].start if clauses else child.end
        elif child.kind is Kind.PAIR and child.text_of(Slot.KEY) in _SECTIONS:
            sections[child.text_of(Slot.KEY)] = body_of(child, child.all(Slot.VALUE))
        else:
            arguments.append(child)
    call.children = arguments
    return sections


def _section(sections: Sections, name: str, slot: Slot) -> list[Node]:
    return put(slot, [sections[name]]) if name in sections else []


def _handlers(section: Node) -> list[Node]:
    handlers = [clause for clause in section.children if clause.kind is Kind.CASE]
    for handler in handlers:
        handler.kind, handler.words = Kind.HANDLER, (section.type.removesuffix("_block"),)
        handler.children = [piece for child in handler.children for piece in _caught(child)]
    return handlers


def _caught(pattern: Node) -> list[Node]:
    if pattern.slot is not Slot.PATTERN:
        return [pattern]
    if pattern.words == ("in",) and len(pattern.children) == 2:
        name, types = pattern.children
        return put(Slot.TARGET, [name]) + put(Slot.TYPE, types.children if types.kind is Kind.LIST else [types])
    return put(Slot.TARGET if pattern.kind is Kind.NAME else Slot.TYPE, [pattern])


def _fallback(sections: Sections) -> list[Node]:
    """The `else` of `with` and `try` holds clauses."""
    section = sections.get("else")
    if section and section.children and section.children[0].kind is Kind.CASE:
        section.children = [group(Kind.SWITCH, section.children)]
    return _section(sections, "else", Slot.ELSE)


def _guarded(sections: Sections) -> list[Node]:
    parts = _section(sections, "do", Slot.BODY) + _fallback(sections) + _section(sections, "after", Slot.FINALLY)
    parts += [handler for name in ("rescue", "catch") if name in sections for handler in _handlers(sections[name])]
    return sorted(parts, key=lambda one: one.start)


def _try(node: Node, sections: Sections) -> None:
    node.kind, node.children = Kind.TRY, _guarded(sections)


def _parameter(pattern: Node) -> Node:
    if pattern.words == ("\\\\",):
        pattern.kind, pattern.slot = Kind.PARAMETER, Slot.PARAMETER
        return shaped(pattern)
    return group(Kind.PARAMETER, put(Slot.TARGET, [pattern]), Slot.PARAMETER)


def _definition(node: Node, sections: Sections) -> None:
    head, guards = node.children[0], []
    if head.words == ("when",) and head.children:
        head, guards = head.children[0], put(Slot.CONDITION, head.children[1:])
    name, *patterns = head.children if head.kind is Kind.CALL and head.children else [head]
    node.kind = Kind.FUNCTION
    node.children = [*put(Slot.NAME, [name]), *map(_parameter, patterns), *guards, *put(None, node.children[1:])]
    if len(sections) > 1 and (parts := _guarded(sections)):
        node.children.append(body_of(node, [group(Kind.TRY, parts)]))
    else:
        node.children += _section(sections, "do", Slot.BODY)
    if node.words[0].endswith("p"):
        mark(node, Trait.PRIVATE)
    return_result(node)


def _module(node: Node, sections: Sections) -> None:
    name, *options = node.children
    node.kind = Kind.NAMESPACE if "defmodule" in node.words else Kind.CLASS
    node.children = put(Slot.NAME, [name]) + put(None, options) + _section(sections, "do", Slot.BODY)
    _take_docs(node)
    if "defprotocol" in node.words:
        mark(node, Trait.INTERFACE)
    elif "defimpl" in node.words:
        mark(node, Trait.EXTENSION)
        name.slot = Slot.BASE
        node.children.insert(0, leaf(name, Kind.TYPE, Slot.NAME))
    for function in node.statements():
        is_callback = any(note.text.startswith("@impl") for note in function.all(Slot.DECORATOR))
        if is_callback or ("defimpl" in node.words and "def" in function.words):
            mark(function, Trait.OVERRIDE)


def _take_docs(module: Node) -> None:
    """Takes `@moduledoc` and `@doc` out of the tree. The latter belongs to the next function."""
    body = module.get(Slot.BODY)
    if not body:
        return
    kept: list[Node] = []
    function = None
    for statement in reversed(body.children):
        function = statement if statement.kind is Kind.FUNCTION else function
        name = statement.text_of(Slot.TARGET) if statement.kind is Kind.ASSIGN else ""
        owner = module if name == "moduledoc" else function if name == "doc" else None
        text = statement.get(Slot.VALUE)
        if owner and text and text.kind is Kind.STRING and not text.children:
            text.start += len("~S") if text.type == "sigil" else 0
            module.source.docstrings.append((text, owner))
        else:
            kept.append(statement)
    body.children = kept[::-1]


def _if(node: Node, sections: Sections) -> None:
    node.kind = Kind.IF
    put(Slot.CONDITION, node.children)
    node.children += _section(sections, "do", Slot.BODY) + _section(sections, "else", Slot.ELSE)
    if "unless" in node.words:
        negate_condition(node)


def _switch(node: Node, sections: Sections) -> None:
    clauses = [clause for section in sections.values() for clause in section.children]
    node.kind, node.children = Kind.SWITCH, put(Slot.VALUE, node.children) + clauses
    for clause in clauses if "cond" in node.words else ():
        clause.words = (Trait.DEFAULT,) if clause.text_of(Slot.PATTERN) == "true" else ()
        move(clause, Slot.PATTERN, Slot.CONDITION)


def _with(node: Node, sections: Sections) -> None:
    node.kind = Kind.WITH
    node.children = put(Slot.SETUP, node.children) + _section(sections, "do", Slot.BODY) + _fallback(sections)


def _for(node: Node, sections: Sections) -> None:
    first = node.children[0]
    head = first.children if first.kind is Kind.ASSIGN else put(Slot.SETUP, [first])
    node.kind = Kind.LOOP
    node.children = head + put(Slot.SETUP, node.children[1:]) + _section(sections, "do", Slot.BODY)


def _assert(node: Node, _sections: Sections) -> None:
    node.kind = Kind.ASSERT
    put(Slot.CONDITION, node.children[:1])
    put(Slot.VALUE, node.children[1:])
    if "refute" in node.words:
        negate_condition(node)


_FORMS: dict[str, Callable[[Node, Sections], None]] = {
    **dict.fromkeys(["def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"], _definition),
    **dict.fromkeys(["defmodule", "defprotocol", "defimpl"], _module),
    **dict.fromkeys(["if", "unless"], _if),
    **dict.fromkeys(["case", "cond", "receive"], _switch),
    **dict.fromkeys(["assert", "refute"], _assert),
    "with": _with,
    "for": _for,
    "try": _try,
}
_NEED_NO_ARGUMENT = frozenset({"case", "cond", "receive", "try", "if", "unless"})


def _call(node: Node) -> list[Node] | None:
    target = node.get(Slot.CALLEE)
    if not target:
        return None
    name = target.text if target.kind is Kind.NAME else ""
    has_argument = len(node.children) > 1 and node.children[1].type not in ("do_block", "pair")
    if name in _FORMS and (has_argument or name in _NEED_NO_ARGUMENT):
        node.words = (name,)
        _FORMS[name](node, _take_sections(node))
    elif name in ("raise", "reraise", "throw"):
        (raise_call if name == "raise" else _first_as_raise)(node)
    elif name in ("import", "alias", "require", "use"):
        convert_call(node, Kind.IMPORT, None)
        node.words = (name,)
    elif target.kind is Kind.MEMBER and target.end == node.end and target.children[0].kind is not Kind.TYPE:
        return put(None, [target])
    elif of_type(node, "do_block"):
        _pass_block(node, name)
    return None


def _first_as_raise(node: Node) -> None:
    convert_call(node, Kind.RAISE)
    put(None, node.children[1:])


def _pass_block(call: Node, name: str) -> None:
    """The `do` block of any other macro is a FUNCTION. That of a test takes the context as its parameter."""
    takes_context = name in _TESTS and len(call.children) == 4 or name == "setup" and len(call.children) == 3
    parts = [_parameter(call.children.pop(-2))] if takes_context else []
    call.children[-1] = group(Kind.FUNCTION, parts + put(Slot.BODY, call.children[-1:]), Slot.ARGUMENT)
    mark_test(call, name, _TESTS, _SUITES)


def _clause(node: Node) -> None:
    node.words = ()
    head = node.get(Slot.PATTERN)
    if head and head.words == ("when",):
        node.children[:1] = put(Slot.PATTERN, head.all(Slot.LEFT)) + put(Slot.CONDITION, head.all(Slot.RIGHT))
    elif head and all(pattern.kind is Kind.NAME for pattern in node.all(Slot.PATTERN)):
        mark(node, Trait.DEFAULT)


def _lambda(node: Node) -> None:
    if len(node.children) == 1:
        parts = node.children[0].children
        node.children = [_parameter(one) if one.slot is Slot.PATTERN else one for one in parts]
    elif node.children:
        node.children = [body_of(node, [group(Kind.SWITCH, node.children)])]
    if node.line == node.end_line and len(node.statements()) == 1:
        mark(node, Trait.IMPLICIT)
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
        operand.kind = Kind.LABEL


def _pair(node: Node) -> None:
    if (key := node.get(Slot.KEY)) and key.type == "keyword":
        key.end = key.start + len(key.text.rstrip().removesuffix(":").encode())


ELIXIR = Language(
    name="elixir",
    suffixes=(".ex", ".exs"),
    grammar="tree_sitter_elixir:language",
    declares_variables=False,
    statically_typed=False,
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
