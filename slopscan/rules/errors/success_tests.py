"""Conditions that hold when an operation has succeeded."""

import re

from slopscan.patterns import regex
from slopscan.rules.errors.catches import nil_tested_error
from slopscan.rules.errors.operations import spoken
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import unwrapped

_SUCCESS = regex(r"(is )?(ok|success|successful|succeeded)( status code)?|is 2 xx successful")
_HTTP_STATUS = regex(r"(get )?(status( code)?|(response )?code)")
_HTTP_SUCCESS = regex(
    r"[\"']?20[0-4][\"']?|[(\[{](20\d,? ?)+[)\]}]|[\"'](ok|success)[\"']|(?i:.*(status|http|codes).*(ok|created))"
)
_EXIT_STATUS = regex(r"(get )?(return|exit|termination) ?(code|status|value)|wait for")
_SUCCESS_CODE = regex(r"(CURLE|SQLITE|ESP|HAL)_OK")
_OK_PATTERN = regex(r"Ok\(.*\)")


def tested_result(condition: Node) -> Node | None:
    """`res`, given `res.ok`, `res.status == 200` or the like, alone or as a term of `&&`."""
    terms = [condition]
    while terms:
        term = terms.pop()
        if term.kind is Kind.BINARY and term.operator == "&&":
            terms += reversed(term.children)
        elif subject := _subject(term):
            return subject
    return None


def failed_response(condition: Node) -> Node | None:
    """`res`, given `!res.ok` or `res.status != 200`."""
    if condition.kind is Kind.UNARY and condition.operator == "!" and condition.children:
        name, owner = _property(condition.children[0])
        return owner if _SUCCESS.fullmatch(name) else None
    left = condition.get(Slot.LEFT)
    name, owner = _property(left) if left and condition.operator == "!=" else ("", None)
    return owner if _HTTP_STATUS.fullmatch(name) and _HTTP_SUCCESS.fullmatch(condition.text_of(Slot.RIGHT)) else None


def tested_error_value(condition: Node) -> Node | None:
    """The subject of `err == nil` or `let Ok(x) = …`."""
    if condition.kind is Kind.ASSIGN:
        return condition.get(Slot.VALUE) if _OK_PATTERN.fullmatch(condition.text_of(Slot.TARGET)) else None
    return nil_tested_error(condition, "==")


def reads_outcome(use: Node) -> bool:
    """Whether this use of a result hands it on whole or looks at how it went, rather than at its content."""
    if not use.parent or use.slot is not Slot.OBJECT:
        return use.slot is not Slot.TARGET
    name = _property(use.parent)[0]
    return bool(_SUCCESS.fullmatch(name) or re.search(r"status|code|err|fail|reason|raise", name))


def _subject(term: Node) -> Node | None:
    if term.kind is not Kind.BINARY:
        name, owner = _property(term)
        return _without_status(owner) if owner and _SUCCESS.fullmatch(name) else None
    if len(term.children) == 3 and term.children[0].text == "200":
        name, owner = _property(term.children[1])
        return owner if _HTTP_STATUS.fullmatch(name) else None
    left, right = term.get(Slot.LEFT), term.text_of(Slot.RIGHT)
    if left and left.kind is not Kind.BINARY and term.operator == "==" and right.lower() == "true":
        return _subject(left)
    if left and term.operator == "==" and _SUCCESS_CODE.fullmatch(right) and left.kind in (Kind.NAME, Kind.CALL):
        return left
    name, owner = _property(left) if left else ("", None)
    if _HTTP_STATUS.fullmatch(name):
        is_success = _HTTP_SUCCESS.fullmatch(right) if term.operator in ("==", "in") else None
        return owner if is_success or (term.operator == "<" and right in ("300", "400")) else None
    return owner if _EXIT_STATUS.fullmatch(name) and term.operator == "==" and right == "0" else None


def _without_status(owner: Node) -> Node:
    name, inner = _property(owner)
    return inner if inner and _HTTP_STATUS.fullmatch(name) else owner


def _property(node: Node) -> tuple[str, Node | None]:
    """The name and the owner in `a.name`, `a.name()`, `a["name"]` and `a.get("name")`."""
    access = (node.get(Slot.CALLEE) if node.kind is Kind.CALL else node) or node
    key, owner = access.get(Slot.NAME) or access.get(Slot.KEY), access.get(Slot.OBJECT)
    if argument := node.get(Slot.ARGUMENT):
        key = argument if key and key.text == "get" else None
    if not key or not owner or key.kind is Kind.NAME:
        return "", None
    return spoken(key.unquoted), unwrapped(owner)
