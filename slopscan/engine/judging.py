"""The second phase, for one tree: run the rules that span files, and apply suppression comments."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from slopscan.engine.analysis import CLAIMS
from slopscan.engine.claims import Claim, claim
from slopscan.facts.repository import Repository
from slopscan.facts.store import DAMAGE
from slopscan.findings import Location, Skipped
from slopscan.rules.catalogue import all_rules
from slopscan.rules.change import Change
from slopscan.rules.contracts.suppressions import (
    SUPPRESSIONS,
    Suppression,
    stale_suppression,
    used_suppressions,
)
from slopscan.rules.rule import Family, Hit, Rule

_MAX_COVERED_LINES = 4
"""A comment anywhere in a finding this short, such as a handler, counts as being on it."""


class Verdict(Struct):
    repo: Repository
    claims: list[Claim] = []
    families: list[tuple[Rule[Any], Family[Any]]] = []
    failures: list[Skipped] = []

    def run(self, rule: Rule[Any], subject: Repository | Change) -> None:
        try:
            results = list(rule.check(subject))
        except DAMAGE:
            raise
        except Exception as error:
            self.failures.append(Skipped(".", f"rule `{rule.name}` failed: {error!r}", failed=True))
            return
        self.admit(claim(rule, hit) for hit in results if isinstance(hit, Hit))
        for family in results:
            if isinstance(family, Family):
                members = [member for member in family.members if not self._suppresses(rule.name, member.at)]
                if len(members) > 1:
                    self.families.append((rule, replace(family, members=members)))

    def admit(self, claims: Iterable[Claim]) -> None:
        self.claims += [one for one in claims if not self._suppresses(one.rule, one.at)]

    def _suppresses(self, rule: str, at: Location) -> bool:
        used = self.repo.once(used_suppressions)
        comments = self.repo.of(SUPPRESSIONS, at.path)
        match = next((one for one in comments if one.rule == rule and one not in used and _covers(one, at)), None)
        if match and match.has_reason:
            used.add(match)
        return bool(match and match.has_reason)


def judge(repo: Repository, names: set[str]) -> Verdict:
    verdict = Verdict(repo)
    verdict.admit(one for one in repo.facts(CLAIMS) if one.rule in names)
    rules = {name: rule for name, rule in all_rules().items() if name in names and rule.subject is not Change}
    for rule in rules.values():
        if rule.subject is Repository and rule is not stale_suppression:
            verdict.run(rule, repo)
    if stale_suppression.name in names:
        unjudged = (one for one in repo.facts(SUPPRESSIONS) if one.rule not in rules or not one.has_reason)
        repo.once(used_suppressions).update(unjudged)
        verdict.run(stale_suppression, repo)
    return verdict


def _covers(suppression: Suppression, at: Location) -> bool:
    is_short = at.end_line - at.line < _MAX_COVERED_LINES
    return at.line in suppression.lines or (is_short and at.line <= suppression.at.line <= at.end_line)
