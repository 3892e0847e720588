from collections.abc import Iterator
from itertools import groupby

from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.project.references.conventions import is_used_implicitly
from slopscan.project.references.declared import Declared, Reach, declarations, is_published, is_used_here
from slopscan.project.references.dynamic import computed_names
from slopscan.project.references.lineages import LINEAGES
from slopscan.project.references.mentions import MENTIONS
from slopscan.rules.leftovers.compatibility import shims
from slopscan.rules.leftovers.unreferenced import Suspect, affected, can_be_judged, suspect, users
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name
from slopscan.syntax.unit import Unit

_PURE_CALLS = frozenset("compile MustCompile frozenset set dict tuple Set Map RegExp freeze New TypeVar".split())
_SERIES_LENGTH = 6
_DIGITS = regex(r"0x[\da-fA-F]+|\d+")
_READS_OWN_SCOPE = regex(r"\b(globals\(\)(?!\[[^\]]*\] = )|eval\(|modules\[__name__\])|paste!")
_READS_OWN_MEMBERS = regex(r"\b(dir|getmembers)\((self|cls)|getDeclared(Method|Field)s\(")


def _collect(unit: Unit) -> Iterator[Suspect]:
    for declared in unit.once(declarations) if can_be_judged(unit) else ():
        if is_published(unit, declared) or not _is_judged(unit, declared) or is_used_here(unit, declared):
            continue
        is_shim = any(shim.contains(declared.node) for shim in unit.once(shims))
        if not (is_shim or is_used_implicitly(unit, declared) or _is_looked_up(unit, declared)):
            yield suspect(unit, declared)


def _is_judged(unit: Unit, declared: Declared) -> bool:
    is_public = declared.reach is Reach.PUBLIC
    if unit.is_test_code(declared.node) and (is_public or not isinstance(declared.definition, Function)):
        return False
    if is_public and unit.language.group == "javascript" and "export" not in unit.source.text:
        return False
    if declared.owner and declared.owner.name.endswith("Mixin"):
        return False
    if declared.is_variable:
        return _is_plain_value(unit, declared)
    if declared.is_member and is_public:
        # Any other public method may serve an interface or protocol that lies outside the repository.
        is_static = unit.language.group == "java" and Trait.STATIC in declared.node.words
        return isinstance(declared.definition, Function) and (is_static or unit.language.group == "rust")
    return True


def _is_plain_value(unit: Unit, declared: Declared) -> bool:
    """A value that is neither a field of data, a member of a series, nor computed for its effect."""
    node, value = declared.node, declared.node.get(Slot.VALUE)
    if not value or value.text.startswith("iota") or node in unit.once(_series):
        return False
    if declared.owner:
        is_constant = declared.reach is Reach.PRIVATE and declared.name.isupper() and not declared.owner.has(Trait.ENUM)
        return is_constant or (declared.reach is Reach.CLASS and Trait.STATIC in node.words)
    if unit.language.group == "python" and declared.reach is Reach.PUBLIC and not declared.name.isupper():
        return False
    calls = (part for part in value.walk() if part.kind is Kind.CALL)
    return declared.name.isupper() or _PURE_CALLS.issuperset(map(called_name, calls))


def _series(unit: Unit) -> set[Node]:
    """The rows of a table of codes, which is kept whole: many adjacent values that differ only in their digits."""
    variables = (one.node for one in unit.once(declarations) if one.is_variable)
    runs = (list(run) for _, run in groupby(variables, lambda node: _DIGITS.sub("0", node.text_of(Slot.VALUE))))
    return {node for run in runs if _is_a_table(run) for node in run}


def _is_a_table(run: list[Node]) -> bool:
    is_adjacent = run[-1].line - run[0].line < len(run)
    return len(run) >= _SERIES_LENGTH and is_adjacent and len({node.text_of(Slot.VALUE) for node in run}) == len(run)


def _is_looked_up(unit: Unit, declared: Declared) -> bool:
    lookup = _READS_OWN_MEMBERS if declared.is_member else _READS_OWN_SCOPE
    is_prefixed = declared.name.startswith("_") and "_*" in unit.once(computed_names)
    return is_prefixed or bool(lookup.search(unit.source.text))


UNUSED_HERE = Collector("unused-here", Suspect, _collect, lambda found: found.keys)


def _dead_definitions(repo: Repository) -> list[Suspect]:
    """The outermost ones: a class stands for its methods."""
    dead: list[Suspect] = []
    for found in sorted(affected(repo, UNUSED_HERE), key=lambda one: one.at):
        is_inside = dead and dead[-1].at.path == found.at.path and found.at.line < dead[-1].at.end_line
        if not is_inside and not any(users(repo, found)):
            dead.append(found)
    return dead


@rule(Repository, item=40, level=Level.WARNING, languages=MAIN_LANGUAGES, needs=[UNUSED_HERE, MENTIONS, LINEAGES])
def dead_code(repo: Repository) -> Iterator[Hit]:
    """Nothing refers to a private definition, or to an export of an application. In a change, this includes a
    definition in an untouched file whose last use was removed.

    ## Why it matters
    It is still read, searched, updated and imitated, and it hides which path really runs.

    ## Not reported
    A library's public API, and when unsure a package is a library. Entry points; decorated definitions; names
    and files that a framework looks for; methods that an outside base class could call; names that appear in a
    string, template, configuration or generated file, or that match a computed name such as `"visit_" + kind`.
    Members of mixins and rows of a table of codes. Unused compatibility shims are left to `unused-shim`.

    ## Example
    ```python
    def _round_down(amount):
        return amount // 100 * 100

    def total(lines):
        return sum(line.amount for line in lines)
    ```
    Instead:
    ```python
    def total(lines):
        return sum(line.amount for line in lines)
    ```
    """
    for found in _dead_definitions(repo):
        what = f"the {found.noun}" if found.reach is Reach.PUBLIC else f"the private {found.noun}"
        where = " in this application" if found.reach is Reach.PUBLIC else ""
        is_orphaned = repo.other is not None and found.at.path not in repo.changed
        yield Hit(
            found.at,
            f"Nothing{where} refers to {what} `{found.name}`{' any more' if is_orphaned else ''}.",
            f"Delete `{found.name}` and whatever only it uses. If it was meant to be used, add the missing use.",
        )
