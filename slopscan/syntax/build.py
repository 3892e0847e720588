"""Parses a file and converts the grammar's tree to the neutral one, without recursion."""

from collections import defaultdict
from functools import cache
from importlib import import_module
from typing import NamedTuple

import tree_sitter

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.language import COMMON_FIELDS, Language, Refiner
from slopscan.syntax.node import Node, Source
from slopscan.syntax.shapes import SHAPES, attach_decorators

MAX_DEPTH = 10_000
"""Of the grammar's tree, in which each `+` of a long concatenation is a level."""
_PUNCTUATION = frozenset(["(", ")", "[", "]", "{", "}", ",", ";", ":", ".", "\n", '"', "'", "`", "${", "=>"])
_SKIP, _WORD, _MODIFIER, _COMMENT, _LEAF, _BRANCH = range(6)
_LEAVES = frozenset({Kind.NAME, Kind.LABEL, Kind.TYPE, Kind.SELF, Kind.NUMBER, Kind.BOOLEAN, Kind.NULL})


class TooDeepError(Exception):
    """No person wrote this, and judging it would take time in proportion to the square of its depth."""


class _Recipe(NamedTuple):
    action: int
    type: str
    kind: Kind


class _Table:
    """A language's table, indexed for the walk."""

    def __init__(self, language: Language) -> None:
        module, _, function = language.grammar.partition(":")
        self.language = language
        self.grammar = tree_sitter.Language(getattr(import_module(module), function)())
        self.kinds = {name: kind for kind, names in language.kinds.items() for name in names.split()}
        self.spliced = frozenset(language.spliced.split())
        self.refiners: dict[str, Refiner] = {
            name: refiner for names, refiner in language.refiners.items() for name in names.split()
        }
        self.irregular = frozenset({*self.spliced, *self.refiners, *language.positions})
        self.recipes: dict[int, _Recipe] = {}
        self.slots: dict[str, dict[int, Slot | None]] = defaultdict(dict)
        """By the parent's type, then by the numbers of the child's field and type."""

    def learn_recipe(self, raw: tree_sitter.Node) -> _Recipe:
        name = raw.type
        kind = Kind.ERROR if raw.is_error else self.kinds.get(name, Kind.OTHER)
        if not raw.is_named:
            action = _SKIP if name in _PUNCTUATION else _WORD
        elif name in self.language.dropped.split():
            action = _SKIP
        elif name in self.language.modifiers.split():
            action = _MODIFIER
        elif kind is Kind.COMMENT:
            action = _COMMENT
        else:
            action = _LEAF if kind in _LEAVES and name not in self.refiners else _BRANCH
        recipe = self.recipes[raw.kind_id] = _Recipe(action, name, kind)
        return recipe

    def slot_of(self, parent: str, field: str | None, child: str) -> Slot | None:
        known = {**COMMON_FIELDS, **self.language.slots}
        spellings = (f"{parent}.{field}", f"{parent}>{child}", field or "")
        return next((known[name] for name in spellings if name in known), None)

    def close(self, node: Node, parent: Node) -> None:
        """Puts a node whose children are complete into its final shape, and into its parent."""
        replacement = self._refine(node, parent) if node.type in self.irregular else None
        if replacement is None:
            if shape := SHAPES.get(node.kind):
                shape(node)
            parent.children.append(node)
            return
        for child in replacement:
            child.slot = node.slot or child.slot
        parent.children += replacement

    def _refine(self, node: Node, parent: Node) -> list[Node] | None:
        if positions := self.language.positions.get(node.type):
            unplaced = [child for child in node.children if child.slot is None]
            for position, child in enumerate(unplaced):
                child.slot = positions[min(position, len(positions) - 1)]
        refine = self.refiners.get(node.type)
        replacement = refine(node) if refine else None
        if replacement is None and node.type in self.spliced:
            parent.words += node.words
            return node.children
        return replacement


_table = cache(_Table)


def parse(source: Source, language: Language) -> tuple[Node, list[Node]]:
    """The root of the neutral tree, and the comments."""
    holder = Node(source, Kind.OTHER, "", None, 0, 0)
    comments: list[Node] = []
    regions = [_range(source, *span) for span in language.regions(source.data)] if language.regions else None
    if language.grammar and regions != []:
        table = _table(language)
        parser = tree_sitter.Parser(table.grammar, included_ranges=regions)
        _convert(parser.parse(source.data).walk(), table, holder, comments)
    root = Node(source, Kind.MODULE, "", None, 0, len(source.data))
    for top in holder.children:
        root.children += top.children if top.kind is Kind.MODULE else [top]
    attach_decorators(root)
    return root, comments


def link(root: Node) -> None:
    """Numbers the finished tree and gives each node its parent."""
    nodes = root.source.nodes
    root.parent = None
    pending = [root]
    parents = []
    while pending:
        node = pending.pop()
        node.index = len(nodes)
        nodes.append(node)
        node.stop = len(nodes)
        if children := node.children:
            parents.append(node)
            pending += children[::-1]
            for child in children:
                child.parent = node
    for node in reversed(parents):
        node.stop = node.children[-1].stop


def _range(source: Source, start: int, end: int) -> tree_sitter.Range:
    first, last = ((source.line_at(offset) - 1, len(source.before(offset).encode())) for offset in (start, end))
    return tree_sitter.Range(first, last, start, end)


def _convert(cursor: tree_sitter.TreeCursor, table: _Table, parent: Node, comments: list[Node]) -> None:
    # The hottest loop of a scan, so it is kept in one piece.
    source, recipes, slots = parent.source, table.recipes, table.slots
    stack: list[Node] = []
    while raw := cursor.node:
        action, name, kind = recipes.get(number := raw.kind_id) or table.learn_recipe(raw)
        if action >= _LEAF:
            known, key = slots[parent.type], (cursor.field_id or 0) << 16 | number
            if key not in known:
                known[key] = table.slot_of(parent.type, cursor.field_name, name)
            node = Node(source, kind, name, known[key], raw.start_byte, raw.end_byte)
            if action == _LEAF:
                parent.children.append(node)
            elif cursor.goto_first_child():
                stack.append(parent)
                if len(stack) > MAX_DEPTH:
                    raise TooDeepError(f"nested more than {MAX_DEPTH:,} levels deep")
                parent = node
                continue
            else:
                table.close(node, parent)
        elif action == _WORD:
            parent.words += (name,)
        elif action == _MODIFIER:
            parent.words += (source.slice(raw.start_byte, raw.end_byte),)
        elif action == _COMMENT:
            comments.append(Node(source, kind, name, None, raw.start_byte, raw.end_byte))
        while not cursor.goto_next_sibling():
            if not cursor.goto_parent():
                return
            node, parent = parent, stack.pop()
            table.close(node, parent)
