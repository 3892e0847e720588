"""The repository that an agent works in, and what the conversations in it share."""

import os
import time
from functools import cached_property
from pathlib import Path
from zlib import adler32, crc32

from slopscan.errors import ScanError
from slopscan.folders import state_folder, write_atomically
from slopscan.session.log import log_failure
from slopscan.settings import Settings, UserSettings, load_user_settings, read_text, settings_on_disk


def folder_name(identity: str) -> str:
    """A safe file name for any text. zlib loads far faster than hashlib, and these names guard no secret."""
    data = os.fsencode(identity)
    return f"{crc32(data):08x}{adler32(data):08x}"


class Workspace:
    def __init__(self, folder: Path) -> None:
        folder = folder.resolve()
        found = next((one for one in (folder, *folder.parents) if (one / ".git").exists()), None)
        self.root = found or folder
        self.is_repository = found is not None
        self.settings_error = ""

    @cached_property
    def settings(self) -> Settings:
        """The defaults when they are broken, so that the gate and the review still work."""
        try:
            return settings_on_disk(self.root)
        except (ScanError, OSError) as error:
            self._note(error)
            return Settings()

    @cached_property
    def user_settings(self) -> UserSettings:
        try:
            return load_user_settings()
        except (ScanError, OSError) as error:
            self._note(error)
            return UserSettings()

    @property
    def state(self) -> Path:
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
        write_atomically(self.state / "prompt", f"{time.time()}\n{prompt}".encode())

    def last_prompt(self) -> tuple[float, str]:
        """When it came and what it said. Unlike `.scope.json`, this lies outside what an agent may edit."""
        moment, _, prompt = (read_text(self.state / "prompt") or "0").partition("\n")
        return float(moment), prompt

    def was_shared(self, conversation: str, since: float) -> bool:
        """Whether another conversation worked here after that time."""
        others = (path for path in self.state.glob("active/*") if path.name != folder_name(conversation))
        return any(path.stat().st_mtime > since for path in others)

    def _note(self, error: Exception) -> None:
        self.settings_error = str(error)
        log_failure("settings", error)
