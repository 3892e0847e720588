"""One hook file feeds two engines. The CLI's reads flat keys; that of VS Code reads Claude Code's envelope."""

import os

from slopscan.hosts.claude_code import EVENT_NAMES, answer_fields
from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, specific, tool_arguments
from slopscan.hosts.setup import Setup, hooks_named, matching, user_folder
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


_CLI_EVENT_NAMES = {
    Event.SESSION_START: "sessionStart",
    Event.PROMPT: "userPromptSubmitted",
    Event.PRE_EDIT: "preToolUse",
    Event.PRE_SHELL: "preToolUse",
    Event.POST_EDIT: "postToolUse",
    Event.STOP: "agentStop",
}
_SETUP = Setup(
    program="copilot",
    home=lambda: user_folder(".copilot", "COPILOT_HOME"),
    user_file="hooks/slopscan.json",
    project_files=(".github/hooks/slopscan.json",),
    hooks=hooks_named(_CLI_EVENT_NAMES, "create|edit|str_replace_editor|apply_patch", "bash|powershell"),
    entry=lambda hook, launch: matching(
        hook, type="command", bash=launch.posix, powershell=launch.powershell, timeoutSec=launch.seconds
    ),
    required={"version": 1},
    project_trust="Trust the folder in Copilot. Until then it silently skips these hooks.",
)
HOST = Host("copilot", _read, _write, _SETUP)
