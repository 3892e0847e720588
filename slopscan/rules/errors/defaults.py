"""Values that stand in for a result."""

import re

from slopscan.patterns import regex
from slopscan.rules.errors.catches import receiver
from slopscan.rules.errors.operations import spoken
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, dotted, is_constant, unwrapped

_EMPTY_MAKER = regex(
    r"dict|list|set|tuple|array|vec|make|(empty|default)\b.*|(mutable )?(list|map|set|array) of|(array|linked) list"
    r"|(hash )?(map|set)|dictionary|data frame|json (object|array)|new|of|just|some|ok|resolve|from result"
    r"|completed future|(big )?decimal"
)
_DEFAULT_NAME = regex(r".*\b(defaults?|fallback|mock|dummy|sample|empty|zero)\b.*|none|nil|undefined")
_TELLS_OF_FAILURE = regex(
    r"(?i)err|fail|invalid|unable|cannot|could ?n|unavailable|unhealthy|unreachable|offline|wrong|denied|exception"
    r"|unknown|disconnected|\bdown\b|\bnot\b|(ok|success|valid|healthy|available|connected)\W*false|\b[45]\d\d\b"
    r"|^\(?false, *[\"']\w|^[\"'][<?]"
)
_EMPTY_ENTRY = regex(r"\w+[\"']?: *(0|\[\]|null|None)(?=\s*[,}])")
_CONVERSIONS = frozenset("copy clone to_string to_owned into".split())


def is_default(value: Node) -> bool:
    """A constant, an empty collection or something named as a default, unless it tells of the failure."""
    value = unwrapped(value)
    return _is_made_up(value) and not _TELLS_OF_FAILURE.search(_EMPTY_ENTRY.sub("", value.text))


def is_nothing(value: Node) -> bool:
    """Null, or the unit value."""
    return unwrapped(value).kind is Kind.NULL or value.text in ("()", "void 0", "Unit", ":ok")


def is_empty_collection(value: Node) -> bool:
    return value.kind in (Kind.LIST, Kind.MAP) and not value.children


def is_false(value: Node) -> bool:
    return value.text.lower().lstrip("$") in ("false", "no")


def _is_made_up(value: Node) -> bool:
    pending = [value]
    while pending:
        node = unwrapped(pending.pop())
        if called_name(node) in _CONVERSIONS and (original := receiver(node)):
            pending.append(original)
        elif node.kind is Kind.CALL and _makes_empty(node):
            pending += [part for part in node.all(Slot.ARGUMENT) if callee(node) != "make"]
        elif node.kind in (Kind.LIST, Kind.MAP, Kind.PAIR, Kind.SPREAD, Kind.UNARY):
            pending += [part for part in node.children if part.slot not in (Slot.TYPE, Slot.KEY)]
        elif not _is_plain_default(node):
            return False
    return True


def _is_plain_default(node: Node) -> bool:
    if node.kind in (Kind.NAME, Kind.MEMBER, Kind.TYPE, Kind.LABEL):
        return _DEFAULT_NAME.fullmatch(spoken(dotted(node))) is not None
    return is_constant(node) or re.fullmatch(r"new [\w.<>]+\[0\]|default|@\(\)|@\{\}|:ok", node.text) is not None


def _makes_empty(call: Node) -> bool:
    name = called_name(call).partition("<")[0]
    is_bare_construction = not call.get(Slot.ARGUMENT) and ("new" in call.words or callee(call).istitle())
    is_bare_construction = is_bare_construction and "." not in callee(call)
    return is_bare_construction or bool(_EMPTY_MAKER.fullmatch(spoken(name)) or _DEFAULT_NAME.fullmatch(spoken(name)))
