"""Runs a scan from start to end."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from slopscan.engine.assembly import blame_within, family_claims, one_per_file, to_findings
from slopscan.engine.baseline import Debt, Ledger, read_baseline, write_baseline
from slopscan.engine.changes import Side, build_change
from slopscan.engine.claims import Claim
from slopscan.engine.copied_in import copied_in, set_aside
from slopscan.engine.inventory import Inventory, take_inventories
from slopscan.engine.judging import Verdict, judge
from slopscan.engine.loading import Progress, code_version, load_facts
from slopscan.engine.novelty import Novelty
from slopscan.engine.scope import Scope
from slopscan.engine.sites import match_sites
from slopscan.errors import ScanError
from slopscan.facts.repository import Repository
from slopscan.facts.store import Store, with_store
from slopscan.findings import Result, Skipped, Summary
from slopscan.project.manifests.index import Manifests
from slopscan.rules.catalogue import all_rules, chosen, thresholds
from slopscan.rules.change import Change
from slopscan.syntax.languages import is_code

T = TypeVar("T")


class Options(Struct, frozen=True):
    select: Sequence[str | int] = ()
    ignore: Sequence[str | int] = ()
    jobs: int | None = None
    cache: bool = True
    progress: Progress | None = None
    baseline: bool = True


def run_scan(scope: Scope, options: Options) -> Result:
    return gathered(scope, scan_places(scope, options))


def gathered(scope: Scope, result: Result) -> Result:
    """A change is told of each place that it introduced."""
    return result if scope.before else replace(result, findings=one_per_file(result.findings))


def scan_places(scope: Scope, options: Options) -> Result:
    """Each place is a finding of its own."""
    names = chosen(scope.settings, options.select, options.ignore)
    if scope.before is None and all(all_rules()[name].subject is Change for name in names):
        raise ScanError("The selected rules compare before and after, so they need a change to judge.")
    baseline = read_baseline(scope.checkout.root) if options.baseline and scope.before is None else None
    return with_facts(scope, options, lambda sides: _scan(scope, sides, names, baseline))


def record_baseline(scope: Scope, options: Options, prune: bool) -> tuple[int, int, int]:
    """Returns how many places were added, how many dropped, and how many it now holds."""
    names, old = chosen(scope.settings, (), ()), read_baseline(scope.checkout.root)
    if prune and old is None:
        raise ScanError("There is no baseline to prune. `slopscan baseline` records one.")

    def settle(sides: list[Side]) -> Ledger:
        verdict = judge(sides[0][0], names)
        if failed := next((one for one in (*verdict.failures, *skipped_files(scope, sides[0])) if one.failed), None):
            raise ScanError(f"The baseline is left as it was, as the scan failed on {failed.path}: {failed.reason}.")
        return Ledger(verdict, old or [])

    ledger = with_facts(scope, options, settle)
    kept = ledger.standing if prune else ledger.debts
    write_baseline(scope.checkout.root, kept)
    return len(kept) - len(ledger.standing), len(old or []) - len(ledger.standing), len(kept)


def with_facts(scope: Scope, options: Options, work: Callable[[list[Side]], T]) -> T:
    """Gives `work` the tree after, and the tree before if there is one, with their facts loaded."""
    if options.jobs is not None and options.jobs < 1:
        raise ScanError("--jobs must be at least 1.")
    settings = replace(scope.settings, thresholds=thresholds(scope.settings))
    inventories = take_inventories(scope)
    jobs = options.jobs or _processors()
    changed = frozenset(scope.after.changed_from(scope.before) if scope.before else ())

    def load(store: Store, listed: list[Inventory]) -> list[Side]:
        numbers = load_facts(listed, store, settings.thresholds, jobs, options.progress)
        return [(Repository(one.tree, store, own, settings), one) for one, own in zip(listed, numbers, strict=True)]

    def run(store: Store) -> T:
        sides = load(store, inventories)
        if copies := copied_in(sides):
            sides = load(store, [set_aside(one, copies) for one in inventories])
        for (repo, _), (other, _) in zip(sides, reversed(sides), strict=True):
            repo.focus = [path for path in repo.analysed if _is_in_scope(scope, changed, path)]
            repo.changed, repo.other = changed, other if scope.before else None
        return work(sides)

    identity = f"{scope.checkout.root} {settings.thresholds} {code_version()}"
    return with_store(identity if options.cache else None, run)


def _scan(scope: Scope, sides: list[Side], names: set[str], baseline: list[Debt] | None) -> Result:
    repo = sides[0][0]
    verdict = judge(repo, names)
    ledger = Ledger(verdict, baseline) if baseline else None
    if scope.before is None:
        fresh = (one for one in verdict.claims if not (ledger and ledger.is_excused(one)))
        claims = [one for one in fresh if scope.covers(one.at.path)]
        claims += family_claims(verdict, partial(ledger.blame, scope.covers) if ledger else blame_within(scope.covers))
    else:
        claims = _introduced(scope, sides, verdict, names)
    judged = [file for path in repo.focus if is_code(path) and (file := repo.file(path)) and not file.skipped]
    changed = len(repo.changed) if scope.before else None
    accepted = len(ledger.standing) if ledger else 0
    return Result(
        summary=Summary(len(judged), sum(file.lines for file in judged), scope.description, changed, accepted),
        findings=to_findings(repo, claims),
        skipped=tuple(sorted({*skipped_files(scope, sides[0]), *verdict.failures})),
    )


def _introduced(scope: Scope, sides: list[Side], verdict: Verdict, names: set[str]) -> list[Claim]:
    after, before = sides
    earlier = judge(before[0], names)
    origins = match_sites(before[0], after[0])
    novelty = Novelty(earlier, verdict, origins)
    compared = Verdict(after[0])
    change = build_change(before, after, origins, scope.declared)
    for name, rule in all_rules().items():
        if name in names and rule.subject is Change:
            compared.run(rule, change)
    verdict.failures += earlier.failures + compared.failures
    return [*novelty.new_claims(), *family_claims(verdict, novelty.blame), *compared.claims]


def skipped_files(scope: Scope, side: Side) -> Iterator[Skipped]:
    repo, inventory = side
    for path, reason in inventory.skipped.items():
        if is_code(path) and _is_in_scope(scope, repo.changed, path):
            yield Skipped(path, reason)
    for path in filter(is_code, repo.focus):
        if file := repo.file(path):
            yield from (Skipped(path, cause, failed=True) for cause in file.failures)
            if file.skipped and not file.failures:
                yield Skipped(path, file.skipped)
    for manifest in repo.once(Manifests).unreadable():
        if manifest.path not in inventory.skipped:
            yield Skipped(manifest.path, f"a manifest that is {manifest.fault}, so its dependencies are not checked")
    known = scope.before.absent if scope.before else {}
    yield from (
        Skipped(path, why) for path, why in repo.tree.absent.items() if path not in known and scope.covers(path)
    )
    if scope.before is None:
        yield from _unlisted(scope)


def _unlisted(scope: Scope) -> Iterator[Skipped]:
    """What git ignores, and files that were asked for by name but are in no language that slopscan reads."""
    for path in scope.checkout.ignored():
        holds_target = any(f"{target}/".startswith(path) for target in scope.paths)
        is_relevant = is_code(path) or (path.endswith("/") and not path.endswith("__pycache__/"))
        if holds_target or (is_relevant and scope.covers(path)):
            yield Skipped(path.encode(errors="replace").decode(), "ignored by git")
    for path in scope.paths:
        if path in scope.after.ids and not is_code(path):
            yield Skipped(path, "not in a language that slopscan reads")


def _is_in_scope(scope: Scope, changed: frozenset[str], path: str) -> bool:
    return path in changed if scope.before else scope.covers(path)


def _processors() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
