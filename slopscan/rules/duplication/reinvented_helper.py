from collections.abc import Iterator

from msgspec import Struct

from slopscan.clones.bodies import BODIES
from slopscan.clones.groups import exact_copies, function_groups
from slopscan.facts.collector import Collector
from slopscan.findings import Level, Location
from slopscan.rules.change import Change
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Trait
from slopscan.syntax.queries import called_name, locate, name_words
from slopscan.syntax.unit import Unit
from slopscan.wording import listed

_EMPTY_WORDS = frozenset("get to make do compute calculate calc build create as of the a helper main run".split())
_COMMON_TERMS = frozenset({"0", "1", "", "len", "str", "int", "append", "push", "new", "Ok", "Some", "get"})
_MAX_NODES = 250
_MIN_SHARED_TERMS = 3
_MIN_OVERLAP = 0.6


class Purpose(Struct, array_like=True):
    """What a helper is about, whatever its shape."""

    at: Location
    name: str
    qualified_name: str
    language: str
    words: frozenset[str]
    terms: frozenset[str]
    """The names that it calls and the literals that it uses."""


def _collect(unit: Unit) -> Iterator[Purpose]:
    for function in unit.functions if unit.role in (Role.SOURCE, Role.CLI) else ():
        node = function.node
        if _is_free(function) and node.stop - node.index <= _MAX_NODES and not unit.is_test_code(node):
            words = frozenset(word[:4] for word in name_words(function.name) if word not in _EMPTY_WORDS)
            terms = {called_name(call) for call in node.find(Kind.CALL)}
            terms |= {part.unquoted[:40] for part in function.own_nodes if part.kind in (Kind.STRING, Kind.NUMBER)}
            if words and len(terms := terms - _COMMON_TERMS) >= _MIN_SHARED_TERMS:
                names = function.name, function.qualified_name
                yield Purpose(locate(node), *names, unit.language.group, words, frozenset(terms))


def _is_free(function: Function) -> bool:
    if function.is_method:
        return function.has(Trait.STATIC) or (not function.node.find(Kind.SELF) and function.has(Trait.PRIVATE))
    return function.parent is None


PURPOSES = Collector("purposes", Purpose, _collect, lambda purpose: purpose.words)


@rule(Change, item=2, level=Level.HINT, languages=MAIN_LANGUAGES, needs=[PURPOSES, BODIES])
def reinvented_helper(change: Change) -> Iterator[Hit]:
    """A new function has the name words, calls and literals of an existing one, though not its shape.

    ## Why it matters
    Two implementations of one idea disagree at the edges, and callers pick between them by chance.

    ## Not reported
    Functions that call the existing one, methods that use their object, tests, and copies, which the other
    rules of this item report.

    ## Example
    ```python
    # existing: text.py
    def slugify(title):
        return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-")
    # new: posts.py
    def make_slug(name):
        lowered = name.lower()
        dashed = re.sub(r"[^a-z0-9]+", "-", lowered)
        return dashed.strip("-")
    ```
    Instead:
    ```python
    from text import slugify
    ```
    """
    repo = change.after
    copies = {body.at for group in repo.once(function_groups) for body in group}
    copies |= {body.at for body in repo.facts(BODIES) if exact_copies(repo, body)}
    for new in repo.facts(PURPOSES):
        if _existed(change, new) or new.at in copies:
            continue
        related = (old for word in sorted(new.words) for old in repo.find(PURPOSES, word))
        if old := next((old for old in related if _is_alike(new, old) and _existed(change, old)), None):
            shared = listed(f"`{term}`" for term in sorted(new.terms & old.terms))
            yield Hit(
                new.at,
                f"Does `{old.name}` ({old.at}) already do what the new `{new.name}` does? Both use {shared}.",
                f"If it does, delete `{new.name}` and call `{old.name}`.",
                related=[old.at],
            )


def _existed(change: Change, purpose: Purpose) -> bool:
    path = purpose.at.path
    return path not in change.after.changed or (path, purpose.at.line, purpose.qualified_name) in change.origins


def _is_alike(new: Purpose, old: Purpose) -> bool:
    shared = new.terms & old.terms
    return (
        new.language == old.language
        and old.name not in new.terms
        and (new.words <= old.words or old.words <= new.words)
        and len(shared) >= max(_MIN_SHARED_TERMS, _MIN_OVERLAP * len(new.terms | old.terms))
    )
