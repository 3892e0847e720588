"""What is wrong with the installed hooks, and how to mend it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.hosts.install.skills import outdated_skills
from slopscan.hosts.install.target import Target
from slopscan.session.log import log_file, recent_failures
from slopscan.session.start import version_mismatch
from slopscan.session.switches import is_on
from slopscan.settings import load_user_settings, settings_on_disk
from slopscan.wording import counted, listed, shortened

_SWITCHES = ("HOOKS", "PERM_GATE", "INTENT_PRECOMPILE", "SCOPE_REFRESH", "FINAL_REVIEW")
_LOG_DAYS, _LOG_LINES = 7, 5


def host_problems(places: list[Target]) -> Iterator[str]:
    """`places` are where one host's hooks may lie; the first is where missing ones belong."""
    installed = [target for target in places if target.is_installed]
    if not installed:
        yield f"missing: no hooks in {places[0].path}. Run {places[0].command_line('install')}."
    if len(installed) > 1:
        yield (
            "doubled: installed for the user and in the project, so each hook starts twice. "
            f"Run {installed[0].command_line('uninstall')}, unless other projects rely on it."
        )
    for target in installed:
        try:
            yield from _target_problems(target)
        except (ScanError, OSError) as error:
            yield str(error)


def general_problems(root: Path) -> Iterator[str]:
    for switch in (f"{name}_ENFORCE" for name in _SWITCHES):
        if switch in os.environ and not is_on(switch):
            yield f"{switch}={os.environ[switch]} switches hooks off. Unset it."
    try:
        load_user_settings()
        if mismatch := version_mismatch(settings_on_disk(root).required_version):
            yield mismatch
    except (ScanError, OSError) as error:
        yield str(error)
    try:
        yield from _logged_failures()
    except OSError as error:
        yield f"Hooks cannot use slopscan's state folder: {error}. Make it writable."


def _logged_failures() -> Iterator[str]:
    if failures := recent_failures(_LOG_DAYS):
        yield (
            f"{counted(len(failures), 'hook failure')} in {_LOG_DAYS} days. `slopscan verify` shows whether hooks "
            f"work now; delete {log_file()} once they do. The latest:"
        )
        yield from (f"  {shortened(line, 300)}" for line in failures[-_LOG_LINES:])


def _target_problems(target: Target) -> Iterator[str]:
    mend = f"Run {target.command_line('install')}."
    yield from (f"{fault}, in {target.path}. {mend}" for fault in target.faults())
    if count := target.handwritten():
        yield f"doubled: {target.path} also has {counted(count, 'hand-written hook')} for slopscan. Delete those."
    if outdated := outdated_skills(target.skills):
        yield f"stale: the skills {listed(outdated)} are missing or outdated in {target.skills}. {mend}"
    if target.in_project and not shutil.which("slopscan"):
        yield "`slopscan` is not on the PATH, where a project's hooks look first. Add its folder to the PATH."
