"""How likely it is that a cast or a suppression stands where better types were at hand."""

from enum import StrEnum, auto

from slopscan.patterns import regex
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import unwrapped
from slopscan.syntax.unit import Unit

_PATCHES = regex(r"^\s*[\w.]+\.\w+ = |(?<!self)\._\w")
_CONTRADICTS_ITSELF = regex(
    r"""\w: (?:(?:int|float|bool) = ["']|str = \d|(?:int|float|bool|str|(?i:list|dict)\[[^|=]*\]) = None\b)"""
)
_UNTYPED_AT_SOURCE = regex(
    r"(e|err|error|window|global(This)?|self|navigator|document|process|import\.meta|[A-Z]\w*)\b"
)
_OF_THE_LANGUAGE = regex(r"_.*|\$.*|name|length|apply|call|bind|prototype|constructor|then|displayName")
_PROBES = (Kind.IF, Kind.UNARY, Kind.BINARY)


class Grade(StrEnum):
    CLEAR = auto()
    ROUTINE = auto()
    """Easy to narrow or explain when it is written, but common in well-kept code."""
    DOUBTFUL = auto()
    """The type system often has no better way."""


def grade_of_line(unit: Unit, line: int) -> Grade:
    code = "".join(unit.source.lines[line - 1 : line])
    if unit.language.group != "python":
        return Grade.ROUTINE
    if _CONTRADICTS_ITSELF.search(code):
        return Grade.CLEAR
    return Grade.DOUBTFUL if line in unit.once(_signature_lines) or _PATCHES.search(code) else Grade.ROUTINE


def _signature_lines(unit: Unit) -> set[int]:
    parts = (part for node in unit.definitions for part in node.children if part.slot is not Slot.BODY)
    return {line for part in parts for line in range(part.line, part.end_line + 1)}


def grade_of_cast(unit: Unit, cast: Node) -> Grade:
    if _is_plumbing(unit, cast):
        return Grade.DOUBTFUL
    is_clear = cast.kind is Kind.CAST and (_leaves_result_untyped(cast) or _reads_undeclared_field(cast))
    return Grade.CLEAR if is_clear else Grade.ROUTINE


def _is_plumbing(unit: Unit, cast: Node) -> bool:
    """Whether it is in generic or overloaded code, whose precise outside often needs a loose inside."""
    overloaded = unit.once(_overloaded)
    return any(
        any(part.type == "type_parameters" for part in node.children) or node.text_of(Slot.NAME) in overloaded
        for node in cast.ancestors()
        if node.kind in DEFINITIONS
    )


def _overloaded(unit: Unit) -> set[str]:
    return {function.name for function in unit.functions if function.is_abstract and function.name}


def _leaves_result_untyped(cast: Node) -> bool:
    """`const rows = query() as any[]`, after which no use of `rows` is checked."""
    holder = cast.parent
    is_declared = holder and holder.kind is Kind.ASSIGN and {"const", "let"} & set(holder.words)
    value = unwrapped(cast)
    is_result = value.kind is Kind.CALL and "new" not in value.words
    return bool(holder and is_declared and is_result and not holder.get(Slot.TYPE))


def _reads_undeclared_field(cast: Node) -> bool:
    """`(user as any).nickname`, other than to patch an object or to ask whether it has a feature."""
    member = cast.parent
    if not member or member.kind is not Kind.MEMBER or member.slot is Slot.TARGET or "?." in member.text:
        return False
    if _UNTYPED_AT_SOURCE.match(cast.text) or _OF_THE_LANGUAGE.fullmatch(member.text_of(Slot.NAME)):
        return False
    return not (member.parent and member.parent.kind in _PROBES)
