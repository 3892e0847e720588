"""Kiro reads plain text as context, takes only exit 2 as a denial, and drops what is said after a tool."""

from slopscan.hosts.claude_code import EVENT_NAMES
from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common
from slopscan.hosts.setup import Hook, Launch, Setup, hooks_named, matching, user_folder
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    return read_common(event, payload)._replace(takes_context=event is not Event.POST_EDIT, misses_session_start=True)


def _write(_: Event, answer: Answer, __: Payload) -> Reply:
    if answer.deny:
        return Reply(stderr=answer.deny, status=2)
    return Reply.of({"decision": "block", "reason": answer.follow_up}) if answer.follow_up else Reply(answer.context)


def _entry(hook: Hook, launch: Launch) -> Payload:
    action = {"type": "command", "command": launch.native}
    return matching(hook, name=f"slopscan-{hook.event}", trigger=hook.name, action=action, timeout=launch.seconds)


_SETUP = Setup(
    program="kiro-cli",
    home=lambda: user_folder(".kiro"),
    user_file="hooks/slopscan.json",
    project_files=(".kiro/hooks/slopscan.json",),
    hooks=hooks_named(
        EVENT_NAMES,
        "^(fs_write|fs_append|str_replace|delete_file)$",
        "^(execute_bash|execute_pwsh|control_bash_process)$",
    ),
    entry=_entry,
    list_keys=lambda *_: ("hooks",),
    required={"version": "v1"},
    user_skills="skills",
    project_skills=".kiro/skills",
    project_trust="Trust the folder in Kiro.",
)
HOST = Host("kiro", _read, _write, _SETUP)
