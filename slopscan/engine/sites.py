"""Definitions as places that findings belong to, and the matching of them across a change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from zlib import crc32

from msgspec import Struct

from slopscan.clones.outline import outlines
from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Location
from slopscan.syntax.definitions import Definition
from slopscan.syntax.kinds import Slot
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

_MIN_LIKENESS = 0.5
_MOST_HOLDERS = 50
"""A statement found in more definitions than this says nothing about which one was renamed."""


class Site(Struct, frozen=True, array_like=True):
    path: str
    name: str
    """Qualified. Empty for an unnamed function, and for the file itself, whose line is 0."""
    line: int = 0
    end_line: int = 0
    digest: int = 0
    marks: frozenset[int] = frozenset()


def _collect(unit: Unit) -> Iterator[Site]:
    outlined = {outline.function: outline for outline in unit.once(outlines)}
    for function in unit.functions:
        if outline := outlined.get(function):
            yield _site(function, outline.digest, frozenset(step.code for step in outline.steps))
        elif function.name:
            yield _site(function, 0, frozenset())
    for found in unit.classes:
        names = (member.text_of(Slot.TARGET) or member.text_of(Slot.NAME) for member in found.statements)
        marks = frozenset(crc32(name.encode()) for name in names)
        yield _site(found, sum(marks), marks)


def _site(definition: Definition, digest: int, marks: frozenset[int]) -> Site:
    at = locate(definition.node)
    return Site(at.path, definition.qualified_name, at.line, at.end_line, digest, marks)


SITES = Collector("sites", Site, _collect)


def site_at(repo: Repository, at: Location) -> Site:
    """The innermost definition around a place, or else its file."""
    around = (site for site in repo.of(SITES, at.path) if site.line <= at.line <= site.end_line)
    return max(around, key=lambda site: (site.line, len(site.name)), default=Site(at.path, ""))


def match_sites(before: Repository, after: Repository) -> dict[Site, Site]:
    """For each definition and file that the change touched and did not add, what it was before."""
    old, new = before.facts(SITES), after.facts(SITES)
    origins: dict[Site, Site] = {}
    for key in _SAMENESS:
        origins |= _pair(old, new, key)
        old, new = _unmatched(old, new, origins)
    origins |= _pair_by_likeness(old, new)
    return origins | {Site(path, ""): Site(was, "") for path, was in _match_files(before, after, origins).items()}


_SAMENESS: tuple[Callable[[Site], Hashable], ...] = (
    lambda site: (site.path, site.name, site.digest),
    lambda site: site.name and (site.path, site.name),
    lambda site: site.digest and (site.name, site.digest),
    lambda site: site.digest and (site.path, site.digest),
    lambda site: site.digest,
)
"""In order: untouched, edited, moved, renamed, moved and renamed. A falsy key matches nothing."""


def _pair(old: list[Site], new: list[Site], key: Callable[[Site], Hashable]) -> dict[Site, Site]:
    waiting = defaultdict(list)
    for site in reversed(old):
        waiting[key(site)].append(site)
    return {site: waiting[key(site)].pop() for site in new if key(site) and waiting[key(site)]}


def _unmatched(old: list[Site], new: list[Site], origins: dict[Site, Site]) -> tuple[list[Site], list[Site]]:
    taken = set(origins.values())
    return [site for site in old if site not in taken], [site for site in new if site not in origins]


def _pair_by_likeness(old: list[Site], new: list[Site]) -> dict[Site, Site]:
    """Definitions that were edited as well as moved or renamed."""
    holders = defaultdict(list)
    for site in old:
        for mark in site.marks:
            holders[mark].append(site)
    scored = []
    for site in new:
        shared = Counter(was for mark in site.marks if len(holders[mark]) <= _MOST_HOLDERS for was in holders[mark])
        for was, count in shared.items():
            same_name = bool(site.name) and site.name.rpartition(".")[2] == was.name.rpartition(".")[2]
            likeness = count / len(site.marks | was.marks) + same_name * _MIN_LIKENESS / 2
            if likeness >= _MIN_LIKENESS and (count > 1 or same_name):
                scored.append(((-likeness, site.path, site.line, was.path, was.line), site, was))
    origins: dict[Site, Site] = {}
    taken = set()
    for _, site, was in sorted(scored, key=lambda row: row[0]):
        if site not in origins and was not in taken:
            origins[site] = was
            taken.add(was)
    return origins


def _match_files(before: Repository, after: Repository, origins: dict[Site, Site]) -> dict[str, str]:
    """A file that appeared continues one that went if they share their bytes, definitions or name."""
    files = {path: path for path in after.changed if path in before.paths and path in after.paths}
    gone = sorted(after.changed - after.paths)
    added = sorted(after.changed - before.paths)
    by_blob = {before.tree.ids[path]: path for path in gone}
    by_name = {path.rpartition("/")[2]: path for path in gone}
    moves = Counter((site.path, was.path) for site, was in origins.items())
    candidates = [
        *((path, by_blob.get(after.tree.ids[path])) for path in added),
        *sorted(moves, key=lambda move: (-moves[move], move)),
        *((path, by_name.get(path.rpartition("/")[2])) for path in added),
    ]
    free = set(gone)
    for path, was in candidates:
        if was and was in free and path not in files:
            files[path] = was
            free.remove(was)
    return files
