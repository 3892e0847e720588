"""Separates what was written in a checkout from what a pull, merge or branch switch brought into it."""

import tempfile
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from slopscan.source.checkout import Checkout
from slopscan.source.git import Git
from slopscan.source.tree import Tree, blob_id

_WRITTEN_HERE = ("commit:", "commit (initial):", "commit (amend):")


def count_moves(git: Git) -> int:
    return int(git.answer("rev-list", "--walk-reflogs", "--count", "HEAD", "--") or 0)


def absorb_arrivals(checkout: Checkout, base: Tree, now: Tree, start: str | None, moves: int) -> None:
    """Applies to `base` every move of HEAD that was no commit, since it stood at `start` after `moves` moves."""
    for old, new in _arrivals(checkout.git, start, moves):
        absorb(base, checkout.commit(old), checkout.commit(new), now)


def absorb(base: Tree, old: Tree, new: Tree, now: Tree) -> None:
    """Applies the change from `old` to `new` to `base`, where it reached the working tree."""
    base.loose.update(new.loose)
    for path in new.changed_from(old):
        mine, before, after = (tree.ids.get(path) for tree in (base, old, new))
        if now.ids.get(path) in (mine, before):
            continue
        if after is None:
            base.ids.pop(path, None)
        elif mine in (before, None) or before is None or (merged := _merge(path, base, old, new)) is None:
            base.ids[path] = after
        else:
            base.ids[path] = blob_id(merged)
            base.loose[base.ids[path]] = merged


def _arrivals(git: Git, start: str | None, moves: int) -> Iterator[tuple[str | None, str]]:
    count = count_moves(git) - moves
    if count <= 0:
        return
    log = git.records(
        "log", "--walk-reflogs", "-z", "--no-show-signature", "--format=%H %gs", f"-{count}", "HEAD", "--"
    )
    route: list[tuple[str | None, bool]] = [(start, True)]
    # Coming back to a commit, as after a look at another branch, undoes the detour.
    routes = {start: route}
    for commit, _, action in (line.partition(" ") for line in reversed(log)):
        route = routes.setdefault(commit, [*route, (commit, action.startswith(_WRITTEN_HERE))])
    previous = start
    for is_written_here, steps in groupby(route[1:], key=lambda step: step[1]):
        last = list(steps)[-1][0]
        if last and not is_written_here:
            yield previous, last
        previous = last


def _merge(path: str, *trees: Tree) -> bytes | None:
    """A three-way merge in which the last tree wins conflicts. None for binary content."""
    with tempfile.TemporaryDirectory(prefix="slopscan-") as scratch:
        for number, tree in enumerate(trees):
            Path(scratch, str(number)).write_bytes((tree.read(path) or "").encode())
        done = Git(Path(scratch)).attempt("merge-file", "--stdout", "--theirs", "0", "1", "2")
    return None if done.returncode else done.stdout
