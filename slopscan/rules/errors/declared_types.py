"""What a parameter's declared type says of its value."""

import re

from slopscan.patterns import regex
from slopscan.syntax.unit import Unit

_NEVER_NULL = {
    "python": regex(r"(?i)str|int|float|bool|bytes|path|(list|dict|set|tuple|sequence|mapping)(\[.*\])?"),
    "javascript": regex(r"string|number|boolean|Date|[\w.]+\[\]|(Array|Map|Set|Record)<[^|&]*>"),
    "kotlin": regex(r"[A-Z]\w{2,}(<.*>)?"),
    "swift": regex(r"String|Int|Double|Bool|Data|URL|\[.*\]"),
    "dart": regex(r"String|int|double|num|bool|(List|Map|Set)(<.*>)?"),
    "php": regex(r"string|int|float|bool|array|[A-Z]\w*"),
    "csharp": regex(r"int|long|double|decimal|float|bool|Guid|DateTime|TimeSpan"),
}
_NOT_ENFORCED = frozenset({"python", "javascript"})


def is_enforced(unit: Unit) -> bool:
    """Whether a caller is unable to pass a value of another type."""
    return unit.language.group not in _NOT_ENFORCED


def excludes_null(unit: Unit, declared: str) -> bool:
    """Only for types that cannot be an alias of a nullable one."""
    pattern = _NEVER_NULL.get(unit.language.group)
    if not pattern or re.search(r"\]\s*\|", declared):
        return False
    is_own_class = not is_enforced(unit) and any(found.name == declared for found in unit.classes)
    return is_own_class or pattern.fullmatch(declared) is not None


def runtime_type(declared: str) -> str:
    """The name that a test at run time would use, in lower case: `list` for `List[int]`, `array` for `T[]`."""
    if "|" in declared or declared == "float":
        return ""
    return "array" if declared.endswith("[]") else re.split(r"[\[<]", declared)[0].lower()
