"""Tells what a change introduced from what it only moved, renamed, reformatted or stood beside."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from slopscan.engine.claims import Claim
from slopscan.engine.judging import Verdict
from slopscan.engine.sites import Site, site_at
from slopscan.findings import Location
from slopscan.rules.rule import Member


class Novelty:
    def __init__(self, before: Verdict, after: Verdict, origins: dict[Site, Site]) -> None:
        self._before, self._after, self._origins = before, after, origins
        self._old_members = self._match_members()

    def new_claims(self) -> list[Claim]:
        """Each old finding excuses one new one: the likeliest first, and never one that is more severe."""
        old: list[tuple[Site | None, Claim]] = [
            (site_at(self._before.repo, one.at), one) for one in self._before.claims
        ]
        new = [(self._origin(one.at), one) for one in self._after.claims]
        for key in _SAMENESS:
            waiting = defaultdict(list)
            for site, one in old:
                waiting[key(site, one)].append((site, one))
            unmatched = []
            for site, one in new:
                rivals = waiting[key(site, one)]
                if excuse := next((rival for rival in rivals if rival[1].level.reaches(one.level)), None):
                    rivals.remove(excuse)
                else:
                    unmatched.append((site, one))
            old, new = [rival for rivals in waiting.values() for rival in rivals], unmatched
        return [one for _, one in new]

    def blame(self, members: Sequence[Member]) -> tuple[list[Member], list[Member]]:
        """Splits a family into those that were there before, or else the most original, and the new copies."""
        copies = [member for member in members if self._is_new_copy(member)]
        if len(copies) == len(members):
            copies.remove(min(copies, key=self._new_share))
        blamed = {member.at for member in copies}
        return [member for member in members if member.at not in blamed], copies

    def _is_new_copy(self, member: Member) -> bool:
        if member.at.path not in self._after.repo.changed or member.at in self._old_members:
            return False
        site, origin = site_at(self._after.repo, member.at), self._origin(member.at)
        if origin is None or not site.line:
            return True
        is_whole = member.at.line == site.line
        return origin.digest != site.digest and (is_whole or not member.marks <= origin.marks)

    def _new_share(self, member: Member) -> float:
        origin = self._origin(member.at)
        return len(member.marks - origin.marks) / (len(member.marks) + 1) if origin else 1

    def _origin(self, at: Location) -> Site | None:
        site = site_at(self._after.repo, at)
        return self._origins.get(site) if at.path in self._after.repo.changed else site

    def _match_members(self) -> set[Location]:
        """The members in changed files that were already in a family, in that definition or another."""
        old = defaultdict(list)
        for member in _changed_members(self._before):
            old[site_at(self._before.repo, member.at)].append(member.marks)
        matched, unmatched = set(), []
        for member in _changed_members(self._after):
            origin = self._origin(member.at)
            rivals = old[origin] if origin else []
            same = next((marks for marks in rivals if _mostly_shared(marks, member.marks)), None)
            if same is None:
                unmatched.append(member)
            else:
                rivals.remove(same)
                matched.add(member.at)
        moved = [marks for rivals in old.values() for marks in rivals]
        for member in unmatched:
            if member.marks in moved:
                moved.remove(member.marks)
                matched.add(member.at)
        return matched


_SAMENESS: tuple[Callable[[Site | None, Claim], Hashable], ...] = (
    lambda site, one: (one.rule, site, one.shape, one.content),
    lambda _, one: (one.rule, one.shape, one.content),
    lambda site, one: (one.rule, site, one.shape),
)
"""In order: untouched, moved to another definition, edited in place."""


def _changed_members(verdict: Verdict) -> list[Member]:
    members = {member.at: member for _, family in verdict.families for member in family.members}
    return [members[at] for at in sorted(members) if at.path in verdict.repo.changed]


def _mostly_shared(one: frozenset[int], other: frozenset[int]) -> bool:
    return 2 * len(one & other) >= min(len(one), len(other))
