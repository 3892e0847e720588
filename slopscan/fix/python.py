"""Makes edits in Python, on libcst's lossless tree."""

import ast
import warnings
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any

import libcst as cst
from libcst.metadata import CodeRange, MetadataWrapper, PositionProvider

from slopscan.errors import ScanError
from slopscan.rules.edits.model import Edit
from slopscan.syntax.node import Source

_DISGUISES = {0xDC00 + byte: 0x10FE00 + byte for byte in range(0x80, 0x100)}
"""libcst takes no surrogates, so a byte that is not UTF-8 passes as a private character."""
_UNDISGUISED = {private: surrogate for surrogate, private in _DISGUISES.items()}
_DEEPEST = 120
"""libcst recurses, partly in native code, where an overflow ends the process."""

_Place = tuple[int, int]


def edit_python(content: bytes, source: Source, edits: Sequence[Edit]) -> bytes:
    """`content` has no BOM."""
    if _depth(source) > _DEEPEST:
        raise ScanError("it is nested too deeply")
    if "\f" in source.text:
        raise ScanError("it has a form feed, which libcst may drop")
    fixed = _edited(content, source, edits)
    if not _is_accepted(fixed) and _is_accepted(content):
        raise ScanError("it would no longer parse")
    return fixed


def _depth(source: Source) -> int:
    depths: list[int] = []
    for node in source.nodes:
        depths.append(depths[node.parent.index] + 1 if node.parent else 0)
    return max(depths)


def _is_accepted(content: bytes) -> bool:
    """By the running Python, which is stricter than the grammars but may be older than the file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(content)
    except (SyntaxError, ValueError):
        return False
    return True


def _edited(content: bytes, source: Source, edits: Sequence[Edit]) -> bytes:
    try:
        module = cst.parse_module(content.decode(errors="surrogateescape").translate(_DISGUISES))
        if _encoded(module) != content:
            raise ScanError("libcst cannot reproduce its formatting")
        positions = MetadataWrapper(module, unsafe_skip_copy=True).resolve(PositionProvider)
        return _encoded(module.visit(_Editor(source, edits, positions)))
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError) as error:
        raise ScanError("libcst cannot parse it") from error


def _encoded(module: cst.Module) -> bytes:
    return module.code.translate(_UNDISGUISED).encode(errors="surrogateescape")


def _place(source: Source, offset: int) -> _Place:
    return source.line_at(offset), len(source.before(offset))


class _Editor(cst.CSTTransformer):
    """Removes the lines, comments, statements and imported names that start in an edit, or replaces what it spans."""

    def __init__(self, source: Source, edits: Sequence[Edit], positions: Mapping[cst.CSTNode, CodeRange]) -> None:
        super().__init__()
        self._edits, self._positions = edits, positions
        self._starts = [_place(source, edit.start) for edit in edits]
        self._ends = [_place(source, edit.end) for edit in edits]

    def on_leave(self, original_node: Any, updated_node: Any) -> Any:
        match original_node:
            case cst.EmptyLine() if self._edit_at(original_node):
                return cst.RemoveFromParent()
            case cst.TrailingWhitespace(comment=cst.Comment() as comment) if self._edit_at(comment):
                return cst.TrailingWhitespace(newline=updated_node.newline)
            case cst.IfExp() | cst.ListComp() if text := self._replacement(original_node):
                return cst.parse_expression(text).with_changes(lpar=updated_node.lpar, rpar=updated_node.rpar)
            case cst.Import(names=[*names]) | cst.ImportFrom(names=[*names]):
                return updated_node.with_changes(names=self._kept_names(names) or names)
            case cst.Module() | cst.IndentedBlock():
                return self._edit_block(original_node, updated_node)
        return updated_node

    def _edit_at(self, node: cst.CSTNode) -> Edit | None:
        start = self._positions[node].start
        index = bisect_right(self._starts, (start.line, start.column)) - 1
        return self._edits[index] if index >= 0 and (start.line, start.column) < self._ends[index] else None

    def _replacement(self, node: cst.CSTNode) -> str:
        start, end, edit = self._positions[node].start, self._positions[node].end, self._edit_at(node)
        index = bisect_right(self._starts, (start.line, start.column)) - 1
        is_whole = isinstance(node, cst.If) or (end.line, end.column) == self._ends[index]
        return edit.text if edit and is_whole and (start.line, start.column) == self._starts[index] else ""

    def _kept_names(self, names: Sequence[cst.ImportAlias]) -> list[cst.ImportAlias]:
        """A name that goes hands on its line break, and the last one what closes the list."""
        kept: list[cst.ImportAlias] = []
        for name in names:
            if not self._edit_at(name):
                kept.append(name)
            elif kept and (name is names[-1] or _breaks_line(name)):
                kept[-1] = kept[-1].with_changes(comma=name.comma)
        return kept

    def _edit_block(self, original: Any, updated: Any) -> Any:
        """The comments and blank lines above a statement that goes are handed to the next."""
        body, carried = [], list[cst.EmptyLine]()
        for before, statement in zip(original.body, updated.body, strict=True):
            carried += statement.leading_lines
            if isinstance(before, cst.If) and (text := self._replacement(before)):
                ending = statement.body.header if isinstance(statement.body, cst.IndentedBlock) else None
                line = cst.parse_statement(text)
                statement = line.with_changes(trailing_whitespace=ending or statement.body.trailing_whitespace)
            elif (edit := self._edit_at(before)) and not self._is_only_in_part(before, edit):
                continue
            body.append(statement.with_changes(leading_lines=carried))
            carried = []
        return updated.with_changes(body=body, footer=[*carried, *updated.footer])

    def _is_only_in_part(self, statement: cst.CSTNode, edit: Edit) -> bool:
        """A replaced expression can be the start of its statement."""
        start = self._positions[statement].start
        return bool(edit.text) and (start.line, start.column) in self._starts


def _breaks_line(name: cst.ImportAlias) -> bool:
    return isinstance(name.comma, cst.Comma) and isinstance(name.comma.whitespace_after, cst.ParenthesizedWhitespace)
