"""Edits JSON that may hold comments, trailing commas and a BOM, and leaves every other character as it is."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from slopscan.hosts.setup import Keys
from slopscan.patterns import regex

_STRING = r'(?P<kept>"(?:[^"\\]|\\.)*")'
_COMMENT = regex(rf"{_STRING}|//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff")
_TRAILING_COMMA = regex(rf"{_STRING}|,(?=\s*[\]}}])")
_BETWEEN = regex(r"[\s,:]*")
_BLANK = " \t\r\n"
_decode = json.JSONDecoder().raw_decode


class _Span(NamedTuple):
    start: int
    """Of the key, for a member of an object."""
    value: int
    end: int


class Document:
    """Immutable: an edit gives a new one. Raises `ValueError` for text that is not JSON."""

    def __init__(self, text: str) -> None:
        self.text = text
        # Blanking keeps every offset, so the standard parser can find the places to edit.
        self._uncommented = _COMMENT.sub(_blanked, text)
        self._strict = _TRAILING_COMMA.sub(_blanked, self._uncommented)
        self.value = json.loads(self._strict)

    def get(self, keys: Keys) -> Any:
        found = self.value
        for key in keys:
            found = dict(members(found)).get(key)
        return found

    def is_bare(self, keys: Keys) -> bool:
        """Whether that object or list holds nothing, not even a comment."""
        span = self._span(keys)
        return not self.text[span.value + 1 : span.end - 1].strip()

    def adding(self, keys: Keys, value: object, name: str | None = None) -> "Document":
        """Appends to the list at `keys`, or with a name to the object. Creates whatever leads there."""
        if keys and self.get(keys) is None:
            wrapped = [value] if name is None else {name: value}
            if keys[-1] in (self.get(keys[:-1]) or ()):
                return self.replacing(keys, wrapped)
            return self.adding(keys[:-1], wrapped, str(keys[-1]))
        span = self._span(keys)
        siblings = [child for _, child in self._children(span)]
        point = len(self.text[: span.end - 1].rstrip(_BLANK))
        outer = self._margin(span.start)
        is_inline = bool(siblings) and not re.search(r"[\r\n]", self.text[span.value : span.end])
        margin = None if is_inline else outer + self._indent
        item = ("" if name is None else f"{json.dumps(name)}: ") + self._written(value, margin)
        item = f" {item}" if margin is None else f"{self._newline}{margin}{item}"
        if self.is_bare(keys) and "\n" not in self.text[span.value : span.end]:
            item += self._newline + outer
        last = siblings[-1].end if siblings else point
        has_trailing_comma = "," in self._uncommented[last:point]
        before, after = ("", ",") if has_trailing_comma else ("," if siblings else "", "")
        return Document(f"{self.text[:last]}{before}{self.text[last:point]}{item}{after}{self.text[point:]}")

    def replacing(self, keys: Keys, value: object) -> "Document":
        span = self._span(keys)
        return Document(
            self.text[: span.value] + self._written(value, self._margin(span.start)) + self.text[span.end :]
        )

    def removing(self, keys: Keys) -> "Document":
        span = self._span(keys)
        head, tail = self.text[: span.start], self.text[span.end :]
        following = self._uncommented[span.end :]
        preceding = self._uncommented[: span.start].rstrip()
        if following.lstrip().startswith(","):
            tail = _without(tail, following.index(","))
        elif preceding.endswith(","):
            head, preceding = _without(head, len(preceding) - 1), preceding[:-1].rstrip()
        # The line break that ends a comment must stay, or the comment would swallow what follows.
        follows_comment = "//" in self.text[len(preceding) : span.start]
        if not follows_comment or tail.lstrip(" \t").startswith(("\r", "\n")):
            head = head.rstrip(_BLANK)
        return Document(head + tail)

    def _span(self, keys: Keys) -> _Span:
        start = self._skip(0)
        span = _Span(start, start, len(self._strict.rstrip()))
        for key in keys:
            span = dict(self._children(span))[key]
        return span

    def _children(self, parent: _Span) -> list[tuple[str | int, _Span]]:
        children: list[tuple[str | int, _Span]] = []
        start = self._skip(parent.value + 1)
        while start < parent.end - 1:
            key, after = _decode(self._strict, start) if self._strict[parent.value] == "{" else (len(children), start)
            value = self._skip(after)
            end = _decode(self._strict, value)[1]
            children.append((key, _Span(start, value, end)))
            start = self._skip(end)
        return children

    def _skip(self, position: int) -> int:
        between = _BETWEEN.match(self._strict, position)
        return between.end() if between else position

    def _margin(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _written(self, value: object, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value)
        return json.dumps(value, indent=self._indent).replace("\n", self._newline + margin)

    @property
    def _indent(self) -> str:
        first = re.search(r'\n([ \t]+)"', self.text)
        return first[1] if first else "  "

    @property
    def _newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"


def members(value: object) -> Iterator[tuple[str | int, Any]]:
    if isinstance(value, dict):
        yield from value.items()
    elif isinstance(value, list):
        yield from enumerate(value)


def _blanked(match: re.Match[str]) -> str:
    return match["kept"] or re.sub(r"[^\n]", " ", match[0])


def _without(text: str, index: int) -> str:
    return text[:index] + text[index + 1 :]
