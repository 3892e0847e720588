import os
import re

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, text, with_tool
from slopscan.hosts.setup import Hook, Launch, Sample, Setup, matching, user_folder
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    roots = payload.get("workspace_roots")
    root = str(roots[0]) if isinstance(roots, list) and roots else os.environ.get("CURSOR_PROJECT_DIR", "")
    # On Windows a root is written `/c:/dir`.
    request = read_common(event, payload, re.sub(r"^/(?=[A-Za-z]:)", "", root))
    is_file_event = "tool_name" not in payload and event is Event.POST_EDIT
    if "tool_name" not in payload:
        request = with_tool(request, "write" if is_file_event else "shell", {**payload, "cwd": ""})
    return request._replace(
        takes_context=not is_file_event,
        is_continuation=bool(payload.get("loop_count")),
        is_aborted=text(payload, "status") in ("aborted", "error"),
    )


def _write(event: Event, answer: Answer, _: Payload) -> Reply:
    fields: Payload = {"continue": True} if event is Event.PROMPT else {}
    if answer.deny:
        # The CLI gives the model only `user_message`; the editor gives it `agent_message`.
        fields = {"permission": "deny", "user_message": answer.deny, "agent_message": answer.deny}
    elif answer.follow_up:
        fields = {"followup_message": answer.follow_up}
    elif answer.context:
        fields["additional_context"] = answer.context
    return Reply.of(fields)._replace(linger=0.1 if answer.deny else 0)


def _payload(sample: Sample) -> Payload:
    is_tool_event = sample.event in (Event.PRE_EDIT, Event.POST_TOOL)
    details = {"tool_name": sample.tool, "tool_input": sample.arguments} if is_tool_event else sample.arguments
    return {"conversation_id": sample.folder, "workspace_roots": [sample.folder], "prompt": sample.prompt, **details}


def _entry(hook: Hook, launch: Launch) -> Payload:
    import shlex

    # Cursor builds a longer command line around this one, so it must be a single invocation.
    command = launch.plain if launch.on_windows else shlex.join(["sh", "-c", launch.posix])
    entry = matching(hook, command=command, timeout=launch.seconds)
    return {**entry, "loop_limit": None} if hook.event is Event.STOP else entry


_SETUP = Setup(
    program="cursor",
    home=lambda: user_folder(".cursor"),
    user_file="hooks.json",
    project_files=(".cursor/hooks.json",),
    hooks=(
        Hook(Event.SESSION_START, "sessionStart"),
        Hook(Event.PROMPT, "beforeSubmitPrompt"),
        Hook(Event.PRE_EDIT, "preToolUse", "^(Write|Delete)$"),
        Hook(Event.PRE_SHELL, "beforeShellExecution"),
        Hook(Event.POST_EDIT, "afterFileEdit"),
        Hook(Event.POST_TOOL, "postToolUse"),
        Hook(Event.STOP, "stop"),
    ),
    entry=_entry,
    required={"version": 1},
    project_trust="Trust the workspace in Cursor.",
    payload=_payload,
)
HOST = Host("cursor", _read, _write, _SETUP)
