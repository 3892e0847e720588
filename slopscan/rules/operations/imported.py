"""Spells out the names that Python and Rust imports shorten."""

import re

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind
from slopscan.syntax.unit import Unit

_IMPORT = regex(r"from ([\w.]+) import (.*)|import ()(.*)|use ((?:\w+::)*\w+)::(.*)", re.DOTALL)
_ITEM = regex(r"([\w.]+(?:::\w+)*)(?:\s+as\s+(\w+))?")


def full_name(unit: Unit, name: str) -> str:
    """`time.sleep` for `sleep` after `from time import sleep`."""
    head, dot, rest = name.partition(".")
    return unit.once(_imported).get(head, head) + dot + rest


def _imported(unit: Unit) -> dict[str, str]:
    names = {}
    for node in unit.nodes(Kind.IMPORT) if unit.language.group in ("python", "rust") else ():
        statement = _IMPORT.match(node.text)
        module, items = [part for part in statement.groups() if part is not None] if statement else ("", "")
        for item, alias in _ITEM.findall(items):
            names[alias or item.rpartition("::")[2]] = ".".join(filter(None, (module, item))).replace("::", ".")
    return names
