"""Copies that cannot call each other are one hint for each pair of files."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from slopscan.clones.bodies import Body
from slopscan.clones.differences import difference
from slopscan.clones.groups import function_groups, is_exact
from slopscan.clones.reach import Reach
from slopscan.facts.repository import Repository
from slopscan.findings import Level
from slopscan.rules.rule import Family, Hit
from slopscan.wording import counted

_Pair = tuple[Body, Body]


def families(
    repo: Repository, describe: Callable[[Sequence[Body], Sequence[Body]], Hit | None], exact: bool
) -> Iterator[Family[Body]]:
    """Each set of copies that could share code, then the pairs of files that cannot: with an exact copy, or without."""
    by_files: dict[frozenset[str], list[_Pair]] = defaultdict(list)
    for group in repo.once(function_groups):
        circles = repo.once(Reach).circles(group)
        yield from (Family(circle, describe) for circle in circles if len(circle) > 1)
        for copy, *_ in circles[1:]:
            by_files[frozenset((group[0].at.path, copy.at.path))].append((group[0], copy))
    for pairs in by_files.values():
        if any(is_exact(*pair) for pair in pairs) == exact:
            yield Family([body for pair in pairs for body in pair], partial(_describe, pairs))


def _describe(pairs: Sequence[_Pair], _kept: Sequence[Body], copies: Sequence[Body]) -> Hit:
    copy = copies[0]
    original = next(one if other is copy else other for one, other in pairs if copy in (one, other))
    more = f" The two files share {counted(len(pairs) - 1, 'more function')}." if len(pairs) > 1 else ""
    message = f"{copy.title} repeats {original.title} ({original.at}); {difference(original, copy)}.{more}"
    return Hit(
        copy.at,
        f"{message[0].upper()}{message[1:]} Are the files kept apart on purpose?",
        "If so, make each fix in both or build both from one source. If not, move what they share into one module.",
        Level.HINT,
        [original.at, *(body.at for body in copies[1:] if body is not original)],
    )
