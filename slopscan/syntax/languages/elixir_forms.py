"""Elixir's special forms, which its grammar takes for calls with `do` blocks."""

from collections import Counter
from collections.abc import Callable

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import shaped
from slopscan.syntax.toolkit.branches import negate_condition, reach_next_clause
from slopscan.syntax.toolkit.builders import body_of, joined
from slopscan.syntax.toolkit.edits import leaf, mark, move, put
from slopscan.syntax.toolkit.results import return_result

Sections = dict[str, Node]
"""A call's `do`, `else`, `rescue`, `catch` and `after` parts, each a BLOCK."""
_SECTIONS = ("do", "else", "rescue", "catch", "after")


def take_sections(call: Node) -> Sections:
    """Reads both `do … end` and `do: …`, and leaves the call with its other arguments."""
    sections: Sections = {}
    arguments = []
    for child in call.children[1:]:
        if child.type == "do_block":
            clauses = [one for one in child.children if one.type.endswith("_block")]
            reach_next_clause(clauses, child.end - len("end"))
            sections["do"], child.children = child, [one for one in child.children if one not in clauses]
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
        section.children = [joined(Kind.SWITCH, section.children)]
    return _section(sections, "else", Slot.ELSE)


def _guarded(sections: Sections) -> list[Node]:
    parts = _section(sections, "do", Slot.BODY) + _fallback(sections) + _section(sections, "after", Slot.FINALLY)
    parts += [handler for name in ("rescue", "catch") if name in sections for handler in _handlers(sections[name])]
    return sorted(parts, key=lambda one: one.start)


def _try(node: Node, sections: Sections) -> None:
    node.kind, node.children = Kind.TRY, _guarded(sections)


def as_parameter(pattern: Node) -> Node:
    if pattern.words == ("\\\\",):
        pattern.kind, pattern.slot = Kind.PARAMETER, Slot.PARAMETER
        return shaped(pattern)
    return joined(Kind.PARAMETER, put(Slot.TARGET, [pattern]), slot=Slot.PARAMETER)


def _definition(node: Node, sections: Sections) -> None:
    head, guards = node.children[0], []
    if head.words == ("when",) and head.children:
        head, guards = head.children[0], put(Slot.CONDITION, head.children[1:])
    name, *patterns = head.children if head.kind is Kind.CALL and head.children else [head]
    node.kind = Kind.FUNCTION
    node.children = [*put(Slot.NAME, [name]), *map(as_parameter, patterns), *guards, *put(None, node.children[1:])]
    if len(sections) > 1 and (parts := _guarded(sections)):
        node.children.append(body_of(node, [joined(Kind.TRY, parts)]))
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
    _mark_overrides(node)


def _mark_overrides(module: Node) -> None:
    """Callbacks, and the clauses of a function that has several: neither chooses its signature or stands alone."""
    functions = [statement for statement in module.statements() if statement.kind is Kind.FUNCTION]
    signatures = [(function.text_of(Slot.NAME), len(function.all(Slot.PARAMETER))) for function in functions]
    clauses = Counter(signatures)
    for function, signature in zip(functions, signatures, strict=True):
        is_callback = any(note.text.startswith("@impl") for note in function.all(Slot.DECORATOR))
        if is_callback or clauses[signature] > 1 or ("defimpl" in module.words and "def" in function.words):
            mark(function, Trait.OVERRIDE)


def _take_docs(module: Node) -> None:
    """Takes `@moduledoc` and `@doc` out of the tree. The latter belongs to the next function, as `@impl` does."""
    body = module.get(Slot.BODY)
    if not body:
        return
    kept: list[Node] = []
    function = None
    for statement in reversed(body.children):
        function = statement if statement.kind is Kind.FUNCTION else function
        if function and statement is not function and (notes := statement.all(Slot.DECORATOR)):
            function.children[:0], statement.children = notes, statement.children[len(notes) :]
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


FORMS: dict[str, Callable[[Node, Sections], None]] = {
    **dict.fromkeys(["def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"], _definition),
    **dict.fromkeys(["defmodule", "defprotocol", "defimpl"], _module),
    **dict.fromkeys(["if", "unless"], _if),
    **dict.fromkeys(["case", "cond", "receive"], _switch),
    **dict.fromkeys(["assert", "refute"], _assert),
    "with": _with,
    "for": _for,
    "try": _try,
}
