"""Kiro reads plain text as context, takes only exit 2 as a denial, and drops what is said after a tool."""

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    return read_common(event, payload)._replace(takes_context=event is not Event.POST_EDIT, misses_session_start=True)


def _write(_: Event, answer: Answer, __: Payload) -> Reply:
    if answer.deny:
        return Reply(stderr=answer.deny, status=2)
    return Reply.of({"decision": "block", "reason": answer.follow_up}) if answer.follow_up else Reply(answer.context)


HOST = Host("kiro", _read, _write)
