"""Mends operators, names and literals."""

from collections.abc import Container, Mapping

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import binary, surround
from slopscan.syntax.toolkit.edits import leaf, move, placed

WORD_COMPARISONS = {"-eq": "==", "-ne": "!=", "-lt": "<", "-le": "<=", "-gt": ">", "-ge": ">="}
"""As shells spell them."""


def chain_operands(node: Node, spellings: Mapping[str, str] | None = None) -> list[Node] | None:
    """Turns a flat `a + b - c` into BINARY nodes. A lone operand replaces the node."""
    operands = node.children
    if len(operands) < 2:
        return None if node.words else operands
    operators = [(spellings or {}).get(word.lower(), word) for word in node.words] or [""]
    left = operands[0]
    for position, right in enumerate(operands[1:]):
        left = binary(left, operators[min(position, len(operators) - 1)], right)
    left.start, left.end = node.start, node.end
    return [left]


def type_test(node: Node) -> None:
    """`a is T` reads as `instanceof`, because `is` compares values in other languages."""
    negated = "!is" in node.words
    node.words = ("instanceof",)
    if negated:
        surround(node, Kind.UNARY, Slot.VALUE, "!", Trait.IMPLICIT)


def assign_if_increment(node: Node) -> None:
    """For one unary node that serves for `a++` and `a--` too."""
    if node.operator in ("++", "--"):
        node.kind = Kind.ASSIGN
        move(node, None, Slot.TARGET)


def split_generic(node: Node, slot: Slot, generics: Container[str]) -> None:
    """Leaves only the `f` of `f<T>` in `slot`. The type arguments stay, since they tell one call from another."""
    generic = node.get(slot)
    if generic and generic.type in generics and generic.children:
        name, *arguments = generic.children
        position = node.children.index(generic)
        node.children[position : position + 1] = [placed(name, slot), *(placed(one, Slot.TYPE) for one in arguments)]


def label_children(node: Node) -> None:
    for name in node.children:
        name.kind = Kind.LABEL


def label_after_dot(name: Node) -> None:
    if name.kind is Kind.NAME and name.source.data[name.start - 1 : name.start] == b".":
        name.kind = Kind.LABEL


def join_strings(node: Node) -> None:
    """Adjacent literals are one STRING, which holds what each of them interpolates."""
    node.children = [value for string in node.children for value in string.children]


def expand_shorthand(node: Node) -> None:
    """Makes `{a}` read as `{a: a}`."""
    node.kind = Kind.PAIR
    node.words = ()
    node.children = [leaf(node, Kind.LABEL, Slot.KEY), leaf(node, Kind.NAME, Slot.VALUE)]


def pair_from_assignment(node: Node) -> None:
    node.kind, node.words = Kind.PAIR, ()
    move(node, Slot.TARGET, Slot.KEY)
    if (key := node.get(Slot.KEY)) and key.kind is Kind.NAME:
        key.kind = Kind.LABEL


def list_unless_keyed(node: Node) -> None:
    """For one literal that serves as both a MAP and a LIST."""
    if node.children and not any(child.kind is Kind.PAIR for child in node.children):
        node.kind = Kind.LIST


def map_if_keyed(node: Node) -> None:
    """Like `list_unless_keyed`, where the empty literal is a LIST."""
    if any(child.kind is Kind.PAIR for child in node.children):
        node.kind = Kind.MAP
