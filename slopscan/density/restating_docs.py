"""Finds the docstrings and doc comments that say nothing beyond their signature."""

import re

from slopscan.density.prose import DIRECTIVE, GLUE, MORE_THAN_WORDS, stems
from slopscan.density.subjects import heads_a_group, held_definition
from slopscan.patterns import regex
from slopscan.syntax.comments import Comment
from slopscan.syntax.definitions import Class, Definition, Function
from slopscan.syntax.kinds import Slot, Trait
from slopscan.syntax.unit import Unit

_DOC_FILLER = GLUE | stems(
    "function method class helper object instance new current specified provided value get return set create"
    " define interface getter setter represent param arg summary brief synopsis"
)
_SELF_REFERENCE = stems("function method class")
_CONSTRUCTING = stems("init construct constructor")
_SECTION = regex(
    r"^\s*(Args|Arguments|Parameters|Returns|-{3,}):?\s*$|</?(summary|returns|param)\b( name=)?"
    r"|^\s*[@:](param|returns?|brief)\b|^\s*\.(SYNOPSIS|PARAMETER)",
    re.MULTILINE,
)
_PLAIN_DOC = regex(r"[\w\s.,:'`$\">()\[\]-]+")
_TITLE = regex(r"(?i)^\S+$|(:|functions|methods|helpers|classes)$")
_MOST_WORDS_BEYOND_NAME = 3
_LONGEST_DOC = 400
_INERT_DECORATORS = regex(r"(.*\.)?(staticmethod|classmethod|property|setter|fixture|dataclass|mark\.\w+|Test)")
_DOCUMENTS_PUBLIC_API = frozenset("go rust java csharp kotlin scala swift dart elixir c cpp objc lua".split())
"""Languages whose compilers, linters or documentation tools ask for a doc comment on everything public."""
_PLAIN_COMMENTS_DOCUMENT = frozenset({"go", "ruby", "c", "cpp", "objc", "lua", "bash"})


def restating_docs(unit: Unit) -> list[Definition]:
    """For `unit.once`. Docstrings, and comments above definitions, that only spell out the signature."""
    found = []
    for comment in unit.comments:
        if len(comment.text) < _LONGEST_DOC and not comment.is_trailing and not comment.text.startswith("@"):
            node = comment.subject
            definition = unit.definitions.get(held_definition(node)) if node else None
            if definition and _restates_signature(unit, comment, definition) and unit.doc(definition) is comment:
                found.append(definition)
    return found


def _restates_signature(unit: Unit, comment: Comment, definition: Definition) -> bool:
    opening = stems(comment.text.lstrip().partition("\n")[0]) - _DOC_FILLER
    if len(opening - stems(definition.name)) > _MOST_WORDS_BEYOND_NAME:
        return False
    owner = definition.parent.name if definition.parent else ""
    named = stems(definition.name) | (_CONSTRUCTING if definition.has(Trait.CONSTRUCTOR) else set())
    parts = (child.text for child in definition.node.children if child.slot in (Slot.PARAMETER, Slot.TYPE))
    signature = named | stems(" ".join((owner, *parts)))
    if opening - signature:
        return False
    text = _SECTION.sub(" ", comment.text)
    said = stems(text)
    if not said & named or said - _DOC_FILLER - signature:
        return False
    if (
        not _PLAIN_DOC.fullmatch(text)
        or MORE_THAN_WORDS.search(text)
        or DIRECTIVE.match(text)
        or not _can_go(comment, definition)
    ):
        return False
    is_doc = comment.is_doc or unit.language.group in _PLAIN_COMMENTS_DOCUMENT
    if not is_doc or not _is_public_api(unit, definition):
        return True
    spells_name = len(said & named) > 1 or definition.has(Trait.CONSTRUCTOR)
    is_the_name = spells_name and not said - GLUE - signature - _SELF_REFERENCE
    return unit.language.group not in _DOCUMENTS_PUBLIC_API and (is_the_name or text != comment.text)


def _can_go(comment: Comment, definition: Definition) -> bool:
    """A docstring may be the whole body, or be read as help text or a schema. A comment may be a section's title."""
    if not comment.documents:
        is_title = _TITLE.search(comment.text.strip()) and not definition.has(Trait.CONSTRUCTOR)
        return comment.is_doc or not (is_title or heads_a_group(definition.node))
    is_derived = isinstance(definition, Class) and definition.bases
    return (
        bool(definition.statements) and not is_derived and all(map(_INERT_DECORATORS.fullmatch, definition.decorators))
    )


def _is_public_api(unit: Unit, definition: Definition) -> bool:
    is_hidden = definition.has(Trait.PRIVATE) or isinstance(definition.parent, Function)
    if is_hidden or unit.is_test_code(definition.node):
        return False
    return unit.is_library or unit.language.group in _DOCUMENTS_PUBLIC_API
