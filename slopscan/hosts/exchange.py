"""One run of `slopscan hook`: a payload in, a reply out, and never a failure that the host could take for a block."""

import json
import os
import sys
import threading
import time
from contextlib import suppress

from slopscan.hosts import host_named
from slopscan.hosts.host import Payload, Reply
from slopscan.session.deadline import Deadline
from slopscan.session.events import SILENCE, Answer, Event
from slopscan.session.log import log_failure
from slopscan.session.respond import respond
from slopscan.session.workspace import Workspace

FIRST_SECONDS = 20
"""The budget of any hook, until its behaviour sets another."""


class Exchange:
    def __init__(self, event: Event, host_name: str, is_project_entry: bool) -> None:
        self._event = event
        self._installed = self._host = host_named(host_name)
        self._is_project_entry = is_project_entry
        self._channel = f"{host_name} {'project' if is_project_entry else 'user'}"
        self._payload: Payload = {}
        self._speaking = threading.Lock()

    def run(self) -> int:
        deadline = Deadline(self._expire)
        deadline.allow(FIRST_SECONDS)
        try:
            answer = self._answer(deadline)
        except Exception as error:
            log_failure(f"{self._event} on {self._host.name}", error)
            answer = SILENCE
        deadline.cancel()
        return self._send(answer)

    def _answer(self, deadline: Deadline) -> Answer:
        # Windows shells put one or two BOMs in front.
        payload = json.loads(sys.stdin.buffer.read().decode(errors="replace").lstrip("\ufeff"))
        if not isinstance(payload, dict):
            raise ValueError("the payload is not a JSON object")
        self._payload = payload
        self._host = host_named(self._host.runs_instead(payload) or self._host.name)
        request = self._host.read(self._event, payload)._replace(channel=self._channel)
        return respond(request, deadline, self._check_install)

    def _check_install(self, workspace: Workspace) -> str:
        from slopscan.hosts.install.targets import out_of_step

        return out_of_step(self._installed.name, workspace.root if self._is_project_entry else None)

    def _expire(self, fallback: Answer) -> None:
        log_failure(f"{self._event} on {self._host.name}", "it ran out of time")
        os._exit(self._send(fallback))

    def _send(self, answer: Answer) -> int:
        # Never released, so that of the deadline and the behaviour only the first to finish is heard.
        self._speaking.acquire()
        reply: Reply = self._host.write(self._event, answer, self._payload)
        for descriptor, text in ((1, reply.stdout), (2, reply.stderr)):
            with suppress(OSError), os.fdopen(descriptor, "wb", closefd=False) as stream:
                stream.write(f"{text}\n".encode(errors="replace") if text else b"")
        time.sleep(reply.linger)
        return reply.status
