"""A node of the neutral tree, and the text that it points into."""

import re
from bisect import bisect_right
from collections.abc import Container, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate

from slopscan.patterns import regex
from slopscan.syntax.kinds import Kind, Slot

_SPELLINGS = {
    "and": "&&",
    "or": "||",
    "not": "!",
    "===": "==",
    "is": "==",
    "!==": "!=",
    "is not": "!=",
    "~=": "!=",
    ":=": "=",
}
_OPERATOR = regex(r"[^\w\s]+|and|or|not|is|is not|in|not in|instanceof|typeof|delete|void")
_QUOTED = regex(r"""[\w@$]*#*(\"\"\"|'''|["'`])(.*)\1#*""", re.DOTALL)


@lru_cache(maxsize=4096)
def _operator(words: tuple[str, ...]) -> str:
    written = next((word for word in words if _OPERATOR.fullmatch(word)), "")
    return _SPELLINGS.get(written, written)


class _Decoding:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def __getitem__(self, span: slice) -> str:
        return self._data[span].decode(errors="replace")


class Source:
    """A file as UTF-8 with `\\n` line ends. Offsets count bytes, as the parser's do."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.data = text.encode()
        self.by_offset = text if text.isascii() else _Decoding(self.data)
        """Gives the text between two offsets."""
        self.nodes: list[Node] = []
        """Every node, parents before children and otherwise in the order of the tree."""
        self.docstrings: list[tuple[Node, Node | None]] = []
        """Strings that a language took out of the tree, each with its definition, or None for the file."""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.data.split(b"\n"))]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def before(self, offset: int) -> str:
        """The text between the start of the line and `offset`."""
        return self.slice(self.line_starts[self.line_at(offset) - 1], offset)

    def slice(self, start: int, end: int) -> str:
        return self.by_offset[start:end]


class Node:
    """`type` is the grammar's name for the node; `words` are its keywords, operators and traits."""

    __slots__ = (
        "children",
        "end",
        "index",
        "kind",
        "parent",
        "slot",
        "source",
        "start",
        "stop",
        "type",
        "words",
    )

    parent: "Node | None"
    index: int
    stop: int
    """`Source.nodes[index:stop]` is this node's subtree. Like `parent`, unset until the tree is complete."""

    def __init__(self, source: Source, kind: Kind, type: str, slot: Slot | None, start: int, end: int) -> None:
        self.source = source
        self.kind = kind
        self.type = type
        self.slot = slot
        self.start = start
        self.end = end
        self.children: list[Node] = []
        self.words: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<{self.kind} {self.type} at line {self.line}>"

    @property
    def text(self) -> str:
        return self.source.by_offset[self.start : self.end]

    @property
    def line(self) -> int:
        return bisect_right(self.source.line_starts, self.start)

    @property
    def end_line(self) -> int:
        return bisect_right(self.source.line_starts, max(self.start, self.end - 1))

    @property
    def operator(self) -> str:
        """In C's spelling: `and` is `&&`, and `is` and `===` are `==`. `words` has the spelling as written."""
        return _operator(self.words)

    @property
    def unquoted(self) -> str:
        """A string's text between its quotes, with escapes and interpolations as written."""
        quoted = _QUOTED.fullmatch(self.text)
        return quoted[2] if quoted else self.text

    def get(self, slot: Slot) -> "Node | None":
        for child in self.children:
            if child.slot is slot:
                return child
        return None

    def all(self, slot: Slot) -> "list[Node]":
        return [child for child in self.children if child.slot is slot]

    def text_of(self, slot: Slot) -> str:
        for child in self.children:
            if child.slot is slot:
                return child.text
        return ""

    def statements(self, slot: Slot = Slot.BODY) -> "Sequence[Node]":
        """The statements of the block in `slot`. An `else if` is one statement."""
        block = self.get(slot)
        if block is None:
            return ()
        return block.children if block.kind is Kind.BLOCK else (block,)

    def walk(self) -> "list[Node]":
        """This node and everything in it."""
        return self.source.nodes[self.index : self.stop]

    def walk_until(self, barriers: Container[Kind]) -> "Iterator[Node]":
        """Everything in this node. A node of a barrier kind is yielded, but not entered."""
        nodes, position = self.source.nodes, self.index + 1
        while position < self.stop:
            node = nodes[position]
            yield node
            position = node.stop if node.kind in barriers else position + 1

    def find(self, kind: Kind) -> "list[Node]":
        return [node for node in self.walk() if node.kind is kind]

    def contains(self, other: "Node") -> bool:
        return self.index <= other.index < self.stop

    def ancestors(self) -> "Iterator[Node]":
        node = self.parent
        while node:
            yield node
            node = node.parent

    def enclosing(self, *kinds: Kind) -> "Node | None":
        node = self.parent
        while node and node.kind not in kinds:
            node = node.parent
        return node

    @property
    def is_statement(self) -> bool:
        return self.parent is not None and self.parent.kind in (Kind.BLOCK, Kind.MODULE)

    @property
    def next(self) -> "Node | None":
        """The following sibling."""
        return self.source.nodes[self.stop] if self.parent and self.stop < self.parent.stop else None
