"""Reads a settings file of any usual format as a flat list of values."""

import configparser
import re
import tomllib
from collections.abc import Iterator

from msgspec import Struct

from slopscan.patterns import regex
from slopscan.syntax.kinds import LITERALS, Kind, Slot
from slopscan.syntax.languages.javascript import TYPESCRIPT
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_YAML_LINE = regex(r"( *)((?:- +)*)(?:[\"']?([^\s\"'#][^#]*?)[\"']?:(?: +|$))?(.*?)(?:\s+#.*)?")
_XML_TAG = regex(r"<!--.*?-->|<(/?)([\w.:-]+)[^>]*?(/?)>([^<]*)", re.DOTALL)
_ASSIGNMENT = regex(r"\s*([\w.-]+)(?:\s*=\s*|\.set\(|\s+)[\"']?([\w.]+)")
_INI_LISTS = regex(r"ignore|select|disable|enable|exclude|omit")


class Entry(Struct, frozen=True, eq=False):
    """A scalar value, or one item of a list. It is the same entry on whatever line it stands."""

    key: str
    """The keys that lead to it, joined by `/`."""
    value: str
    line: int = 0
    """0 where the parser does not tell."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and (self.key, self.value) == (other.key, other.value)

    def __hash__(self) -> int:
        return hash((self.key, self.value))


def read_entries(path: str, text: str) -> list[Entry] | None:
    """None if the file cannot be parsed."""
    name = path.rpartition("/")[2]
    if name.endswith("ignore"):
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        return [Entry("ignores", line, number) for number, line in lines if line and line[0] not in "#!"]
    try:
        if name.endswith(".toml"):
            return list(_flattened(tomllib.loads(text)))
        if re.search(r"\.(jsonc?|[cm]?[jt]s)$|^\.(eslintrc|nycrc|c8rc)$", name):
            return list(_script(path, text))
        if re.search(r"\.(ya?ml|neon(\.dist)?)$|^\.clang-tidy$", name):
            return list(_yaml(text))
        if re.search(r"\.(xml(\.dist)?|csproj|props)$", name):
            return list(_xml(text))
        return list(_assignments(text) if re.search(r"\.(gradle|kts|properties)$", name) else _ini(text))
    except (tomllib.TOMLDecodeError, configparser.Error, RecursionError):
        return None


def line_of(entry: Entry, lines: list[str], added: list[int]) -> int:
    """The line that best spells an entry, an added one if there is a choice."""
    if entry.line:
        return entry.line
    name, fresh = entry.key.rpartition("/")[2], set(added)
    scores = [
        (name in line) + 2 * (entry.value.lower() in line.lower()) + 2 * (number in fresh)
        for number, line in enumerate(lines, 1)
    ]
    return scores.index(max(scores)) + 1


def _flattened(table: dict[str, object]) -> Iterator[Entry]:
    pending: list[tuple[str, object]] = [*reversed(table.items())]
    while pending:
        key, value = pending.pop()
        if isinstance(value, dict):
            # An entry of mypy's `overrides` is told from its neighbours by its modules.
            scope = f"{key}/{value['module']}" if "module" in value else key
            pending += [(f"{scope}/{name}", inner) for name, inner in reversed(value.items())]
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]
        else:
            yield Entry(key, str(value).lower() if isinstance(value, bool) else str(value))


def _script(path: str, text: str) -> Iterator[Entry]:
    """JSON, with or without comments, is read as an expression."""
    is_data = not re.search(r"\.[cm]?[jt]s$", path)
    unit = Unit(path, f"({text}\n)" if is_data else text, TYPESCRIPT)
    for node in unit.source.nodes:
        is_value = node.parent and node.slot is not Slot.KEY and node.parent.kind in (Kind.PAIR, Kind.LIST)
        if is_value and node.kind in LITERALS:
            yield Entry("/".join(reversed(list(_keys(node)))), node.unquoted, node.line)


def _keys(node: Node) -> Iterator[str]:
    for outer in node.ancestors():
        if outer.kind is Kind.PAIR and (key := outer.get(Slot.KEY)):
            yield key.unquoted
        elif outer.kind is Kind.MAP and not node.source.path.rpartition("/")[2].startswith("tsconfig"):
            # A block of ESLint's settings is told from its neighbours by its files.
            pairs = (pair for pair in outer.children if pair.text_of(Slot.KEY).strip("\"'") == "files")
            scope = next((pair for pair in pairs if not pair.contains(node)), None)
            if scope and "eslint" in node.source.path:
                yield " ".join(part.unquoted.replace("/", " ") for part in scope.find(Kind.STRING))


def _yaml(text: str) -> Iterator[Entry]:
    """Block mappings and lists, and lists on one line, which is all that these files need to be read for."""
    around: list[tuple[int, str]] = []
    for number, line in enumerate(text.split("\n"), 1):
        parts = _YAML_LINE.fullmatch(line.rstrip())
        if not parts or not line.strip() or line.lstrip().startswith("#"):
            continue
        depth = len(parts[1]) + len(parts[2])
        while around and around[-1][0] >= depth:
            around.pop()
        if parts[3]:
            around.append((depth, parts[3]))
        for value in parts[4].strip("[]").split(",") if parts[4].startswith("[") else [parts[4]]:
            if value.strip() not in ("", "|", ">"):
                yield Entry("/".join(key for _, key in around), value.strip(" \"'"), number)


def _xml(text: str) -> Iterator[Entry]:
    around: list[str] = []
    for tag in _XML_TAG.finditer(text):
        if tag[1]:
            del around[-1:]
        elif tag[2] and not tag[3]:
            around.append(tag[2])
            if tag[2] == "artifactId" and len(around) > 1:
                around[-2] = tag[4].strip()
            yield from (Entry("/".join(around), item.strip()) for item in tag[4].split(";") if item.strip())


def _assignments(text: str) -> Iterator[Entry]:
    """Gradle's `name = value`, under the blocks that hold it."""
    around: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.rstrip().endswith("{"):
            around.append(line.strip(" \t{"))
        elif line.strip() == "}":
            del around[-1:]
        elif match := _ASSIGNMENT.match(line.rpartition("{")[2]):
            yield Entry("/".join([*around, match[1]]), match[2], number)


def _ini(text: str) -> Iterator[Entry]:
    parser = configparser.ConfigParser(interpolation=None, strict=False, inline_comment_prefixes=("#", ";"))
    parser.read_string(f"[root]\n{text}")
    for section in parser.sections():
        for name, value in parser.items(section):
            items = re.split(r"[,\n]", value) if _INI_LISTS.search(name) else [value]
            for item in filter(None, map(str.strip, items)):
                yield Entry(f"{section}/{name}", item.lower() if item in ("True", "False") else item)
