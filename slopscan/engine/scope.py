"""What a scan looks at: one tree, or the change between two."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from slopscan.errors import ScanError
from slopscan.rules.catalogue import check_names, loading_rules
from slopscan.settings import Settings, load_settings
from slopscan.source.checkout import Checkout
from slopscan.source.tree import Tree


class Scope(Struct, frozen=True):
    checkout: Checkout
    description: str
    settings: Settings
    after: Tree
    before: Tree | None = None
    paths: tuple[str, ...] = ()
    """Files and folders to report on; everything when empty."""
    declared: tuple[str, ...] = ()

    def covers(self, path: str) -> bool:
        return not self.paths or any(f"{path}/".startswith(f"{one}/") for one in self.paths)


def resolve_scope(
    paths: Sequence[str | os.PathLike[str]] = (),
    *,
    root: str | os.PathLike[str] | None = None,
    everything: bool = False,
    staged: bool = False,
    base: str | None = None,
) -> Scope:
    if everything + staged + (base is not None) > 1 or (paths and (staged or base is not None)):
        raise ScanError("Choose one scope: paths, --all, --staged or --base.")
    targets = [_existing(Path(path), root) for path in paths]
    checkout = Checkout(Path(root)) if root is not None else _checkout_for(targets)
    if everything or targets:
        with loading_rules():
            tree = checkout.working_tree()
        names = [_relative(target, checkout.root) for target in targets]
        within = () if "." in names else tuple(names)
        return Scope(checkout, ", ".join(within) or "all files", load_settings(tree.read), tree, paths=within)
    if not checkout.is_repository:
        raise ScanError(f"{checkout.root} is not a git repository, so it has no change to judge. Use --all.")
    with loading_rules():
        before = checkout.commit(checkout.git.commit("HEAD") if base is None else checkout.git.merge_base(base))
        after = checkout.index() if staged else checkout.working_tree()
    description = "the staged change" if staged else f"the change since {base or 'HEAD'}"
    check_names(load_settings(after.read))
    declared = () if staged or base is not None else _declared_files(checkout.root)
    return Scope(checkout, description, judging_settings(before, after), after, before, declared=declared)


def _declared_files(root: Path) -> tuple[str, ...]:
    """Those that an agent listed in `.scope.json`, without the ones that a hook added because they were edited."""
    try:
        contract = json.loads((root / ".scope.json").read_bytes())
    except (OSError, ValueError, RecursionError):
        return ()
    if not isinstance(contract, dict) or not isinstance(files := contract.get("files"), list):
        return ()
    undeclared = contract.get("undeclared")
    added = undeclared if isinstance(undeclared, list) else []
    names = (name for name in files if isinstance(name, str) and name.strip() and name not in added)
    return tuple(name.removeprefix(f"{root}{os.sep}") for name in names)


def judging_settings(before: Tree, after: Tree) -> Settings:
    """Those of the base, so that a change cannot switch off its own judge, unless it has none that work."""
    try:
        return check_names(load_settings((before if before.ids else after).read))
    except ScanError:
        return load_settings(after.read)


def _existing(path: Path, root: str | os.PathLike[str] | None) -> Path:
    """A relative path is taken from the root when one is given and holds it, else from the current folder."""
    for candidate in (Path(root or ".", path), path):
        if candidate.exists():
            return candidate.resolve()
    raise ScanError(f"There is no file or folder {path}.")


def _checkout_for(targets: list[Path]) -> Checkout:
    here = Path.cwd().resolve()
    if not targets:
        return Checkout.around(here, here)
    common = Path(os.path.commonpath([target if target.is_dir() else target.parent for target in targets]))
    return Checkout.around(common, here if common.is_relative_to(here) else common)


def _relative(target: Path, root: Path) -> str:
    if not target.is_relative_to(root):
        raise ScanError(f"{target} lies outside the root, {root}.")
    return target.relative_to(root).as_posix()
