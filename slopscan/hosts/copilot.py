"""One hook file feeds two engines. The CLI's reads flat keys; that of VS Code reads Claude Code's envelope."""

import os

from slopscan.hosts.claude_code import EVENT_NAMES, answer_fields
from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, specific, tool_arguments
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    return read_common(event, payload, os.environ.get("COPILOT_PROJECT_DIR", ""))._replace(can_rewrite=True)


def _write(event: Event, answer: Answer, payload: Payload) -> Reply:
    if not any(answer):
        return Reply()
    flat = _flat(answer, payload)
    # Only the CLI's engine sends camel case. Either may send the other spelling, and each skips the other's keys.
    if "sessionId" in payload and "hook_event_name" not in payload:
        return Reply.of(flat)
    nested = specific(EVENT_NAMES[event], **flat) if answer.follow_up else answer_fields(event, answer, payload)
    return Reply.of(flat | nested)


def _flat(answer: Answer, payload: Payload) -> Payload:
    if answer.follow_up:
        return {"decision": "block", "reason": answer.follow_up}
    if answer.deny:
        return {"permissionDecision": "deny", "permissionDecisionReason": answer.deny}
    if answer.rewrite:
        return {"modifiedArgs": {**tool_arguments(payload), "command": answer.rewrite}}
    return {"additionalContext": answer.context}


HOST = Host("copilot", _read, _write)
