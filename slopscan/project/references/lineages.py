"""Which types extend or implement which, by name."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct

from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Location
from slopscan.patterns import regex
from slopscan.syntax.definitions import Class
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

PLAIN_BASES = regex(
    r"object|ABC|Generic|Protocol|NamedTuple|TypedDict|BaseModel|(Int|Str)?Enum|str|int|Exception|\w*Error"
)
"""Bases from outside that neither register a subclass nor call a private method of it."""


class Lineage(Struct, array_like=True, frozen=True):
    at: Location
    name: str
    language: str
    bases: tuple[str, ...]
    is_test: bool


def base_names(found: Class) -> tuple[str, ...]:
    return tuple(re.split(r"[.:]", base)[-1] for base in found.bases)


def _collect(unit: Unit) -> Iterator[Lineage]:
    for found in unit.classes:
        yield Lineage(
            locate(found.node), found.name, unit.language.group, base_names(found), unit.is_test_code(found.node)
        )


LINEAGES = Collector("lineages", Lineage, _collect, lambda one: [one.name, *(f"<{base}" for base in one.bases)])


def subtypes(repo: Repository, name: str) -> list[Lineage]:
    return repo.find(LINEAGES, f"<{name}")


def has_outside_ancestor(repo: Repository, bases: Iterable[str]) -> bool:
    """Whether a class inherits from code that cannot be seen, which may call any of its methods."""
    pending = list(bases)
    for base in pending:
        if PLAIN_BASES.fullmatch(base):
            continue
        declared = repo.find(LINEAGES, base)
        if not declared or any(base in one.bases for one in declared):
            return True
        pending += {further for one in declared for further in one.bases}.difference(pending)
    return False
