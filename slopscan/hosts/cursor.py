import os
import re

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, text, with_tool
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


HOST = Host("cursor", _read, _write)
