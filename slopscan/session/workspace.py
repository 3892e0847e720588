"""The repository that an agent works in, and what the conversations in it share."""

import os
import time
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar
from zlib import adler32, crc32

from slopscan.errors import ScanError
from slopscan.session.log import log_failure
from slopscan.settings_files import Table, project_table, read_text, user_table

if TYPE_CHECKING:
    from slopscan.settings import Settings, UserSettings

T = TypeVar("T")


def folder_name(identity: str) -> str:
    """A safe file name for any text. zlib loads far faster than hashlib, and these names guard no secret."""
    data = os.fsencode(identity)
    return f"{crc32(data):08x}{adler32(data):08x}"


class Workspace:
    """Imports wait until they are needed, as a hook makes one of these before every tool call."""

    def __init__(self, folder: Path) -> None:
        folder = folder.resolve()
        found = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
        self.root = found or folder
        self.is_repository = found is not None
        self.settings_error = ""

    @cached_property
    def settings(self) -> "Settings":
        """The defaults when they are broken, so that the review still works."""
        from slopscan.settings import Settings, settings_on_disk

        return self._unless_broken(lambda: settings_on_disk(self.root), Settings())

    @cached_property
    def user_settings(self) -> "UserSettings":
        from slopscan.settings import UserSettings, load_user_settings

        return self._unless_broken(load_user_settings, UserSettings())

    def listed(self, key: str) -> tuple[str, ...]:
        """One list from the project's settings. A mistake under another key does not switch it off."""
        return self._unless_broken(lambda: self._table.strings(key), ())

    def listed_by_user(self, key: str) -> tuple[str, ...]:
        return self._unless_broken(lambda: self._user_table.strings(key), ())

    def and_enclosing(self) -> Iterator["Workspace"]:
        """This one, and each repository that holds it. A linked worktree stands alone, wherever it lies."""
        yield self
        outer = Workspace(self.root.parent)
        if outer.is_repository and outer.root != self.root and not self._is_linked_worktree:
            yield from outer.and_enclosing()

    @property
    def state(self) -> Path:
        from slopscan.folders import state_folder

        return state_folder() / "workspaces" / folder_name(str(self.root))

    def relative(self, path: Path) -> str | None:
        """None for a path outside the root."""
        return path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else None

    def note_activity(self, conversation: str) -> None:
        marker = self.state / "active" / folder_name(conversation)
        marker.parent.mkdir(parents=True, exist_ok=True)
        marker.touch()
        os.utime(marker, (time.time(), time.time()))

    def note_prompt(self, prompt: str) -> None:
        from slopscan.folders import write_atomically

        write_atomically(self.state / "prompt", f"{time.time()}\n{prompt}".encode())

    def last_prompt(self) -> tuple[float, str]:
        """When it came and what it said. Unlike `.scope.json`, this lies outside what an agent may edit."""
        moment, _, prompt = (read_text(self.state / "prompt") or "0").partition("\n")
        return float(moment), prompt

    def was_shared(self, conversation: str, since: float) -> bool:
        """Whether another conversation worked here after that time."""
        others = (path for path in self.state.glob("active/*") if path.name != folder_name(conversation))
        return any(path.stat().st_mtime > since for path in others)

    @cached_property
    def _table(self) -> Table:
        return project_table(lambda name: read_text(self.root / name))

    @cached_property
    def _user_table(self) -> Table:
        return user_table()

    @property
    def _is_linked_worktree(self) -> bool:
        return Path((read_text(self.root / ".git") or "").strip()).parent.name == "worktrees"

    def _unless_broken(self, load: Callable[[], T], default: T) -> T:
        try:
            return load()
        except (ScanError, OSError) as error:
            if str(error) != self.settings_error:
                log_failure("settings", error)
            self.settings_error = str(error)
            return default
