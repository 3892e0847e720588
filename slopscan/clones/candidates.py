"""Narrows the search for similar functions: MinHash over a whole repository, an exact index for a few."""

import math
from collections import Counter
from typing import cast

from slopscan.clones.alignment import MIN_JACCARD, might_resemble
from slopscan.clones.bodies import BODIES, Body
from slopscan.facts.repository import Repository

_MINHASH_FROM = 2000
"""Fewer functions than this are searched exactly in far less time than it takes to import datasketch."""
_BANDS, _ROWS = 64, 2
"""A pair at `MIN_JACCARD` is missed once in 70,000 times, and a typical one at 0.7 never in practice."""
_NOTE = "solitary"


def similar_to(repo: Repository, body: Body) -> list[Body]:
    """Every function that shares enough shingles with `body` to pass the verifier."""
    needed = math.ceil(MIN_JACCARD * len(body.shingles))
    keys = [str(shingle) for shingle in sorted(body.shingles)]
    shared = Counter(path for key in keys for path in repo.paths_with(BODIES, key))
    paths = sorted(path for path, count in shared.items() if count >= needed)
    holders = Counter(other for key in keys for other in repo.find(BODIES, key, paths))
    return [other for other, count in holders.items() if count >= needed and other is not body]


def suspects(repo: Repository) -> list[Body]:
    """Functions from which every near copy that involves the files in focus can be reached."""
    focus = [body for body in repo.facts(BODIES) if body.may_resemble]
    if len(focus) < _MINHASH_FROM:
        return focus
    everything = [body for body in repo.facts(BODIES, repo.analysed) if body.may_resemble]
    distinct = _well_connected({body.sequence: body for body in everything})
    repeats = Counter(body.sequence for body in everything)
    # No two of these resemble each other. One that has gained a partner is reached from that partner.
    solitary = repo.store.recall(_NOTE) & distinct.keys()
    if len(distinct) - len(solitary) > max(_MINHASH_FROM, len(distinct) // 4):
        solitary = distinct.keys() - _paired(distinct)
        repo.store.remember(_NOTE, solitary)
    sought = distinct.keys() - solitary
    return [body for body in everything if body.sequence in sought or repeats[body.sequence] > 1]


def _well_connected(bodies: dict[int, Body]) -> dict[int, Body]:
    """Without those that have too many shingles of their own to resemble anything, which is most."""
    holders = Counter(shingle for body in bodies.values() for shingle in body.shingles)
    return {
        sequence: body
        for sequence, body in bodies.items()
        if sum(holders[shingle] > 1 for shingle in body.shingles) >= MIN_JACCARD * len(body.shingles)
    }


def _paired(bodies: dict[int, Body]) -> set[int]:
    from datasketch import MinHash, MinHashLSH

    index = MinHashLSH(num_perm=_BANDS * _ROWS, params=(_BANDS, _ROWS))
    shingles = (list(body.shingles) for body in bodies.values())
    signatures = MinHash.generator(shingles, num_perm=_BANDS * _ROWS, hashfunc=int)
    paired: set[int] = set()
    for (sequence, body), signature in zip(bodies.items(), signatures, strict=True):
        for other in cast(list[int], index.query(signature)):
            if not (sequence in paired and other in paired) and might_resemble(body, bodies[other]):
                paired.update((sequence, other))
        index.insert(sequence, signature, check_duplication=False)
    return paired
