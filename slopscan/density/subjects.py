"""What a comment stands above."""

from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import is_logging


def heads_a_group(statement: Node) -> bool:
    """Whether a title above it would name more than this one statement."""
    following = statement.next
    opens_more = statement.kind in (Kind.IMPORT, Kind.IF) or is_logging(statement)
    return opens_more or (following is not None and following.line <= statement.end_line + 1)


def held_definition(node: Node) -> Node:
    value = node.get(Slot.VALUE) if node.kind in (Kind.ASSIGN, Kind.FIELD) else None
    return value if value and value.kind in DEFINITIONS else node
