"""Of the claims that come with an edit, tells those that `--fix` would really make."""

import os
import re
import stat
from collections.abc import Hashable, Sequence

from slopscan.engine.analysis import CLAIMS
from slopscan.engine.claims import Claim
from slopscan.engine.sites import site_at
from slopscan.facts.repository import Repository
from slopscan.project.reach import Reach
from slopscan.source.tree import Tree, Unreadable, blob_id

_LONE_RETURN = re.compile(rb"\r(?!\n)")


class Draft(Tree):
    """A tree with fixes that are not written yet."""

    edited: frozenset[str] = frozenset()


def editable_content(tree: Tree, path: str) -> bytes | Unreadable:
    """The bytes of the file, as long as they are those that were scanned and can be written."""
    if isinstance(tree, Draft) and path in tree.edited:
        return tree.loose[tree.ids[path]]
    file = tree.git.folder / path
    try:
        if not file.is_file() or file.resolve() != file:
            return Unreadable("it is no longer a plain file")
        content, mode = file.read_bytes(), file.stat().st_mode
    except OSError as error:
        return Unreadable(f"it is unreadable: {error.strerror}")
    if tree.ids[path] not in (blob_id(content), blob_id(content.replace(b"\r\n", b"\n"))):
        return Unreadable("it has unstaged edits, or changed since the scan")
    if not mode & stat.S_IWUSR or not os.access(file, os.W_OK) or not os.access(file.parent, os.W_OK):
        return Unreadable("it is read-only")
    if _LONE_RETURN.search(content):
        return Unreadable("it has a lone carriage return, which not every compiler takes for a line end")
    return content


def fixable_claims(repo: Repository, claims: Sequence[Claim]) -> set[Claim]:
    candidates = {one for one in claims if one.edit}
    paths = {one.at.path for one in candidates}
    editable = {path for path in paths if isinstance(editable_content(repo.tree, path), bytes)}
    # Where an old or accepted finding has a twin, there is no telling which of the two is the new one.
    reported = {(one.rule, one.at) for one in claims}
    excused = {_likeness(repo, one) for one in repo.facts(CLAIMS, editable) if (one.rule, one.at) not in reported}
    return {
        one
        for one in candidates
        if one.at.path in editable and _likeness(repo, one) not in excused and not _is_felt_elsewhere(repo, one)
    }


def _likeness(repo: Repository, one: Claim) -> Hashable:
    return one.edit and (one.rule, site_at(repo, one.at), one.shape, one.content)


def _is_felt_elsewhere(repo: Repository, one: Claim) -> bool:
    imported = one.edit.imported if one.edit else None
    if not imported:
        return False
    if imported.standard and repo.once(Reach).is_needed(one.at.path, imported.standard):
        return True
    return bool(imported.exposed) and repo.once(Reach).is_taken_from(one.at.path, imported.exposed)
