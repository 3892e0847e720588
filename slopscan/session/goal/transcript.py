"""The end of a conversation as plain text. Hosts write JSON lines, each in a shape of its own."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

MAX_CHARACTERS = 24_000
_MAX_BYTES = 2_000_000
_MAX_ENTRY = 3000
_SPEAKERS = {
    "user": "user",
    "user.message": "user",
    "UserMessage": "user",
    "assistant": "agent",
    "assistant.message": "agent",
    "AgentMessage": "agent",
    "gemini": "agent",
    "CommandExecution": "tool",
    "tool.execution_start": "tool",
    "tool.execution_complete": "tool",
}
"""By a row's type or role: Claude Code and Cursor, Copilot, Codex, Gemini."""
_CONTENT_KEYS = (
    *("message", "data", "content", "text", "name", "toolName", "input", "args", "arguments", "command", "toolCalls"),
    *("result", "functionResponse", "response", "output", "aggregated_output", "exit_code"),
)


def transcript_tail(path: str, last_message: str = "", messages: Iterable[tuple[str, str]] = ()) -> str:
    """`last_message` is added if the file lacks it, as some hosts write it only after the stop."""
    entries = dict(_entries(Path(path))) if Path(path).is_file() else {}
    lines = [*entries.values(), *(_line(speaker, words) for speaker, words in messages)]
    if last_message and not (lines and lines[-1].endswith(last_message[-200:].strip())):
        lines.append(f"agent: {last_message}")
    return "\n".join(lines)[-MAX_CHARACTERS:]


def _entries(path: Path) -> Iterator[tuple[object, str]]:
    """By id, since Gemini writes a reply again each time that one of its tool calls progresses."""
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _MAX_BYTES))
        lines = file.read().splitlines()
    for number, line in enumerate(lines):
        try:
            row = json.loads(line)
            row = row.get("payload", {}).get("item") or row
            speaker = _SPEAKERS.get(row.get("type") or row.get("role"))
        except (ValueError, AttributeError, TypeError):
            continue
        if speaker and (words := " ".join(_words(row)).strip()):
            is_result = speaker == "user" and (b'"tool_result"' in line or b'"functionResponse"' in line)
            yield str(row.get("id", number)), _line("tool" if is_result else speaker, words)


def _line(speaker: str, words: str) -> str:
    kept = words if len(words) <= _MAX_ENTRY else f"{words[:500]} … {words[500 - _MAX_ENTRY :]}"
    return f"{speaker}: {kept}"


def _words(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _words(item)
    elif isinstance(value, dict):
        for key in (key for key in _CONTENT_KEYS if value.get(key) is not None):
            yield from [f"(exit {value[key]})"] if key == "exit_code" else _words(value[key])
    else:
        yield str(value)
