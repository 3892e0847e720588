"""Builds the view of a change that the rules comparing before and after are given."""

from functools import partial

from slopscan.engine.analysis import parse_entry
from slopscan.engine.inventory import Inventory
from slopscan.engine.sites import Site
from slopscan.facts.repository import Repository
from slopscan.rules.change import Change, FileChange, Version
from slopscan.syntax.languages import is_code
from slopscan.syntax.unit import Unit

Side = tuple[Repository, Inventory]


def build_change(before: Side, after: Side, origins: dict[Site, Site], declared: tuple[str, ...]) -> Change:
    old, new = _versions(*before), _versions(*after)
    was = {site.path: origin.path for site, origin in origins.items() if not site.line}
    files = [FileChange(old.pop(was.get(path, ""), None), version) for path, version in new.items()]
    files += [FileChange(version, None) for path, version in old.items() if path not in after[0].paths]
    addresses = {(new.path, new.line, new.name): (old.path, old.line, old.name) for new, old in origins.items()}
    return Change(before[0], after[0], files, addresses, declared)


def _versions(repo: Repository, inventory: Inventory) -> dict[str, Version]:
    present = sorted(repo.changed & repo.paths - inventory.skipped.keys())
    paths = [path for path in present if not ((file := repo.file(path)) and file.skipped)]
    repo.tree.preload(path for path in paths if path in inventory.entries)
    return {path: Version(path, repo, partial(_parse, repo, inventory)) for path in paths}


def _parse(repo: Repository, inventory: Inventory, path: str) -> Unit | None:
    """Safe outside a worker, as one has already parsed the same bytes."""
    file = repo.file(path)
    if file is None or not is_code(path):
        return None
    return parse_entry(inventory.entries[path], repo.read(path) or "", file, repo.settings.thresholds)
