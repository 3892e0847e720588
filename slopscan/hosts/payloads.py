"""Reads what the hosts' payloads have in common. They differ mostly in the spelling of their keys."""

import json
import os
import re
from pathlib import Path
from typing import Any

from slopscan.hosts.host import Payload
from slopscan.patterns import regex
from slopscan.session.events import Event, Request

_EDIT_TOOL = regex(
    r"write(_file)?|(multi|notebook)?edit|create(_file)?|delete(_file)?|replace|(apply_)?patch|str_replace(_editor)?"
    r"|fs_(write|append)|(multi_)?replace_string_in_file|insert_edit_into_file",
    re.IGNORECASE,
)
_SHELL_TOOL = regex(
    r"bash|shell|powershell|exec|run_shell_command|run_in_terminal|execute_(bash|pwsh)|control_bash_process",
    re.IGNORECASE,
)
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "targetFile")
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_PATCHED_FILE = regex(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)


def text(payload: Payload, *keys: str) -> str:
    """The first of these keys that holds text. Half of a surrogate pair, which JSON allows, is replaced."""
    found = next((value for key in keys if isinstance(value := payload.get(key), str) and value), "")
    return found.encode(errors="replace").decode()


def section(payload: Payload, *keys: str) -> Payload:
    return next((value for key in keys if isinstance(value := payload.get(key), dict)), {})


def sections(payload: Payload, key: str) -> list[Payload]:
    listed = payload.get(key)
    return [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []


def read_common(event: Event, payload: Payload, root: str = "") -> Request:
    """`root` stands in when the payload has no folder."""
    active = payload.get("stop_hook_active")
    request = Request(
        event,
        conversation=text(payload, "conversation_id", "session_id", "sessionId"),
        folder=Path(text(payload, "cwd") or root or Path.cwd()),
        prompt=text(payload, "prompt"),
        is_continuation=active if isinstance(active, bool) else None,
        transcript=text(payload, "transcript_path", "transcriptPath"),
        last_message=text(payload, "last_assistant_message", "prompt_response", "assistant_response"),
    )
    return with_tool(request, text(payload, "tool_name", "toolName"), tool_arguments(payload))


def tool_arguments(payload: Payload) -> Payload:
    """Some hosts send them as an object, some as JSON in a string, and a patch as the bare text."""
    given = payload.get("tool_input", payload.get("toolArgs"))
    if isinstance(given, str):
        given = json.loads(given) if given.lstrip().startswith("{") else {"patch": given}
    return given if isinstance(given, dict) else {}


def with_tool(request: Request, tool: str, arguments: Payload) -> Request:
    """Tools are told apart here, as some hosts ignore the matchers in their hook files."""
    if _SHELL_TOOL.fullmatch(tool):
        is_powershell = tool.lower().endswith(("powershell", "pwsh")) or (
            os.name == "nt" and "bash" not in tool.lower()
        )
        folder = request.folder / text(arguments, "cwd", "workdir", "dir_path")
        return request._replace(command=text(arguments, "command"), is_powershell=is_powershell, folder=folder)
    if _EDIT_TOOL.fullmatch(tool) and arguments.get("command") != "view":
        return request._replace(paths=_edited_paths(arguments))
    return request


def specific(event_name: str, **fields: Any) -> Payload:
    """The `hookSpecificOutput` envelope that Claude Code introduced."""
    return {"hookSpecificOutput": {"hookEventName": event_name, **fields}}


def _edited_paths(arguments: Payload) -> tuple[str, ...]:
    paths = [text(edit, *_PATH_KEYS) for edit in (arguments, *sections(arguments, "replacements"))]
    return tuple(dict.fromkeys(filter(None, [*paths, *_PATCHED_FILE.findall(text(arguments, *_PATCH_KEYS))])))
