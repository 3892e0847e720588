"""Plays one turn of an agent against the installed commands, in a scratch repository."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from slopscan.hosts.host import Reply
from slopscan.hosts.install.launch import OTHER_SECONDS
from slopscan.hosts.install.target import Target
from slopscan.hosts.setup import Sample
from slopscan.session.contract import NAME
from slopscan.session.events import MARKER, Answer, Event
from slopscan.settings_files import read_text
from slopscan.source.git import Git
from slopscan.wording import shortened

_PROMPT, _EDITED, _PROTECTED, _DENIED = "Add a rate.", "rate.py", "legacy.py", "echo denied"
_SETTINGS = f'protected = ["{_PROTECTED}"]\ngate.deny = ["{_DENIED}"]\n'
_SAID = {
    Event.SESSION_START: "How to work here",
    Event.PRE_EDIT: _PROTECTED,
    Event.PRE_SHELL: _DENIED,
    Event.POST_TOOL: MARKER,
    Event.STOP: "identical-branches",
}
_IN_CONTRACT = {Event.PROMPT: _PROMPT, Event.POST_EDIT: _EDITED}


def verify(target: Target) -> Iterator[tuple[Event, str]]:
    """Yields each event with what went wrong, if anything. Only for a target without faults."""
    with tempfile.TemporaryDirectory(prefix="slopscan-verify-", ignore_cleanup_errors=True) as scratch:
        trial = _Trial(target, Path(scratch).resolve())
        commands = target.commands()
        for event in filter(commands.__contains__, Event):
            yield event, trial.failure(event, commands[event])


class _Trial:
    def __init__(self, target: Target, scratch: Path) -> None:
        self._host, self._scratch, self._root = target.host, scratch, scratch / "repository"
        self._root.mkdir()
        Git(self._root).run("init", "--quiet", "--template=")
        (self._root / "slopscan.toml").write_text(_SETTINGS, encoding="utf-8")
        # The trial stays out of the user's statistics, and the user's settings out of the trial.
        own = {f"XDG_{kind}_HOME": str(scratch / kind.lower()) for kind in ("STATE", "CACHE", "CONFIG")}
        self._environment = {**os.environ, **own}

    def failure(self, event: Event, commands: list[list[str]]) -> str:
        if event is Event.POST_EDIT:
            (self._root / _EDITED).write_text("rate = 5 if member else 5\n", encoding="utf-8")
        is_shell = event is Event.PRE_SHELL
        path = _PROTECTED if event is Event.PRE_EDIT else _EDITED
        arguments = {"command": _DENIED} if is_shell else {"file_path": str(self._root / path)}
        payload = self._host.setup.payload(
            Sample(event, str(self._root), _PROMPT, "Bash" if is_shell else "Write", arguments)
        )
        for command in commands:
            reply = self._run(command, json.dumps(payload))
            if reply.status == 0:
                break
        if logged := self._take_log():
            return logged
        is_denial = event in (Event.PRE_EDIT, Event.PRE_SHELL)
        status = self._host.write(event, Answer(deny="no"), payload).status if is_denial else 0
        if reply.status != status:
            return f"exit {reply.status}, not {status}. {shortened(reply.stderr, 200)}"
        if event is Event.STOP and not self._host.read(event, payload).can_continue:
            return shortened(reply.stderr, 200)
        return self._lack(event, reply)

    def _lack(self, event: Event, reply: Reply) -> str:
        if event in _IN_CONTRACT:
            wanted, where, text = _IN_CONTRACT[event], NAME, read_text(self._root / NAME) or ""
        else:
            wanted, where, text = _SAID[event], "its answer", reply.stderr if reply.status else reply.stdout
        return "" if wanted in text else f"{where} lacks `{wanted}`. {shortened(reply.stderr, 200)}"

    def _run(self, command: list[str], payload: str) -> Reply:
        try:
            done = subprocess.run(
                command,
                input=payload,
                cwd=self._root,
                env=self._environment,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=2 * OTHER_SECONDS,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            return Reply(stderr=str(error), status=1)
        return Reply(done.stdout, done.stderr, done.returncode)

    def _take_log(self) -> str:
        log = self._scratch / "state" / "slopscan" / "hooks.log"
        text = read_text(log) or ""
        log.unlink(missing_ok=True)
        return shortened(text.partition(" ")[2], 300)
