"""Copies in packages that are shipped apart cannot simply call each other."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from posixpath import basename

from slopscan.clones.certainty import worded
from slopscan.facts.repository import Repository
from slopscan.findings import Level
from slopscan.project.packages import packages_of
from slopscan.rules.rule import Family, Hit, M


def family_of(
    repo: Repository, members: Sequence[M], describe: Callable[[Sequence[M], Sequence[M]], Hit | None]
) -> Family[M]:
    """At most a warning if no package holds two; a hint if, outside a change, each has them in a file of one name."""
    root = repo.once(packages_of).root
    paths = [member.at.path for member in members]
    if len(set(map(root, paths))) < len(paths):
        return Family(members, describe)
    level = Level.WARNING if repo.changed or len(set(map(basename, paths))) > 1 else Level.HINT

    def lowered(kept: Sequence[M], blamed: Sequence[M]) -> Hit | None:
        hit = describe(kept, blamed)
        if hit is None or hit.level is Level.HINT:
            return hit
        return replace(hit, message=worded(hit.message, level), level=level)

    return Family(members, lowered)
