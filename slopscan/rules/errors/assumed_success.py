"""Lookups of a verdict that take its absence for success, such as `reply.get("ok", True)`."""

from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.errors.operations import spoken
from slopscan.rules.errors.reasons import has_reason_within, is_justified
from slopscan.rules.rule import Hit
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote
from slopscan.syntax.unit import Unit

_VERDICTS = {
    "true": regex(r"(is )?(ok|success|successful|succeeded|passed|valid|verified|authori[sz]ed|healthy)"),
    "0": regex(r"(return|exit) ?(code|status)"),
    **dict.fromkeys(["ok", "success", "passed"], regex(r"status|result|outcome")),
}
_LOOKUPS = frozenset("get getattr getOrDefault getOrElse GetValueOrDefault optBoolean fetch".split())
_LOOKUP_KINDS = frozenset({Kind.CALL, Kind.BINARY})
_OWN_SETTINGS = regex(r"(?i)kwargs|opt(ion)?s|config|settings|props|params|overrides|args")


def assumed_successes(unit: Unit) -> Iterator[Hit]:
    for default in (*unit.nodes(Kind.BOOLEAN), *unit.nodes(Kind.NUMBER), *unit.nodes(Kind.STRING)):
        lookup = default.parent
        if not lookup or lookup.kind not in _LOOKUP_KINDS or lookup.children[-1] is not default:
            continue
        verdict = _VERDICTS.get(default.text.strip("\"'").lower())
        if verdict and verdict.fullmatch(spoken(key := _key(lookup))) and not _is_meant(unit, lookup):
            yield Hit(
                lookup,
                f"{quote(lookup.text)} counts a missing `{key}` as success. Is that safe?",
                f"Treat a missing `{key}` as a failure.",
                level=Level.HINT,
            )


def _key(lookup: Node) -> str:
    if lookup.kind is Kind.CALL:
        arguments = lookup.all(Slot.ARGUMENT)
        is_keyed = len(arguments) > 1 and arguments[-2].kind is not Kind.NAME and called_name(lookup) in _LOOKUPS
        return arguments[-2].unquoted if is_keyed else ""
    left = lookup.get(Slot.LEFT)
    if not left or lookup.operator not in ("??", "?:", "||") or lookup.children[-1].kind is Kind.NUMBER:
        return ""
    key = left.get(Slot.NAME) or left.get(Slot.KEY)
    return key.unquoted if key else ""


def _is_meant(unit: Unit, lookup: Node) -> bool:
    return (
        unit.is_test_code(lookup)
        or _OWN_SETTINGS.search(lookup.text) is not None
        or has_reason_within(unit, lookup, lookup)
        or is_justified(unit, lookup)
    )
