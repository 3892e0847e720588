from collections import Counter
from collections.abc import Iterator, Sequence

from slopscan.clones.certainty import worded
from slopscan.clones.mirrors import is_mirror
from slopscan.clones.reach import Reach
from slopscan.clones.records import MIN_FIELDS, RECORDS, Record
from slopscan.clones.twins import differ_by_variant
from slopscan.facts.repository import Repository
from slopscan.findings import Level
from slopscan.rules.rule import MAIN_LANGUAGES, Family, Hit, rule
from slopscan.syntax.queries import name_words
from slopscan.wording import listed

_MIN_FIELDS_FOR_TWO_NAMES = 5
_MIN_DRIFTED = 3
_MIN_SHARED = 0.6
"""Of the smaller type's fields."""
_LOCAL_WORDS = frozenset(
    {"props", "options", "opts", "params", "args", "state", "config", "request", "response", "error"}
)
"""Each component or endpoint owns such a type, and is free to change it alone."""
_VAGUE_WORDS = ("base", "common", "shared", "own", "inner", "internal", "default", "i")


@rule(Repository, item=2, level=Level.WARNING, languages=MAIN_LANGUAGES, needs=[RECORDS])
def duplicate_type(repo: Repository) -> Iterator[Family[Record]]:
    """Two files declare the same fields, or declare one type name with fields that have drifted apart.

    ## Why it matters
    Values pass between the two unnoticed until one gains a field, and then the checker trusts the wrong one.

    ## Not reported
    Types with methods, fewer than three fields, or five under different names; `Props`, `Options` and the
    like, which each user owns; tests, examples, declaration files, per-platform twins, and types in
    different packages. Types whose fields or bases differ are a hint, unless one name is declared three times.

    ## Example
    ```typescript
    // file: list.ts
    interface Server { id: string; name: string; url: string }
    // file: detail.ts
    interface Server { id: string; name: string; url: string }
    ```
    Instead:
    ```typescript
    import type { Server } from "./types";
    ```
    """
    seen: set[Record] = set()
    for seed in repo.facts(RECORDS):
        if seed in seen or is_mirror(repo, seed.at):
            continue
        group = [seed]
        seen.add(seed)
        for record in group:
            fresh = [other for other in _redeclarations(repo, record) if other not in seen]
            seen.update(fresh)
            group += fresh
        if len(group) > 1:
            yield Family(sorted(group, key=lambda one: (one.is_private, -len(one.fields), one.at)), _describe)


def _redeclarations(repo: Repository, record: Record) -> Iterator[Record]:
    reach = repo.once(Reach)
    for other in dict.fromkeys([*repo.find(RECORDS, record.name), *repo.find(RECORDS, record.shape)]):
        reachable = other.language == record.language and reach.ship_together(other.at.path, record.at.path)
        if (
            reachable
            and other.at.path != record.at.path
            and not is_mirror(repo, other.at)
            and _is_same_type(record, other)
        ):
            yield other


def _is_same_type(one: Record, other: Record) -> bool:
    if differ_by_variant(one.at.path, other.at.path):
        return False
    owned = any(_LOCAL_WORDS.intersection(name_words(record.name)[-1:]) for record in (one, other))
    if one.name != other.name:
        return len(one.fields) >= _MIN_FIELDS_FOR_TWO_NAMES and not owned
    if owned and _LOCAL_WORDS.union(_VAGUE_WORDS).issuperset(name_words(one.name)):
        return False
    shared = len(one.fields.keys() & other.fields.keys())
    return shared >= max(MIN_FIELDS, _MIN_SHARED * min(len(one.fields), len(other.fields)))


def _describe(kept: Sequence[Record], copies: Sequence[Record]) -> Hit:
    original, copy = kept[0], copies[0]
    others = [record.at for record in (*kept[1:], *copies[1:])]
    also = f" It is also declared at {listed(others)}." if others else ""
    level = Level.WARNING if _are_one_type([*kept, *copies]) else Level.HINT
    return Hit(
        copy.at,
        worded(f"`{copy.name}` redeclares `{original.name}` ({original.at}); {_drift(original, copy)}.{also}", level),
        f"Keep one declaration, such as the one at {original.at}, and import it or derive the others from it.",
        level,
        related=[original.at, *others],
    )


def _are_one_type(records: Sequence[Record]) -> bool:
    """A pair that differs may be two views of one thing, such as a client's and a server's."""
    repeats_fields = len({record.shape for record in records}) < len(records)
    return repeats_fields or max(Counter(record.name for record in records).values()) >= _MIN_DRIFTED


def _drift(original: Record, copy: Record) -> str:
    changes = {
        "lacks": [name for name in original.fields if name not in copy.fields],
        "adds": [name for name in copy.fields if name not in original.fields],
        "gives another type to": [
            name for name, kind in copy.fields.items() if original.fields.get(name, kind) != kind
        ],
    }
    points = [f"{verb} {listed(f'`{name}`' for name in names)}" for verb, names in changes.items() if names]
    return f"this one {'; it '.join(points)}" if points else "the fields are the same"
