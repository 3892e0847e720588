"""Files with the same bytes. One of them stands for all, so that a copied file is not a finding for each function."""

from collections import defaultdict
from posixpath import basename, dirname

from msgspec import Struct

from slopscan.clones.bodies import BODIES, Body
from slopscan.clones.bundles import is_bundle
from slopscan.clones.records import RECORDS, Record
from slopscan.facts.repository import Repository
from slopscan.findings import Location


class File(Struct, frozen=True):
    at: Location
    marks: frozenset[int]


def same_files(repo: Repository, path: str) -> list[str]:
    """This file and its copies, the original first. Files of one definition count only under one name."""
    same = repo.once(_by_content).get(repo.tree.ids[path], [])
    if path not in same:
        return [path]
    if len(_definitions(repo, path)) == 1:
        return [other for other in same if basename(other) == basename(path)]
    return same


def is_mirror(repo: Repository, at: Location) -> bool:
    """Whether another file stands for this place: its original, or a source that it is built from."""
    return same_files(repo, at.path)[0] != at.path or is_bundle(repo, at.path)


def file_at(repo: Repository, path: str) -> File:
    return File(Location(path, 1, 1), frozenset(mark for one in _definitions(repo, path) for mark in one.marks))


def are_in_mirrored_folders(repo: Repository, one: str, other: str) -> bool:
    """Whether the two files are part of a wider mirror. In a change, it must have been there before."""
    if repo.other is None and one.split("/")[-2:] == other.split("/")[-2:]:
        return True
    tree = repo.other or repo
    return basename(one) == basename(other) and any(
        _beside(other, path) in same_files(tree, path)
        for path in tree.once(_repeated_by_folder).get(dirname(one), ())
        if path != one
    )


def _definitions(repo: Repository, path: str) -> list[Body | Record]:
    bodies, records = repo.of(BODIES, path), repo.of(RECORDS, path)
    return [*bodies, *records]


def _beside(neighbour: str, path: str) -> str:
    return neighbour.removesuffix(basename(neighbour)) + basename(path)


def _by_content(repo: Repository) -> dict[str, list[str]]:
    holders = defaultdict(list)
    for path in repo.analysed:
        holders[repo.tree.ids[path]].append(path)
    repeated = {
        blob: [path for path in paths if _definitions(repo, path)] for blob, paths in holders.items() if len(paths) > 1
    }
    return {
        blob: sorted(paths, key=lambda path: (path in repo.changed, len(path), path))
        for blob, paths in repeated.items()
        if len(paths) > 1
    }


def _repeated_by_folder(repo: Repository) -> dict[str, list[str]]:
    found = defaultdict(list)
    for paths in repo.once(_by_content).values():
        for path in paths:
            found[dirname(path)].append(path)
    return found
