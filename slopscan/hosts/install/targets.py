"""Chooses the hosts, and the files of theirs, that a command works on."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from slopscan.errors import ScanError, suggestion
from slopscan.hosts import HOST_NAMES, host_named
from slopscan.hosts.install.hook_file import HookFile
from slopscan.hosts.install.plugin import Plugin
from slopscan.hosts.install.target import Target
from slopscan.session.workspace import Workspace
from slopscan.settings import settings_on_disk


def target_for(name: str, project: Path | None) -> Target:
    if name not in HOST_NAMES:
        hint = suggestion(name, HOST_NAMES) or f" The hosts are {', '.join(HOST_NAMES)}."
        raise ScanError(f"There is no host `{name}`.{hint}")
    host = host_named(name)
    return HookFile(host, project) if host.setup.entry else Plugin(host, project)


def targets_for(names: Sequence[str], project: Path | None) -> list[Target]:
    return [target_for(name, project) for name in dict.fromkeys(names)]


def repository_root(option: str) -> Path:
    workspace = Workspace(Path.cwd())
    if not workspace.is_repository:
        raise ScanError(f"{option} needs a git repository, and {Path.cwd()} is in none.")
    return workspace.root


def default_hosts(project: Path | None) -> Sequence[str]:
    """Those that the settings name, else those with a trace on this machine or in the project."""
    named = settings_on_disk(Workspace(Path.cwd()).root).hosts
    return named or [name for name in HOST_NAMES if _is_present(name, project)]


def out_of_step(name: str, project: Path | None) -> str:
    """A sentence for the start of a session, or nothing."""
    target = target_for(name, project)
    try:
        is_stale = target.is_installed and bool(target.faults())
    except (ScanError, OSError):
        is_stale = True
    mend = target.command_line("install")
    return f"The hooks in {target.path} are out of step with this slopscan; run {mend}." if is_stale else ""


def _is_present(name: str, project: Path | None) -> bool:
    target = target_for(name, project)
    return bool(shutil.which(target.setup.program)) or target.setup.home().is_dir() or target.path.exists()
