import os
import re

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, section, specific
from slopscan.hosts.setup import Hook, Launch, Setup, grouped, hooks_named, user_folder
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
    return request._replace(
        # Without a terminal, Gemini puts what the session's start said in front of the first prompt.
        prompt=re.sub(r"\A<hook_context>.*?</hook_context>\s*", "", request.prompt, flags=re.DOTALL),
        paths=() if failed else request.paths,
        # Its flag is false again once a follow-up has led to a tool call, so only true says anything.
        is_continuation=request.is_continuation or None,
        can_rewrite=True,
    )


def _write(event: Event, answer: Answer, _: Payload) -> Reply:
    if answer.follow_up or answer.deny:
        return Reply.of({"decision": "deny" if answer.deny else "block", "reason": answer.deny or answer.follow_up})
    if answer.rewrite:
        return Reply.of(specific(EVENT_NAMES[event], tool_input={"command": answer.rewrite}))
    return Reply.of(specific(EVENT_NAMES[event], additionalContext=answer.context) if answer.context else {})


def _entry(hook: Hook, launch: Launch) -> Payload:
    command = launch.powershell if launch.on_windows else launch.posix
    return grouped(hook, name=f"slopscan-{hook.event}", command=command, timeout=launch.seconds * 1000)


_SETUP = Setup(
    program="gemini",
    home=lambda: user_folder("", "GEMINI_CLI_HOME") / ".gemini",
    user_file="settings.json",
    project_files=(".gemini/settings.json",),
    hooks=hooks_named(EVENT_NAMES, "^(write_file|replace)$", "^run_shell_command$"),
    entry=_entry,
    project_trust="Trust the folder in Gemini CLI, and start it at the repository's root.",
)
HOST = Host("gemini", _read, _write, _SETUP)
