"""Finds the comments and docstrings that say nothing beyond the words of their code."""

import re

from slopscan.density.prose import DIRECTIVE, stems
from slopscan.patterns import regex
from slopscan.syntax.comments import Comment
from slopscan.syntax.definitions import Class, Definition, Function
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, is_logging
from slopscan.syntax.unit import Unit

_PLAIN = regex(r"(?:(?:Step )?\d+[.:)] +)?([A-Za-z][\w' ,`.-]{2,78}?)(?:\(\))?[.:]?")
_MORE_THAN_WORDS = regex(r"\.\.|--|\[\]|\bas.is\b")
_STRING = regex(r"""(["'`])(?![\w.-]+\1[\])])(.*?)(\1|\Z)""", re.DOTALL)
"""Any string but a key such as `["name"]`. A comment that sums up a query or a long literal is of some help."""
_GLUE = stems("the a an this that these its their our of to for from in into on with by and as at is are it we given")
_FILLER = stems("all each every new current now then up out over through value variable object instance data result")
_PRODUCING = "get set create make build init calculate store save define declare assign retrieve fetch extract"
_IMPLIED = {
    Kind.ASSIGN: stems(f"{_PRODUCING} setup instantiate generate determine prepare update call list array string"),
    Kind.CALL: stems("call invoke run execute perform function method list array"),
    Kind.RETURN: stems("return get calculate create build call back final"),
    Kind.RAISE: stems("raise throw error"),
    Kind.IF: stems("check if whether see has list array string"),
    Kind.LOOP: stems("loop iterate go process item element list array"),
    Kind.SWITCH: stems("switch check handle based"),
    Kind.WITH: stems("use"),
    Kind.ASSERT: stems("assert check verify ensure"),
    Kind.IMPORT: stems("import module library package required necessary"),
    Kind.DEFER: stems("defer"),
    Kind.BREAK: stems("exit loop"),
    Kind.CONTINUE: stems("next iteration"),
}
"""By the kind of a statement, the words that only name what such a statement does."""
_SPELLED_OUT = [
    (regex(pattern), stems(words))
    for pattern, words in {
        r"\+\+|\+= ?1\b": "increment increase one 1",
        r"--|-= ?1\b": "decrement decrease one 1",
        r"\+=|(=|return) \w+ \+ \w+;?$": "add sum",
        r" \* |\*=": "multiply",
        r" / |/=": "divide",
        r" - |-=": "subtract",
        r"= (0|\[\]|\{\}|\"\"|'');?$": "zero empty dictionary",
        r"^(if|unless)\W+(not |!)|[=!]= ?(nil|null)\b|is (not )?None": "exists provided",
        r"len(gth)?\b.*(==|>) ?0|^if not ": "empty",
        r"\b(assert|expect)": "assert check verify",
        r"\b(print|console\.)": "print log output display console message",
        r"\b_?log": "log message",
        r"(?i)\b(to_?)?(lower|upper|str|int|float|string)(_?case)?\(": "convert lowercase uppercase",
        r"(?i)\.(commit|rollback)\(": "transaction changes",
        r"\.(read|write)\w*\(": "file contents",
        r"(?i)\bsleep\(": "wait second",
        r"\bres\.(json|send|status)\(|\bjsonify\(": "send response",
        r"\b(raise|throw)\b": "raise throw error",
        r"\breturn\b": "return",
        r"\b(get|fetch|find|load)": "get fetch retrieve",
    }.items()
]
_GLANCE = 160
_CONTAINERS = frozenset({Kind.BLOCK, Kind.CASE})
_ALL_SPELLED = frozenset().union(*(words for _, words in _SPELLED_OUT))
_NOUNS = stems("list array string item element module library package required error function method final")

_DOC_FILLER = _GLUE | stems(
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


def restating_comments(unit: Unit) -> list[Comment]:
    """For `unit.once`. Comments on statements, each of which can be deleted whole."""
    return [comment for comment in unit.comments if not comment.is_doc and _restates_statement(unit, comment)]


def restating_docs(unit: Unit) -> dict[Definition, Comment]:
    """For `unit.once`. Docstrings, and comments above definitions, that only spell out the signature."""
    found = {}
    for comment in unit.comments:
        if len(comment.text) < _LONGEST_DOC and not comment.is_trailing and not comment.text.startswith("@"):
            node = comment.subject
            definition = unit.definitions.get(_held_definition(node)) if node else None
            if definition and _restates_signature(unit, comment, definition) and unit.doc(definition) is comment:
                found[definition] = comment
    return found


def _restates_statement(unit: Unit, comment: Comment) -> bool:
    plain = _PLAIN.fullmatch(comment.text.strip())
    is_sentence = plain and " " in plain[1] and not _MORE_THAN_WORDS.search(comment.text)
    statement = comment.subject if is_sentence and not DIRECTIVE.match(comment.text) else None
    if not plain or not statement or not statement.is_statement or statement.kind not in _IMPLIED:
        return False
    code = _header(statement)
    written, extra = stems(code), stems(plain[1]) - _GLUE - _IMPLIED[statement.kind]
    if extra - written - _FILLER - _ALL_SPELLED:
        return False
    if statement.kind is not Kind.IMPORT and not is_logging(statement):
        written = stems(_STRING.sub(" ", code))
    spelled = {word for pattern, words in _SPELLED_OUT if pattern.search(code) for word in words}
    if extra - written - spelled - _FILLER or not stems(plain[1]) - _GLUE & (written | spelled):
        return False
    if not _is_attached(comment, statement) or _is_documentation(unit, statement):
        return False
    if _names_the_action(plain[1], statement, spelled):
        return " and " not in plain[1] or not _heads_a_group(statement)
    return not (unit.is_test_code(statement) or comment.is_trailing or _heads_a_group(statement))


def _is_attached(comment: Comment, statement: Node) -> bool:
    if comment.is_trailing:
        return statement.line == statement.end_line
    return statement.line == comment.node.end_line + 1


def _header(statement: Node) -> str:
    """A statement's text as far as a reader takes it in at a glance. A block ends it, unless it only raises."""
    guarded = statement.statements() if statement.kind is Kind.IF else ()
    if len(guarded) == 1 and guarded[0].kind is Kind.RAISE:
        return statement.source.slice(statement.start, min(guarded[0].end, statement.start + _GLANCE))
    inner = (node.start for node in statement.walk_until(_CONTAINERS) if node.kind in _CONTAINERS)
    return statement.source.slice(statement.start, min(next(inner, statement.end), statement.start + _GLANCE))


def _is_documentation(unit: Unit, statement: Node) -> bool:
    """Whether a comment above it documents a declaration, which is `restating_docs`' to judge or the convention."""
    is_exported = unit.source.before(statement.start).strip() or unit.language.group == "go"
    is_declaration = statement.kind is Kind.ASSIGN and statement.parent is unit.root
    return _held_definition(statement) is not statement or bool(is_declaration and is_exported)


def _names_the_action(text: str, statement: Node, spelled: set[str]) -> bool:
    """Whether the comment opens with the verb for what the statement does, rather than being a title."""
    verb = stems(text.split()[0])
    verbs = _IMPLIED[statement.kind] - _NOUNS
    if statement.kind is Kind.IF:
        return verb <= verbs | (spelled & _IMPLIED[Kind.RAISE])
    called = (stems(called_name(node)) for node in (statement, *statement.walk_until(_CONTAINERS)))
    return verb <= verbs | spelled or any(verb & words for words in called)


def _heads_a_group(statement: Node) -> bool:
    """Whether a title above it would name more than this one statement."""
    following = statement.next
    opens_more = statement.kind in (Kind.IMPORT, Kind.IF) or is_logging(statement)
    return opens_more or (following is not None and following.line <= statement.end_line + 1)


def _held_definition(node: Node) -> Node:
    value = node.get(Slot.VALUE) if node.kind in (Kind.ASSIGN, Kind.FIELD) else None
    return value if value and value.kind in DEFINITIONS else node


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
        or _MORE_THAN_WORDS.search(text)
        or DIRECTIVE.match(text)
        or not _can_go(comment, definition)
    ):
        return False
    is_doc = comment.is_doc or unit.language.group in _PLAIN_COMMENTS_DOCUMENT
    if not is_doc or not _is_public_api(unit, definition):
        return True
    spells_name = len(said & named) > 1 or definition.has(Trait.CONSTRUCTOR)
    is_the_name = spells_name and not said - _GLUE - signature - _SELF_REFERENCE
    return unit.language.group not in _DOCUMENTS_PUBLIC_API and (is_the_name or text != comment.text)


def _can_go(comment: Comment, definition: Definition) -> bool:
    """A docstring may be the whole body, or be read as help text or a schema. A comment may be a section's title."""
    if not comment.documents:
        is_title = _TITLE.search(comment.text.strip()) and not definition.has(Trait.CONSTRUCTOR)
        return comment.is_doc or not (is_title or _heads_a_group(definition.node))
    is_derived = isinstance(definition, Class) and definition.bases
    return (
        bool(definition.statements) and not is_derived and all(map(_INERT_DECORATORS.fullmatch, definition.decorators))
    )


def _is_public_api(unit: Unit, definition: Definition) -> bool:
    is_hidden = definition.has(Trait.PRIVATE) or isinstance(definition.parent, Function)
    if is_hidden or unit.is_test_code(definition.node):
        return False
    return unit.is_library or unit.language.group in _DOCUMENTS_PUBLIC_API
