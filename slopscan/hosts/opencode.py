"""opencode has no command hooks. A plugin passes on its hook's arguments, and acts on the fields of the answer."""

from collections.abc import Iterator

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, section, sections, text, with_tool
from slopscan.hosts.setup import Sample, Setup, hooks_named, user_folder
from slopscan.session.events import Answer, Event, Request


def _read(event: Event, payload: Payload) -> Request:
    given, produced = section(payload, "input"), section(payload, "output")
    properties = section(section(payload, "event"), "properties")
    session = text(given, "sessionID") or text(properties, "sessionID") or text(section(properties, "info"), "id")
    typed = [part for part in sections(produced, "parts") if not part.get("synthetic")]
    request = read_common(event, {**payload, "session_id": session})._replace(
        prompt="\n".join(filter(None, (text(part, "text") for part in typed))),
        is_aborted=payload.get("aborted") is True,
        messages=tuple(said for message in sections(payload, "messages") for said in _said(message)),
        can_rewrite=True,
    )
    return with_tool(request, text(given, "tool"), section(produced, "args") or section(given, "args"))


def _said(message: Payload) -> Iterator[tuple[str, str]]:
    for part in sections(message, "parts"):
        if part.get("type") == "text":
            yield "user" if section(message, "info").get("role") == "user" else "agent", text(part, "text")
        elif part.get("type") == "tool":
            state = section(part, "state")
            subject = text(section(state, "input"), "command", "filePath")
            yield "tool", f"{text(part, 'tool')} {subject} {text(state, 'output', 'error')}"


def _write(_: Event, answer: Answer, __: Payload) -> Reply:
    fields = {name: value for name, value in answer._asdict().items() if value}
    return Reply.of(fields) if fields else Reply()


def _payload(sample: Sample) -> Payload:
    output = {"args": sample.arguments, "parts": [{"type": "text", "text": sample.prompt}]}
    return {"cwd": sample.folder, "input": {"sessionID": sample.folder, "tool": sample.tool}, "output": output}


_EVENT_NAMES = {
    Event.SESSION_START: "experimental.chat.system.transform",
    Event.PROMPT: "chat.message",
    Event.PRE_EDIT: "tool.execute.before",
    Event.PRE_SHELL: "tool.execute.before",
    Event.POST_EDIT: "tool.execute.after",
    Event.STOP: "session.idle",
}
_SETUP = Setup(
    program="opencode",
    home=lambda: user_folder(".config", "XDG_CONFIG_HOME") / "opencode",
    user_file="plugins/slopscan.js",
    project_files=(".opencode/plugins/slopscan.js",),
    hooks=hooks_named(_EVENT_NAMES),
    entry=None,
    payload=_payload,
)
HOST = Host("opencode", _read, _write, _SETUP)
