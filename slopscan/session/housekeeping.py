"""What is seen to once, when a conversation is first heard from."""

import shutil
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from slopscan.folders import state_folder, write_atomically
from slopscan.session import RUN_MODULE
from slopscan.session.workspace import Workspace

_KEPT_DAYS = 7
_WARM_FROM_FILES = 300
_WARMING_SECONDS = 300
"""After this long, a warming that has not said it is done counts as dead."""


def sweep_old_conversations() -> None:
    oldest, state = time.time() - _KEPT_DAYS * 86_400, state_folder()
    for path in (
        *state.glob("conversations/*"),
        *state.glob("workspaces/*/active/*"),
        *state.glob("workspaces/*/prompt"),
    ):
        # Another conversation may be sweeping too.
        with suppress(FileNotFoundError):
            if path.stat().st_mtime >= oldest:
                continue
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            else:
                path.unlink()


def warm_cache(workspace: Workspace, files: int) -> None:
    """In a large repository, a first review that had to parse everything would run out of time."""
    if files >= _WARM_FROM_FILES and not is_warming(workspace):
        write_atomically(workspace.state / "warming", b"")
        command, quiet = [*RUN_MODULE, __name__], subprocess.DEVNULL
        subprocess.Popen(command, cwd=workspace.root, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def is_warming(workspace: Workspace) -> bool:
    try:
        return time.time() - (workspace.state / "warming").stat().st_mtime < _WARMING_SECONDS
    except FileNotFoundError:
        return False


def _warm(workspace: Workspace) -> None:
    from slopscan.engine.api import scan

    try:
        # Every file's facts are cached whichever rule is selected, so this takes one that costs nothing.
        scan(root=workspace.root, all=True, select="identical-branches")
    finally:
        (workspace.state / "warming").unlink(missing_ok=True)


if __name__ == "__main__":
    _warm(Workspace(Path.cwd()))
