"""Finds third-party code under an ordinary path, by a licence header that is not the project's."""

import re
from collections.abc import Iterator, Mapping, Sequence
from posixpath import dirname

from slopscan.engine.inventory import Inventory
from slopscan.facts.collector import Collector
from slopscan.facts.repository import Repository
from slopscan.patterns import regex
from slopscan.project.imports.facts import IMPORTS
from slopscan.project.layout import folders_above
from slopscan.project.resolution.faults import resolver_for
from slopscan.source.roles import Role
from slopscan.syntax.languages import is_code
from slopscan.syntax.unit import Unit

_HEADER_LINES = 30
_FILES_PER_HEADER = 5
"""Where licence headers are more common than this, they are the project's custom, whoever they name."""
_LIBRARY_LINES = 500
"""A shorter file under another's licence is mostly a contribution, or a piece that the project has made its own."""
_ANY = "any"
_GRANT = regex(
    r"(?i)(licensed|released|distributed|available) under|permission is hereby granted|redistribution and use"
    r"|is free software|subject to the terms|SPDX-License|@license|/licen[sc]e\b|(?-i:\b(MIT|BSD|ISC|L?GPL)\b)"
)
_OWN_LICENCE = regex(r"LICEN[SC]E\S* file|\b(file|[Ss]ee|the) LICEN[SC]E\b|(?i:same (terms|licen[sc]e) as)")
_FILLER = r"(?i:\(c\)|present|by\b|the\b)|[^\w\n]"
_HOLDER = regex(
    rf"(?:(?i:copyright\b|\(c\))|©)(?:{_FILLER})*+\d{{4}}(?:{_FILLER}|\d)*+"
    r"(\w[\w-]+(?: (?!Inc|Ltd|LLC|Corp|Authors|Contributors|Team)[A-Z]\w+)?)"
)
_BANNER = regex(r"\A\W*(?:@license )?([A-Za-z][\w-]+)[\w. -]{0,30}? v?\d+\.\d+\.\d+")
_NAMES_OWNERS = regex(
    r"(?i)(licen[sc]e|copying|authors|contributors)([.-].*)?|package\.json|pyproject\.toml|setup\.(py|cfg)"
    r"|Cargo\.toml|go\.mod|pom\.xml|composer\.json|PKG-INFO|.*\.(gemspec|podspec|csproj)"
)


def _notices(unit: Unit) -> Iterator[str]:
    """The library and the holder that a licence header names; one empty name if the file is no library for all that."""
    comments = unit.comments_between(1, _HEADER_LINES)
    header = "\n".join(comment.text for comment in comments)
    if _OWN_LICENCE.search(header):
        yield ""
    elif _GRANT.search(header):
        is_build = comments[0].node.text.startswith("/*!") or b"define.amd" in unit.source.data
        banner = _BANNER.match(header) if is_build else None
        names = [found[1] for found in (banner, _HOLDER.search(header)) if found]
        is_whole_library = banner or len(unit.source.lines) >= _LIBRARY_LINES
        yield from names if names and is_whole_library and _can_stand_alone(unit) else [""]


def _can_stand_alone(unit: Unit) -> bool:
    """In other languages a file shares in the project's package without importing it."""
    if unit.language.group in ("c", "cpp"):
        return b'#include "' not in unit.source.data
    return unit.language.group in ("javascript", "python")


NOTICES = Collector("notices", str, _notices, lambda _: [_ANY])


def copied_in(sides: Sequence[tuple[Repository, Inventory]]) -> dict[str, str]:
    """The reason for each such file. In a change it must be one on both sides, so adding a header hides nothing."""
    found = [_strangers(repo, inventory) for repo, inventory in sides]
    return {
        path: f"vendored: its header names {names[0]}, which the project's licence and manifest do not"
        for path, names in found[0].items()
        if path in found[-1]
    }


def set_aside(inventory: Inventory, reasons: Mapping[str, str]) -> Inventory:
    """The files keep an entry, so that the names they use still count as used."""
    copies = {
        path: inventory.entries[path]._replace(role=Role.VENDORED, skipped=reason) for path, reason in reasons.items()
    }
    return Inventory(inventory.tree, inventory.entries | copies, inventory.skipped | dict(reasons))


def _strangers(repo: Repository, inventory: Inventory) -> dict[str, list[str]]:
    headed = repo.paths_with(NOTICES, _ANY)
    if not headed or _versions(repo, headed) * _FILES_PER_HEADER > _versions(repo, _code(inventory)):
        return {}
    named = {path: names for path in headed if all(names := repo.of(NOTICES, path))}
    found = {
        path: names
        for path, names in named.items()
        if not inventory.entries[path].is_vouched_for and not _is_credited(repo, path, names)
    }
    return {path: names for path, names in found.items() if all(one in found for one in _imported(repo, path))}


def _code(inventory: Inventory) -> list[str]:
    return [path for path, entry in inventory.entries.items() if not entry.skipped and is_code(path)]


def _versions(repo: Repository, paths: list[str]) -> int:
    return len({repo.tree.ids[path] for path in paths})


def _owner_files(repo: Repository) -> list[str]:
    return [path for path in repo.paths if _NAMES_OWNERS.fullmatch(path.rpartition("/")[2])]


def _is_credited(repo: Repository, path: str, names: list[str]) -> bool:
    folders = set(folders_above(path))
    above = (one for one in repo.once(_owner_files) if dirname(one) in folders)
    pattern = "|".join(rf"\b{re.escape(name)}\b" for name in names)
    return any(re.search(pattern, repo.read(one) or "", re.IGNORECASE) for one in above)


def _imported(repo: Repository, path: str) -> Iterator[str]:
    """A library knows nothing of the project that it was copied into."""
    for one in repo.of(IMPORTS, path):
        yield from resolver_for(repo, one.language).target(one).files
