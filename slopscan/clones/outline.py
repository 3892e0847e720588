"""Reduces a function to a list of hashed statements, with layout, comments and local names left out."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field
from zlib import crc32

from msgspec import Struct

from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import DEFINITIONS, LITERALS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, is_logging, token
from slopscan.syntax.unit import Unit

_MAX_WEIGHT = 15
_ARMS = frozenset({Kind.HANDLER, Kind.CASE})
_NAMES = frozenset({Kind.LABEL, Kind.TYPE, Kind.SELF})
_COUNTED = frozenset({Kind.CALL, Kind.LIST, Kind.MAP, Kind.RETURN})
_ANNOTATED = frozenset({Kind.ASSIGN, Kind.PARAMETER, Kind.FUNCTION})
_WORK = frozenset({Kind.CALL, Kind.BINARY, Kind.LOOP, Kind.IF, Kind.TERNARY, Kind.COMPREHENSION, Kind.MARKUP})
_LABELS = {
    Kind.LOOP: "loop",
    Kind.HANDLER: "error handler",
    Kind.TRY: "`try`",
    Kind.CASE: "case",
    Kind.RAISE: "error",
    Kind.RETURN: "return",
    Kind.ASSIGN: "assignment",
    Kind.ASSERT: "assertion",
}


class Step(Struct, frozen=True, array_like=True, gc=False):
    """A statement, or the header of a compound one."""

    code: int
    """Its hash with variables and the wording of messages masked. Called names, members and values count."""
    form: int
    """Its hash with every name and value masked."""
    weight: int
    """Its size in nodes, capped so that no one statement decides a comparison."""
    depth: int
    line: int
    end_line: int
    label: str
    """What a message calls it, such as `zero check`."""
    works: bool
    """False for one that only moves data."""


@dataclass(frozen=True)
class Outline:
    function: Function
    steps: list[Step]
    digest: int
    """Equal for functions that differ only in a consistent renaming of their locals."""
    spelling: int
    """Equal when the locals are spelled the same too."""
    free_names: frozenset[str]
    uses_self: bool
    uses_super: bool


@dataclass
class _Draft:
    node: Node
    depth: int
    is_message: bool
    code: list[str] = field(default_factory=list)
    form: list[str] = field(default_factory=list)
    variables: dict[str, str] = field(default_factory=dict)
    call: Node | None = None
    ternary: Node | None = None
    works: bool = False


def outlines(unit: Unit) -> list[Outline]:
    """For `unit.once`. An unnamed callback is part of the function around it, not one of its own."""
    own = {function.node for function in unit.functions if _stands_alone(function)}
    namesakes = Counter(function.qualified_name for function in unit.functions)
    functions = (function for function in unit.functions if function.node in own)
    return [_Outliner(one, own, is_overloaded=namesakes[one.qualified_name] > 1).outline() for one in functions]


def wide_hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def _stands_alone(function: Function) -> bool:
    if function.has(Trait.SUITE) or not function.statements:
        return False
    outer = function.parent
    held = function.node.parent is not None and function.node.parent.kind is Kind.PAIR
    return not isinstance(outer, Function) or outer.has(Trait.SUITE) or bool(function.name and not held)


class _Outliner:
    def __init__(self, function: Function, separate: set[Node], is_overloaded: bool) -> None:
        self.function = function
        self.separate = separate
        self.locals = function.local_names
        self.name = "" if is_overloaded else function.name
        """Calling it is recursion, unless the call may be to another overload."""
        self.numbers: dict[str, str] = {}
        self.free_names: set[str] = set()
        self.whole: list[str] = []
        self.uses_self = False

    def outline(self) -> Outline:
        function = self.function
        signature = _Draft(function.node, 0, is_message=False)
        for part in function.node.children:
            if part.slot in (Slot.RECEIVER, Slot.PARAMETER) and not part.find(Kind.SELF):
                self._read(part, [signature])
        drafts = [draft for statement in function.statements for draft in self._read(statement, [])]
        return Outline(
            function,
            [_finish(draft) for draft in drafts],
            digest=wide_hash("\0".join(self.whole)),
            spelling=crc32(" ".join(self.numbers).encode()),
            free_names=frozenset(self.free_names),
            uses_self=self.uses_self or "Self" in self.whole,
            uses_super="super" in self.whole,
        )

    def _read(self, top: Node, open_drafts: list[_Draft]) -> list[_Draft]:
        drafts: list[_Draft] = []
        nodes, position = top.source.nodes, top.index
        typed = self.function.language.statically_typed
        inner_stop = 0
        while position < top.stop:
            node = nodes[position]
            position += 1
            while open_drafts and open_drafts[-1].node.stop < position:
                open_drafts.pop()
            parent_kind = node.parent.kind if node.parent else None
            if node.slot is Slot.TYPE and not typed and parent_kind in _ANNOTATED:
                position = node.stop
            elif position <= inner_stop:
                self._add(node, _Draft(node, 0, is_message=False))
            elif node.kind is Kind.BLOCK:
                self.whole.append(f"{node.slot}{len(node.children)}")
            else:
                if parent_kind is Kind.BLOCK or node.kind in _ARMS or (node.kind is Kind.IF and node.slot):
                    is_message = node.kind is Kind.RAISE or is_logging(node)
                    drafts.append(_Draft(node, len(open_drafts), is_message))
                    open_drafts.append(drafts[-1])
                self._add(node, open_drafts[-1])
                if node.kind in DEFINITIONS and (node.kind is Kind.CLASS or node in self.separate):
                    inner_stop = node.stop
        return drafts

    def _add(self, node: Node, draft: _Draft) -> None:
        kind = node.kind
        if kind is Kind.NAME:
            whole, code, form = *self._mask(node, draft), "_"
        elif kind in _NAMES:
            whole = code = node.text
            form = "_"
            self.uses_self = self.uses_self or kind is Kind.SELF
        elif kind in LITERALS:
            whole = token(node)
            code, form = "'" if draft.is_message and kind is Kind.STRING else whole, "0"
        else:
            whole = code = form = _structure(node)
            draft.works = draft.works or kind in _WORK
            if kind is Kind.CALL and not draft.call:
                draft.call = node
            elif kind is Kind.TERNARY:
                draft.ternary = node
        self.whole.append(whole)
        draft.code.append(code)
        draft.form.append(form)

    def _mask(self, node: Node, draft: _Draft) -> tuple[str, str]:
        """A name as the whole function's hash sees it, and as its statement's does."""
        name = node.text
        if name in self.locals:
            whole = self.numbers.setdefault(name, f"${len(self.numbers)}")
        elif name == self.name and node.slot is Slot.CALLEE:
            return "$self", "$self"
        else:
            whole = name
            self.free_names.add(name)
            if node.slot is Slot.CALLEE or name.lstrip("_")[:1].isupper():
                return name, name
        # Free variables are masked as well, or dropping the statement that binds one would alter every use.
        return whole, draft.variables.setdefault(name, f"${len(draft.variables)}")


def _structure(node: Node) -> str:
    kind = node.kind
    if kind in _COUNTED:
        return f"{kind}{len(node.children)}"
    if kind is Kind.ASSIGN:
        return node.operator
    if kind is Kind.OTHER:
        return token(node)
    return " ".join(node.words) if kind is Kind.BINARY or kind is Kind.UNARY else kind


def _finish(draft: _Draft) -> Step:
    return Step(
        code=crc32("\0".join(draft.code).encode()),
        form=crc32("\0".join(draft.form).encode()),
        weight=min(len(draft.code), _MAX_WEIGHT),
        depth=draft.depth,
        line=draft.node.line,
        end_line=draft.node.end_line,
        label=_label(draft),
        works=draft.works,
    )


def _label(draft: _Draft) -> str:
    node = draft.node
    branch = node if node.kind is Kind.IF else draft.ternary
    if branch and (condition := branch.get(Slot.CONDITION)):
        return _check_label(condition)
    if draft.call and node.kind not in (Kind.LOOP, Kind.RAISE) and (name := called_name(draft.call)).isidentifier():
        return f"call to `{name}`"
    return _LABELS.get(node.kind, "statement")


def _check_label(condition: Node) -> str:
    parts = condition.walk()
    if any(part.kind is Kind.NULL for part in parts):
        return "null check"
    measures = (part.text for part in parts if part.kind is Kind.LABEL or part.slot is Slot.CALLEE)
    if not {"len", "length", "size"}.isdisjoint(measures):
        return "length check"
    zero = any(part.kind is Kind.NUMBER and part.text in ("0", "0.0") and part.slot is not Slot.KEY for part in parts)
    return "zero check" if zero else "check"
