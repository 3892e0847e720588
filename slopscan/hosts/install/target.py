"""One host's hooks in one place: the user's home, or a project."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING

from slopscan.hosts.host import Host
from slopscan.hosts.install.launch import MANAGED
from slopscan.session.events import Event
from slopscan.settings_files import read_text

if TYPE_CHECKING:
    from slopscan.hosts.install.ledger import Ledger


class Target(ABC):
    def __init__(self, host: Host, project: Path | None) -> None:
        self.host, self.setup, self.in_project = host, host.setup, project is not None
        self.on_windows = os.name == "nt"
        if project:
            files = [project / name for name in self.setup.project_files]
            self.path = next((file for file in files if file.exists()), files[-1])
            self.skills = project / self.setup.project_skills
        else:
            self.path = self.setup.home() / self.setup.user_file
            self.skills = self.setup.home() / Path(self.setup.user_skills).expanduser()

    def read(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None

    @property
    def is_installed(self) -> bool:
        return os.access(self.path, os.R_OK) and bool(MANAGED.search(read_text(self.path) or ""))

    def command_line(self, command: str) -> str:
        """What the user types to run `install` or `uninstall` on this target."""
        return f"`slopscan {command} --host {self.host.name}{' --project' if self.in_project else ''}`"

    @abstractmethod
    def install(self, ledger: "Ledger") -> bool:
        """Whether anything changed."""

    @abstractmethod
    def uninstall(self, ledger: "Ledger") -> None:
        """Only for a target that is installed."""

    @abstractmethod
    def faults(self) -> list[str]:
        """How the installed hooks differ from what this version installs."""

    @abstractmethod
    def commands(self) -> dict[Event, list[list[str]]]:
        """For each event, the command lines that the host would try until one succeeds."""

    def handwritten(self) -> int:
        """How many entries call `slopscan hook` that the installer did not write."""
        return 0
