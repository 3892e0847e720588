"""Windsurf's Cascade agent reads no output and cannot be continued. It can only be denied, by exit 2."""

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, section, text, with_tool
from slopscan.hosts.setup import Sample, Setup, hooks_named, user_folder
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    details = section(payload, "tool_info")
    request = read_common(event, {"session_id": text(payload, "trajectory_id"), "cwd": text(details, "cwd")})
    arguments = {"command": text(details, "command_line"), "file_path": text(details, "file_path")}
    request = with_tool(request, "shell" if event is Event.PRE_SHELL else "write", arguments)
    return request._replace(prompt=text(details, "user_prompt"), takes_context=False, can_continue=False)


def _write(_: Event, answer: Answer, __: Payload) -> Reply:
    return Reply(stderr=answer.deny, status=2) if answer.deny else Reply()


def _payload(sample: Sample) -> Payload:
    details = {"cwd": sample.folder, "user_prompt": sample.prompt, "command_line": sample.arguments.get("command")}
    return {"trajectory_id": sample.folder, "tool_info": {**details, "file_path": sample.arguments.get("file_path")}}


_EVENT_NAMES = {
    Event.PROMPT: "pre_user_prompt",
    Event.PRE_EDIT: "pre_write_code",
    Event.PRE_SHELL: "pre_run_command",
    Event.POST_EDIT: "post_write_code",
    Event.STOP: "post_cascade_response",
}
_SETUP = Setup(
    program="windsurf",
    home=lambda: user_folder(".codeium/windsurf"),
    user_file="hooks.json",
    # The first hides the second, so creating it would switch off the user's own hooks.
    project_files=(".devin/hooks.json", ".windsurf/hooks.json"),
    hooks=hooks_named(_EVENT_NAMES),
    entry=lambda _, launch: {"command": launch.posix, "powershell": launch.powershell, "show_output": False},
    user_skills="skills",
    project_skills=".windsurf/skills",
    payload=_payload,
)
HOST = Host("windsurf", _read, _write, _SETUP)
