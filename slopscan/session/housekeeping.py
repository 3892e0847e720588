"""What is seen to once, when a conversation is first heard from."""

import shutil
import subprocess
import time
from contextlib import suppress

from slopscan.folders import state_folder, write_atomically
from slopscan.session import OWN_COMMAND
from slopscan.session.workspace import Workspace

_KEPT_DAYS = 7
_WARM_FROM_FILES = 300
_WARMING_SECONDS = 300
"""Conversations that start this soon after another leave the warming to it."""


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
    marker = workspace.state / "warmed"
    if files < _WARM_FROM_FILES or (marker.exists() and time.time() - marker.stat().st_mtime < _WARMING_SECONDS):
        return
    write_atomically(marker, b"")
    # Every file's facts are cached whichever rule is selected, so this takes one that costs nothing.
    command, quiet = [*OWN_COMMAND, "--all", "--select=identical-branches"], subprocess.DEVNULL
    subprocess.Popen(command, cwd=workspace.root, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
