import os

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, section, specific
from slopscan.session.events import Answer, Event, Request

EVENT_NAMES = {
    Event.SESSION_START: "SessionStart",
    Event.PROMPT: "BeforeAgent",
    Event.PRE_EDIT: "BeforeTool",
    Event.PRE_SHELL: "BeforeTool",
    Event.POST_EDIT: "AfterTool",
    Event.POST_TOOL: "AfterTool",
    Event.STOP: "AfterAgent",
}


def _read(event: Event, payload: Payload) -> Request:
    request = read_common(event, payload, os.environ.get("GEMINI_PROJECT_DIR", ""))
    failed = section(payload, "tool_response").get("error")
    return request._replace(paths=() if failed else request.paths, can_rewrite=True)


def _write(event: Event, answer: Answer, _: Payload) -> Reply:
    if answer.follow_up or answer.deny:
        return Reply.of({"decision": "deny" if answer.deny else "block", "reason": answer.deny or answer.follow_up})
    if answer.rewrite:
        return Reply.of(specific(EVENT_NAMES[event], tool_input={"command": answer.rewrite}))
    return Reply.of(specific(EVENT_NAMES[event], additionalContext=answer.context) if answer.context else {})


HOST = Host("gemini", _read, _write)
