"""Hooks that are a JavaScript plugin, in a file of its own."""

import json
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING

from slopscan.errors import ScanError
from slopscan.hosts.install.launch import OTHER_SECONDS, STOP_SECONDS, hook_words, programs
from slopscan.hosts.install.target import Target
from slopscan.session import KEPT_PYTHONPATH
from slopscan.session.events import Event

if TYPE_CHECKING:
    from slopscan.hosts.install.ledger import Ledger

_HEADING = b"// Written by `slopscan install`, which replaces this file. `slopscan uninstall` deletes it."


class Plugin(Target):
    @property
    def is_installed(self) -> bool:
        return (self.read() or b"").startswith(_HEADING)

    def install(self, ledger: "Ledger") -> bool:
        if self.path.exists() and not self.is_installed:
            raise ScanError(f"{self.path} is left as it is, because slopscan did not write it. Rename it, and retry.")
        is_outdated = bool(self.faults())
        if is_outdated:
            ledger.write(self.path, self._source())
        return is_outdated

    def uninstall(self, ledger: "Ledger") -> None:
        ledger.delete(self.path)

    def faults(self) -> list[str]:
        is_current = (self.read() or b"").splitlines() == self._source().splitlines()
        return [] if is_current else ["stale: the plugin was edited, or is from another version or Python"]

    def commands(self) -> dict[Event, list[list[str]]]:
        ways = programs(self.in_project)
        return {
            hook.event: [[*program, *hook_words(self.host, hook.event, self.in_project)] for program in ways]
            for hook in self.setup.hooks
        }

    def _source(self) -> bytes:
        template = Template(Path(__file__).with_name(f"{self.host.name}.js").read_text(encoding="utf-8"))
        source = template.substitute(
            PROGRAMS=json.dumps(programs(self.in_project)),
            OPTIONS=json.dumps(hook_words(self.host, Event.STOP, self.in_project)[2:]),
            KEPT_PYTHONPATH=KEPT_PYTHONPATH,
            SECONDS=json.dumps({"stop": STOP_SECONDS, "other": OTHER_SECONDS}),
        )
        return b"\n".join([_HEADING, source.encode()])
