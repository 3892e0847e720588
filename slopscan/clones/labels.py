"""What a message calls a statement, such as `zero check`."""

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name

_LABELS = {
    Kind.LOOP: "loop",
    Kind.HANDLER: "error handler",
    Kind.TRY: "`try`",
    Kind.CASE: "case",
    Kind.RAISE: "error",
    Kind.RETURN: "return",
    Kind.ASSIGN: "assignment",
    Kind.ASSERT: "assertion",
    Kind.IMPORT: "import",
}


def label_of(node: Node, working: list[Node]) -> str:
    call = None
    for part in working:
        is_branch = part.kind is Kind.TERNARY or (part is node and part.kind is Kind.IF)
        if is_branch and (condition := part.get(Slot.CONDITION)):
            return _check_label(condition)
        call = call or (part if part.kind is Kind.CALL else None)
    if call and node.kind not in (Kind.LOOP, Kind.RAISE) and (name := called_name(call)).isidentifier():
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
