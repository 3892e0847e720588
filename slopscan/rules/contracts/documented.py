"""The parameter names that a doc comment gives, in each language's notation."""

import re
from collections.abc import Iterator

from slopscan.patterns import regex

_TAG = r"^[ \t*/-]*[@\\]param(?:\[[a-z, ]+\])?[ \t]+"
_NAME = r"([a-z_$][\w$]*)(?=[\s\]=:,?]|$)(?:[ \t*&]+(\w+))?"
_TAGS = {
    "python": r"^\s*:param (?:(?P<before>\w+) |[^:\n]* )?(?P<name>[a-z_]\w*):",
    "javascript": rf"{_TAG}(?:\{{.*?\}}+(?:\[\])?[ \t]+)?\[?{_NAME}",
    "ruby": rf"{_TAG}(?:\[.*?\][ \t]+)?{_NAME}",
    "lua": rf"^[ \t-]*@(?:param(?:\[.*?\])?|tparam(?:\[.*?\])? \S+)[ \t]+{_NAME}",
    "swift": r"^\s*- [Pp]arameter (?P<name>[a-z_]\w*):",
}
_MARKED_TAGS = {
    "csharp": r"<param\s+name=\"@?(\w+)\"",
    "php": rf"{_TAG}[^$\n]*\$(\w+)(?![\w\[-])",
    "powershell": r"(?i)^\s*\.parameter[ \t]+(\w+)",
}
"""Notations in which nothing but a name can stand in the name's place."""
_MARKS = ("@param", "\\param", ":param", "<param", "@tparam", "Param", "PARAM", ".param", "- param", "Arg")
_HEADING = regex(r"(?:# |- )?(?:Args|Arguments|Parameters|Params):?")
_ENTRY = regex(r"(?:[-*] )?`?([A-Za-z_]\w*)`?(?: \((?:(\w+)|.*?)\))?(?: ?:(?!/)| - )")
_REMARKS = frozenset("none note notes example examples returns raises todo see warning self cls this".split())
_TYPE_OR_PROSE = regex(
    r"str(ing)?|bool(ean)?|int(eger)?|number|float|double|long|char|bytes?|array|list|dict|tuple|object|table"
    r"|function|callable|mixed|any|void|const|unsigned|struct|\w+_t|an?|the|optional|whether|if|true|false"
)
_CONTINUES_A_SENTENCE = frozenset("of to for that which if when by with in on from or and".split())


def mentions_parameters(text: str) -> bool:
    return any(mark in text for mark in _MARKS)


def documented_names(group: str, text: str, parameters: set[str]) -> list[str]:
    """Only words that are surely names. Many authors put a type first, or go straight into the description."""
    if group in _MARKED_TAGS:
        return list(dict.fromkeys(re.findall(_MARKED_TAGS[group], text, re.MULTILINE)))
    entries = list(_tag_entries(group, text))
    if group in ("python", "go", "rust", "swift"):
        entries += _section_entries(text.split("\n"))
    words = (neighbour if neighbour in parameters else word for word, neighbour in entries)
    return list(dict.fromkeys(word for word in words if word in parameters or _is_name(word)))


def _is_name(word: str) -> bool:
    return word not in _REMARKS and not _TYPE_OR_PROSE.fullmatch(word)


def _tag_entries(group: str, text: str) -> Iterator[tuple[str, str]]:
    """The word in the name's place and the one beside it, which is the name if the two are swapped."""
    for tag in re.finditer(_TAGS.get(group, _TAG + _NAME), text, re.MULTILINE):
        if named := tag.groupdict(""):
            yield named["name"], named.get("before", "")
        elif not (tag[1].isalpha() and tag[1].islower() and tag[2] in _CONTINUES_A_SENTENCE):
            yield tag[1], tag[2] or ""


def _section_entries(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The names listed under `Args:`, an underlined `Parameters`, `# Arguments` or `- Parameters:`."""
    start = next((number for number, line in enumerate(lines) if _HEADING.fullmatch(line.strip())), len(lines))
    rest = [(len(line) - len(line.lstrip()), line.strip()) for line in lines[start + 1 :] if line.strip()]
    if rest and set(rest[0][1]) == {"-"}:
        rest = rest[1:]
    elif rest and not rest[0][1].startswith(("-", "*")) and not _ENTRY.match(rest[0][1]):
        return
    for indent, line in rest:
        if indent > rest[0][0]:
            continue
        entry = _ENTRY.match(line)
        if indent < rest[0][0] or line.startswith(("#", "---")) or (entry and entry[1].lower() in _REMARKS):
            return
        if entry and (entry[1].islower() or entry[1][0].islower()):
            yield entry[1], entry[2] or ""
        elif line.endswith(":"):
            return
