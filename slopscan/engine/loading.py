"""Brings the facts of every file into the store, analysing only those that the cache lacks."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import slopscan
from slopscan.engine.analysis import analyse
from slopscan.engine.inventory import Entry, Inventory
from slopscan.facts.collector import FileFacts
from slopscan.facts.store import Packed, Store
from slopscan.source.tree import TOO_LARGE, Unreadable
from slopscan.syntax.languages import LANGUAGES

Progress = Callable[[int, int], None]
"""Told how many files are done, and how many need analysing in all."""

_FILES_PER_COMMIT = 200


def load_facts(
    inventories: list[Inventory],
    store: Store,
    thresholds: Mapping[str, int],
    jobs: int,
    progress: Progress | None,
) -> list[dict[str, int]]:
    """For each inventory, the number under which the store holds each path's facts."""
    keyed = [{entry.key: entry for entry in inventory.entries.values()} for inventory in inventories]
    wanted = {key for entries in keyed for key in entries}
    numbers = store.numbers(wanted)
    if missing := wanted - numbers.keys():
        failed: dict[Entry, FileFacts] = {}
        tasks = _tasks(inventories, set(missing), thresholds, failed)
        results = _analysed(tasks, jobs, failed, lambda done: progress(done, len(missing)) if progress else None)
        while batch := list(islice(results, _FILES_PER_COMMIT)):
            store.add(batch)
        numbers = store.numbers(wanted) | {entry.key: store.hold(facts) for entry, facts in failed.items()}
    return [{entry.path: numbers[key] for key, entry in entries.items()} for entries in keyed]


@cache
def code_version() -> str:
    """Changes whenever slopscan, a grammar or Python does, and with it what a file's facts would be."""
    grammars = {language.grammar.partition(":")[0] for language in LANGUAGES if language.grammar}
    specs = map(find_spec, sorted({"tree_sitter", *grammars}))
    files = [spec.origin for spec in specs if spec and spec.origin]
    for folder, _, names in sorted(os.walk(Path(slopscan.__file__).parent)):
        files += [f"{folder}/{name}" for name in sorted(names) if name.endswith(".py")]
    return repr([sys.version, *((details.st_size, details.st_mtime_ns) for details in map(os.stat, files))])


_Task = tuple[Entry, bytes, Mapping[str, int]]


def _tasks(
    inventories: list[Inventory],
    missing: set[str],
    thresholds: Mapping[str, int],
    failed: dict[Entry, FileFacts],
) -> Iterator[_Task]:
    for inventory in inventories:
        entries = {path: entry for path, entry in inventory.entries.items() if entry.key in missing}
        missing -= {entry.key for entry in entries.values()}
        for path, content in inventory.tree.contents(entries):
            entry = entries[path]
            if not isinstance(content, Unreadable):
                yield entry, content, thresholds
            elif entry.skipped or content.reason == TOO_LARGE:
                failed[entry] = FileFacts(entry.role, skipped=entry.skipped or TOO_LARGE)
            else:
                failed[entry] = _failure(entry, content.reason)


def _analysed(
    tasks: Iterator[_Task], jobs: int, failed: dict[Entry, FileFacts], report: Callable[[int], None]
) -> Iterator[tuple[str, Packed]]:
    from slopscan.engine.workers import run_tasks

    for done, ((entry, *_), result) in enumerate(run_tasks(analyse, tasks, jobs), 1):
        report(done)
        if isinstance(result, Packed):
            yield entry.key, result
        else:
            failed[entry] = _failure(entry, result)


def _failure(entry: Entry, cause: str) -> FileFacts:
    return FileFacts(entry.role, skipped=cause, failures=[cause])
