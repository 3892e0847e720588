import os

from slopscan.hosts.host import Host, Payload, Reply
from slopscan.hosts.payloads import read_common, sections, specific, tool_arguments
from slopscan.hosts.setup import Setup, grouped, hooks_named, user_folder
from slopscan.session.events import Answer, Event, Request

EVENT_NAMES = {
    Event.SESSION_START: "SessionStart",
    Event.PROMPT: "UserPromptSubmit",
    Event.PRE_EDIT: "PreToolUse",
    Event.PRE_SHELL: "PreToolUse",
    Event.POST_EDIT: "PostToolUse",
    Event.POST_TOOL: "PostToolUse",
    Event.STOP: "Stop",
}


def _read(event: Event, payload: Payload) -> Request:
    request = read_common(event, payload, os.environ.get("CLAUDE_PROJECT_DIR", ""))
    # A background shell, such as a development server, may never end, so only an agent is waited for.
    waiting = any("agent" in str(task.get("type")) for task in sections(payload, "background_tasks"))
    return request._replace(is_waiting=waiting, can_ask=True, can_rewrite=True)


def answer_fields(event: Event, answer: Answer, payload: Payload) -> Payload:
    """Claude Code's shapes, which several hosts adopted."""
    name = EVENT_NAMES[event]
    if answer.follow_up:
        return {"decision": "block", "reason": answer.follow_up}
    if reason := answer.deny or answer.ask:
        return specific(name, permissionDecision="deny" if answer.deny else "ask", permissionDecisionReason=reason)
    if answer.rewrite:
        return specific(name, updatedInput={**tool_arguments(payload), "command": answer.rewrite})
    return specific(name, additionalContext=answer.context) if answer.context else {}


def write(event: Event, answer: Answer, payload: Payload) -> Reply:
    return Reply.of(answer_fields(event, answer, payload)) if any(answer) else Reply()


def _runs_instead(payload: Payload) -> str | None:
    if "cursor_version" in payload:
        return "cursor"
    if "timestamp" in payload:
        return "copilot"
    return "devin" if "DEVIN_PROJECT_DIR" in os.environ and "transcript_path" not in payload else None


_SETUP = Setup(
    program="claude",
    home=lambda: user_folder(".claude", "CLAUDE_CONFIG_DIR"),
    user_file="settings.json",
    project_files=(".claude/settings.json",),
    hooks=hooks_named(EVENT_NAMES, "Write|Edit|MultiEdit|NotebookEdit", "Bash|PowerShell"),
    # On Windows too the command goes to Bash.
    entry=lambda hook, launch: grouped(hook, command=launch.posix, timeout=launch.seconds),
    # Its own limit is 8 follow-ups in a row. A goal sends up to 100, and then comes the review.
    extras={("env", "CLAUDE_CODE_STOP_HOOK_BLOCK_CAP"): "110"},
    user_skills="skills",
    project_skills=".claude/skills",
    project_trust="Start Claude Code at the repository's root: from a subfolder it skips these hooks.",
)
HOST = Host("claude-code", _read, write, _SETUP, _runs_instead)
