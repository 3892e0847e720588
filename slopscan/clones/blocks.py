"""Runs of statements that were copied between functions that otherwise differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from slopscan.clones.bodies import BODIES, Body
from slopscan.clones.groups import function_groups
from slopscan.clones.outline import Step
from slopscan.clones.twins import are_siblings, are_twins, differ_in_types
from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.findings import Location
from slopscan.syntax.unit import Unit

MIN_STEPS = 7
_MIN_WEIGHT = 60
_MIN_WORKING_STEPS = 4
_MIN_FORMS = 5
"""A run of fewer distinct forms is a table, such as one `add_argument` after another."""


@dataclass(frozen=True)
class Run:
    body: Body
    start: int
    stop: int

    @cached_property
    def steps(self) -> list[Step]:
        return self.body.steps[self.start : self.stop]

    @cached_property
    def at(self) -> Location:
        last = max(step.end_line for step in self.steps)
        return Location(self.body.at.path, self.steps[0].line, last)

    @property
    def is_whole_body(self) -> bool:
        return len(self.steps) == len(self.body.steps)

    @property
    def leaves_early(self) -> bool:
        return any(self.at.line <= line < self.steps[-1].line for line in self.body.exits)

    @property
    def marks(self) -> frozenset[int]:
        return frozenset(self.body.codes[self.start : self.stop])


def _windows(body: Body) -> Iterator[tuple[int, int]]:
    """The hash and position of every run of the least length."""
    for start in range(len(body.codes) - MIN_STEPS + 1) if body.may_resemble else ():
        yield hash(body.codes[start : start + MIN_STEPS]), start


def _collect(unit: Unit) -> Iterator[tuple[int, int, int]]:
    for number, body in enumerate(unit.once(BODIES.gather)):
        yield from ((window, number, start) for window, start in _windows(body))


WINDOWS = Collector("w", tuple[int, int, int], _collect, lambda fact: (str(fact[0]),))


def block_groups(repo: Repository) -> list[list[Run]]:
    """For `repo.once`. Each group is as long as all its members allow, and no statement is in two."""
    clone_of = {body: number for number, group in enumerate(repo.once(function_groups)) for body in group}
    found: list[list[Run]] = []
    for window in repo.repeated_keys(WINDOWS):
        for places in _comparable(_places(repo, window)):
            if len({clone_of.get(body, body) for body, _ in places}) > 1 and not _continues_leftwards(places):
                found += _extractable(places)
    claimed: set[tuple[Body, int]] = set()
    groups = []
    for group in sorted(found, key=lambda runs: (-len(runs[0].steps) * len(runs), runs[0].at)):
        free = [run for run in group if not any((run.body, at) in claimed for at in range(run.start, run.stop))]
        if len(free) > 1:
            claimed.update((run.body, at) for run in free for at in range(run.start, run.stop))
            groups.append(free)
    return groups


def _places(repo: Repository, key: str) -> list[tuple[Body, int]]:
    """Where a window first occurs in each function."""
    first: dict[Body, int] = {}
    for path in repo.paths_with(WINDOWS, key):
        for _, number, start in repo.find(WINDOWS, key, [path]):
            first.setdefault(repo.of(BODIES, path)[number], start)
    return list(first.items())


def _comparable(places: list[tuple[Body, int]]) -> Iterator[list[tuple[Body, int]]]:
    """Splits the places into sets that could share code."""
    while len(places) > 1:
        first, *rest = places
        yield [first, *(place for place in rest if not _are_parallel(first[0], place[0]))]
        places = [place for place in rest if _are_parallel(first[0], place[0])]


def _continues_leftwards(places: list[tuple[Body, int]]) -> bool:
    return all(start for _, start in places) and len({body.codes[start - 1] for body, start in places}) == 1


def _extractable(places: list[tuple[Body, int]]) -> Iterator[list[Run]]:
    """The common stretch at these places, cut into runs of whole statements that could become a function."""
    model, origin = places[0]
    columns = zip(*(body.codes[start:] for body, start in places), strict=False)
    length = next((at for at, codes in enumerate(columns) if len(set(codes)) > 1), None)
    length = min(len(body.codes) - start for body, start in places) if length is None else length
    position = 0
    while position <= length - MIN_STEPS:
        whole = min(_whole_statements(body.steps, start + position, start + length) for body, start in places)
        if _is_worthwhile(model.steps[origin + position : origin + position + whole]):
            yield [Run(body, start + position, start + position + whole) for body, start in places]
            position += whole
        else:
            position += 1


def _are_parallel(one: Body, other: Body) -> bool:
    is_namesake = one.name == other.name and (one.name == "main" or differ_in_types(one, other))
    return is_namesake or are_twins(one, other) or (are_siblings(one, other) and one.uses_self)


def _whole_statements(steps: list[Step], start: int, limit: int) -> int:
    """How many steps from `start` make complete sibling statements that end by `limit`."""
    depth = steps[start].depth
    if steps[start].label in ("error handler", "case"):
        return 0
    complete = start
    for position in range(start + 1, limit + 1):
        following = steps[position].depth if position < len(steps) else -1
        if following <= depth:
            complete = position
        if following < depth:
            break
    return complete - start


def _is_worthwhile(steps: list[Step]) -> bool:
    return (
        len(steps) >= MIN_STEPS
        and sum(step.weight for step in steps) >= _MIN_WEIGHT
        and sum(step.works for step in steps) >= _MIN_WORKING_STEPS
        and len({step.form for step in steps}) >= _MIN_FORMS
    )
