"""Deleting unreachable code, unless its mere presence has an effect."""

import re
from collections.abc import Sequence
from itertools import pairwise

from slopscan.project.imports.reading import imported_name_uses
from slopscan.rules.edits.lines import delete_lines, may_promote_string, statement_end
from slopscan.rules.edits.model import Edit
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import bound_names, called_name
from slopscan.syntax.unit import Unit

_LANGUAGES = frozenset({"python", "javascript", "go", "rust", "java"})
_DECLARING = frozenset({Trait.DECLARATION, *"var let const export global nonlocal del type goto".split()})
_RUST_PRINTERS = frozenset({"print", "println", "eprint", "eprintln"})


def delete_unreachable(unit: Unit, statements: Sequence[Node], cause: Node, dead: frozenset[int]) -> Edit | None:
    """`dead` holds the index of every node in the file that may be deleted along with these."""
    if unit.language.group not in _LANGUAGES or not _is_certain(unit, cause):
        return None
    if cause.kind is Kind.BOOLEAN:
        statements = _lone_branch(unit, cause)
    if not statements or any(one.next is not other for one, other in pairwise(statements)):
        return None
    first, last = statements[0], statements[-1]
    nodes = unit.source.nodes[first.index : last.stop]
    if any(_has_effect(unit, node) for node in nodes) or _keeps_a_name_in_use(unit, nodes, dead):
        return None
    if statement_end(unit, first, last) is None:
        return None
    return delete_lines(unit, _first_line(unit, first, cause), last.end_line)


def _is_certain(unit: Unit, cause: Node) -> bool:
    """Tests replace the call that ends the process. A value on the line below `return` was meant to be returned."""
    if any(call.is_statement and called_name(call).lower().endswith("exit") for call in cause.find(Kind.CALL)):
        return False
    if unit.language.group == "javascript":
        return cause.text != "return" and cause.enclosing(Kind.FUNCTION) is not None
    return unit.language.group != "rust" or cause.kind in (Kind.RETURN, Kind.BREAK, Kind.CONTINUE)


def _lone_branch(unit: Unit, condition: Node) -> list[Node]:
    """The `if false`, if it can go whole. In Java it may be what throws a checked exception."""
    branch = condition.parent
    if not branch or not branch.is_statement or branch.get(Slot.ELSE) or branch.get(Slot.SETUP):
        return []
    has_company = branch.parent and not all(_is_never_entered(one) for one in branch.parent.children)
    return [branch] if has_company and unit.language.group != "java" and not may_promote_string(branch) else []


def _is_never_entered(node: Node) -> bool:
    return node.kind is Kind.IF and node.text_of(Slot.CONDITION).lower() == "false"


def _has_effect(unit: Unit, node: Node) -> bool:
    """It makes a generator, declares a name, or is the use of a label."""
    if node.kind in (Kind.YIELD, Kind.IMPORT) or _DECLARING.intersection(node.words):
        return True
    if node.kind in DEFINITIONS:
        return node.kind is Kind.CLASS or node.get(Slot.NAME) is not None
    if unit.language.group == "python":
        return node.slot is Slot.PATTERN or (node.slot is Slot.TARGET and any(bound_names(node)))
    return node.kind in (Kind.BREAK, Kind.CONTINUE) and bool(node.children)


def _keeps_a_name_in_use(unit: Unit, nodes: Sequence[Node], dead: frozenset[int]) -> bool:
    """Go refuses unused locals and imports, and TypeScript stops loading a module whose names are unused.
    Rust also infers types and captures from dead code.
    """
    group = unit.language.group
    names = {node.text for node in nodes if node.kind in (Kind.NAME, Kind.TYPE, Kind.SELF)}
    if group == "rust":
        return bool(names - _RUST_PRINTERS) or any(re.search(r"\{\w", one.text) for one in nodes if not one.children)
    if group not in ("go", "javascript"):
        return False
    uses = unit.once(imported_name_uses)
    for name in uses.keys() & {name.partition(".")[0] for name in names}:
        if not any(one.index not in dead and one.slot in (Slot.OBJECT, Slot.CALLEE) for one in uses[name]):
            return True
    functions = [one for one in nodes[0].ancestors() if one.kind is Kind.FUNCTION] if group == "go" else []
    targets = (node for function in functions[-1:] for node in function.walk() if node.slot is Slot.TARGET)
    variables = (node for node in targets if node.parent and node.parent.kind is not Kind.PARAMETER)
    return any(name.text in names for variable in variables for name in bound_names(variable))


def _first_line(unit: Unit, first: Node, cause: Node) -> int:
    """The comments and blank lines between the exit and the dead code go with it."""
    if cause.kind is Kind.BOOLEAN or cause.next is not first:
        return first.line
    return max([cause.end_line, *(one.node.end_line for one in unit.comments_between(*[cause.end_line] * 2))]) + 1
