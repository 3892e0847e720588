"""Sorts a file's unfinished work into stubs, fabricated results and bare placeholders, so each is reported once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from slopscan.rules.residue.admissions import Admission, Tone, admissions
from slopscan.rules.residue.hollow import (
    Worth,
    claims_success,
    expression,
    is_guard,
    is_idle,
    is_random,
    worth,
    yielded,
)
from slopscan.rules.residue.intent import in_double_class, is_contract, is_double, is_shipped
from slopscan.syntax.comments import Comment
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import LITERALS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import name_words
from slopscan.syntax.unit import Unit

_POLISH = re.compile(
    r"(?i)\?|\b(remove|drop|rename|move|refactor|deprecat|clean ?up|optimi[sz]|document|docs?\b|test|consider|maybe"
    r"|perhaps|should we|could|better|improve|also|more|configurable|locali[sz]|translat|i18n|revisit|simplify"
    r"|support|retry|retries|cach(e|ing) (this|the|it)|caching|pagination|make (this|it)|if |when |once )"
)
_MISSING = re.compile(
    r"(?i)\b(implement|actual|real\b|replace|fetch|query|call|connect|integrate|wire|hook up|send|save|persist|load"
    r"|calculate|compute|validat|verif|check|look ?up|read|get|add .*logic|fill)|^\W*(todo|fixme)\W*$"
)
_CORE = re.compile(r"(?i)\b(actual(ly)?|real)\b|\bimplement( this| me| it)?\W*$")
_MAX_HEADER_LINES = 12
_MAX_LOOKAHEAD = 6
_MIN_RECORD_LITERALS = 2


@dataclass(frozen=True)
class Fabrication:
    function: Function
    admission: Admission
    statement: Node
    """The one that yields the canned value or claims success."""


@dataclass
class Unfinished:
    stubs: dict[Function, Admission] = field(default_factory=dict)
    fabrications: list[Fabrication] = field(default_factory=list)
    placeholders: list[tuple[Function | None, Sequence[Admission]]] = field(default_factory=list)


def unfinished(unit: Unit) -> Unfinished:
    found = Unfinished()
    by_function: dict[Function | None, list[Admission]] = defaultdict(list)
    for admission in admissions(unit) if is_shipped(unit) else ():
        place = admission.comment.subject or admission.comment.parent
        if not unit.is_test_code(place) and not in_double_class(unit, place):
            by_function[_home(unit, admission.comment)].append(admission)
    for function, notes in by_function.items():
        if function is None:
            found.placeholders += [(None, [note]) for note in notes if note.is_plain]
        else:
            _sort(unit, function, notes, found)
    return found


def _sort(unit: Unit, function: Function, notes: list[Admission], found: Unfinished) -> None:
    if is_double(function):
        notes = [note for note in notes if note.tone is Tone.DEFERRED]
    elif not is_contract(unit, function):
        result = _hollow_result(function)
        if fabrication := _fabrication(function, notes, result):
            found.fabrications.append(fabrication)
            return
        if result is Worth.EMPTY and (note := next((one for one in notes if _admits_stub(function, one)), None)):
            found.stubs[function] = note
            return
    elif _hollow_result(function) is not Worth.COMPUTED:
        return
    if plain := [note for note in notes if note.is_plain]:
        found.placeholders.append((function, plain))


def _home(unit: Unit, comment: Comment) -> Function | None:
    """The function that a comment heads or lies in."""
    node, subject = comment.parent, comment.subject
    if subject and (comment.is_trailing or comment.documents or subject.line <= comment.node.end_line + 1):
        value = subject.get(Slot.VALUE) if subject.kind in (Kind.ASSIGN, Kind.FIELD, Kind.PAIR) else None
        node = next((one for one in (subject, value) if one and one.kind is Kind.FUNCTION), subject)
    found = unit.definitions.get(node)
    return found if isinstance(found, Function) else unit.function_around(node)


def _hollow_result(function: Function) -> Worth:
    """What a function yields if it does no work; `COMPUTED` if it does some."""
    values: list[Node] = []
    for statement in function.statements:
        if is_idle(statement) or is_guard(statement):
            continue
        if statement.kind is not Kind.RETURN and not _sets_local(function, statement):
            return Worth.COMPUTED
        values += yielded(statement)
    result = worth(values)
    returns = any(statement.kind is Kind.RETURN for statement in function.statements)
    return Worth.COMPUTED if values and not returns else result


def _sets_local(function: Function, statement: Node) -> bool:
    return statement.kind is Kind.ASSIGN and statement.text_of(Slot.TARGET) in function.local_names


def _is_inside(function: Function, note: Admission) -> bool:
    return note.comment.node.start > function.node.start


def _names_missing_work(note: Admission) -> bool:
    return note.tone is Tone.TODO and not _POLISH.search(note.words) and bool(_MISSING.search(note.words))


def _admits_stub(function: Function, note: Admission) -> bool:
    if function.has(Trait.CONSTRUCTOR) and not function.parameters:
        return False
    if note.is_plain:
        return True
    inside = _is_inside(function, note) and not note.comment.is_doc
    if note.tone is Tone.FAKE:
        return inside and bool(re.match(r"(?i)\W*(placeholder|stub)\W*$", note.words))
    if note.tone is not Tone.TODO or _POLISH.search(note.words):
        return False
    if "implement" in note.words.lower():
        return True
    # A function that logs or returns a name may be complete, with a to-do about something further.
    uses_names = any(part.kind is Kind.NAME for one in function.statements for part in one.walk())
    return inside and (not uses_names or _shares_stem(function, note) or _CORE.search(note.words) is not None)


def _fabrication(function: Function, notes: list[Admission], result: Worth) -> Fabrication | None:
    for note in notes:
        if result is Worth.CANNED and _admits_canned(function, note):
            last = next(one for one in reversed(function.statements) if one.kind is Kind.RETURN)
            return Fabrication(function, note, last)
        if statement := _faked_step(function, note, result):
            return Fabrication(function, note, statement)
    return None


def _admits_canned(function: Function, note: Admission) -> bool:
    """Whether a comment owns up to the constant result of a function that does no work."""
    if note.is_plain:
        return True
    if note.comment.text.count("\n") > _MAX_HEADER_LINES:
        return False
    values = [value for statement in function.statements for value in yielded(statement)]
    inside = _is_inside(function, note) and not note.comment.is_doc
    if note.tone is Tone.FAKE:
        return inside or bool(function.parameters) or _is_record(values)
    if note.tone is Tone.TODO:
        return _names_missing_work(note) and (inside or "implement" in note.words.lower())
    used = {part.text for value in values for part in value.walk() if part.kind is Kind.NAME}
    ignores_inputs = bool(function.parameters) and used.isdisjoint(function.parameter_names)
    return inside and ignores_inputs and not function.is_override


def _faked_step(function: Function, note: Admission, result: Worth) -> Node | None:
    """The statement under an admission that makes up what the missing step should have produced."""
    statement = note.comment.subject
    if not statement or not statement.is_statement or note.comment.is_doc or not _is_inside(function, note):
        return None
    skips_job = _names_missing_work(note) and (result is not Worth.COMPUTED or _is_the_job(function, note, statement))
    says_fake = note.tone is Tone.FAKE and not re.match(r"(?i)hard|sample|placeholder|dummy|simulat", note.words)
    if not (note.is_plain or skips_job or says_fake):
        return None
    for _ in range(_MAX_LOOKAHEAD):
        values = yielded(statement)
        if claims_success(statement) or (worth(values) is Worth.CANNED and _is_record(values)):
            return statement
        if not is_idle(statement) or not (statement := statement.next):
            break
    return None


def _is_the_job(function: Function, note: Admission, statement: Node) -> bool:
    """Whether a to-do names what the function is for, and nothing above it could have done that."""
    if _CORE.search(note.words):
        return True
    earlier = (expression(one) for one in function.statements if one.end <= statement.start)
    if any(one.kind is Kind.CALL and not is_idle(one) for one in earlier):
        return False
    return _shares_stem(function, note)


def _shares_stem(function: Function, note: Admission) -> bool:
    stems = {word[:4] for word in name_words(function.name) if len(word) > 3}
    return any(word[:4] in stems for word in name_words(note.words))


def _is_record(values: Sequence[Node]) -> bool:
    """Made-up data that is more than one setting: several literals in a collection, or a random number."""
    parts = [part for value in values for part in value.walk()]
    literals = sum(part.kind in LITERALS and part.slot is not Slot.KEY for part in parts)
    return literals >= _MIN_RECORD_LITERALS or any(map(is_random, parts))
