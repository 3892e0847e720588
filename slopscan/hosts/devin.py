import os

from slopscan.hosts import claude_code
from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common
from slopscan.hosts.setup import Setup, grouped, hooks_named, user_folder
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    return read_common(event, payload, os.environ.get("DEVIN_PROJECT_DIR", ""))


def _write(event: Event, answer: Answer, payload: Payload) -> Reply:
    if answer.deny:
        return Reply.of({"decision": "block", "reason": answer.deny})
    return claude_code.write(event, answer, payload)


_SETUP = Setup(
    program="devin",
    home=lambda: user_folder(".config", "APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME") / "devin",
    user_file="config.json",
    project_files=(".devin/hooks.v1.json",),
    hooks=hooks_named(claude_code.EVENT_NAMES, "^(write|edit|apply_patch)$", "^exec$"),
    entry=lambda hook, launch: grouped(hook, command=launch.native, timeout=launch.seconds),
    list_keys=lambda hook, in_project: (hook.name,) if in_project else ("hooks", hook.name),
    user_skills="skills",
    project_trust="Trust the workspace in Devin; /hooks lists what it loaded.",
)
HOST = Host("devin", _read, _write, _SETUP)
