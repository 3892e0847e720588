import os

from slopscan.hosts import claude_code
from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    return read_common(event, payload, os.environ.get("DEVIN_PROJECT_DIR", ""))


def _write(event: Event, answer: Answer, payload: Payload) -> Reply:
    if answer.deny:
        return Reply.of({"decision": "block", "reason": answer.deny})
    return claude_code.write(event, answer, payload)


HOST = Host("devin", _read, _write)
