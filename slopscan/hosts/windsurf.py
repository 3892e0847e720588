"""Windsurf's Cascade agent reads no output and cannot be continued. It can only be denied, by exit 2."""

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, section, text, with_tool
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    details = section(payload, "tool_info")
    request = read_common(event, {"session_id": text(payload, "trajectory_id"), "cwd": text(details, "cwd")})
    arguments = {"command": text(details, "command_line"), "file_path": text(details, "file_path")}
    request = with_tool(request, "shell" if event is Event.PRE_SHELL else "write", arguments)
    return request._replace(prompt=text(details, "user_prompt"), takes_context=False, can_continue=False)


def _write(_: Event, answer: Answer, __: Payload) -> Reply:
    return Reply(stderr=answer.deny, status=2) if answer.deny else Reply()


HOST = Host("windsurf", _read, _write)
