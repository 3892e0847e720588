"""The baseline: findings that a repository has accepted for now, so that only new ones are reported."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from slopscan.engine.assembly import blame_within, level_of, spoken_families
from slopscan.engine.claims import Claim
from slopscan.engine.judging import Verdict
from slopscan.engine.sites import site_at
from slopscan.errors import ScanError
from slopscan.findings import Level, Location
from slopscan.folders import write_atomically
from slopscan.rules.rule import Member
from slopscan.settings import read_text

NAME = ".slopscan-baseline.json"
_VERSION = 1
T = TypeVar("T")


class Debt(Struct, frozen=True, order=True):
    """One finding, or one member of a group of copies. It has no line number, so it survives moved lines."""

    path: str
    definition: str
    rule: str
    mark: str = ""
    """Tells apart several findings of a rule in one definition. Nothing else depends on it."""


class _File(Struct):
    version: int
    findings: list[Debt] = []


def read_baseline(root: Path) -> list[Debt] | None:
    text = read_text(root / NAME)
    try:
        stored = None if text is None else msgspec.json.decode(text, type=_File)
    except msgspec.DecodeError as error:
        raise ScanError(
            f"{NAME} is damaged ({error}). Restore it, or delete it and run `slopscan baseline`."
        ) from error
    if stored and stored.version > _VERSION:
        raise ScanError(f"{NAME} has format version {stored.version}. Upgrade slopscan to read it.")
    return stored.findings if stored else None


def write_baseline(root: Path, debts: Iterable[Debt]) -> None:
    """Sorted, one to a line, so that it diffs and merges well."""
    lines = ",\n".join(
        f"  {msgspec.json.format(msgspec.json.encode(debt), indent=0).decode()}" for debt in sorted(debts)
    )
    try:
        write_atomically(root / NAME, f'{{"version": {_VERSION}, "findings": [\n{lines}\n]}}\n'.encode())
    except OSError as error:
        raise ScanError(f"Cannot write {NAME}: {error.strerror}.") from error


class Ledger:
    """Sets today's findings against a baseline. Each debt excuses one."""

    def __init__(self, verdict: Verdict, baseline: Sequence[Debt]) -> None:
        self._repo = verdict.repo
        claims = [(self._debt(one.rule, one.at, one.content), one) for one in verdict.claims if self._counts(one)]
        members = [
            (self._debt(spoken.rule, member.at, sum(member.marks)), member.at)
            for family, spoken in spoken_families(verdict, blame_within(lambda _: True))
            for member in family.members
            if self._counts(spoken)
        ]
        self.debts = [debt for debt, _ in (*claims, *members)]
        """What a new baseline would hold."""
        self._unclaimed = list(baseline)
        self.standing: list[Debt] = []
        """Today's debts that the baseline already had."""
        self._excused_claims = {id(one) for one in self._settle(claims)}
        self._excused_members = set(self._settle(members))

    def is_excused(self, claim: Claim) -> bool:
        return id(claim) in self._excused_claims

    def blame(self, covers: Callable[[str], bool], members: Sequence[Member]) -> tuple[list[Member], list[Member]]:
        known = [member for member in members if member.at in self._excused_members]
        if not known:
            return blame_within(covers)(members)
        return known, [one for one in members if one.at not in self._excused_members and covers(one.at.path)]

    def _counts(self, claim: Claim) -> bool:
        return level_of(claim, self._repo.settings) is not Level.HINT

    def _debt(self, rule: str, at: Location, content: int) -> Debt:
        return Debt(at.path, site_at(self._repo, at).name, rule, f"{content & 0xFFFFFFFF:08x}")

    def _settle(self, current: list[tuple[Debt, T]]) -> list[T]:
        """Matches exactly, then after an edit, then after the file was renamed."""
        excused = []
        keys: list[Callable[[Debt], Hashable]] = [
            lambda debt: (debt.path, debt.definition, _kin(debt.rule), debt.mark),
            lambda debt: (debt.path, debt.definition, _kin(debt.rule)),
            lambda debt: (debt.definition, _kin(debt.rule), debt.mark),
        ]
        for key in keys:
            waiting = defaultdict(list)
            for debt in self._unclaimed:
                is_eligible = key is not keys[-1] or debt.path not in self._repo.paths
                waiting[key(debt) if is_eligible else None].append(debt)
            unmatched = []
            for debt, subject in current:
                if waiting[key(debt)]:
                    waiting[key(debt)].pop()
                    self.standing.append(debt)
                    excused.append(subject)
                else:
                    unmatched.append((debt, subject))
            current, self._unclaimed = unmatched, [debt for debts in waiting.values() for debt in debts]
        return excused


def _kin(rule: str) -> str:
    """Copies stay the same debt when they drift apart or together."""
    return "duplicate-function" if rule == "near-duplicate" else rule
