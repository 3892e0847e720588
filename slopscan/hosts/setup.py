"""Where a host keeps its hooks and skills, and how an entry is spelled. Plain data, as every hook imports it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from slopscan.session.events import Event

Json = dict[str, Any]
Keys = tuple[str | int, ...]
"""The way from the top of a JSON document to one value."""


class Hook(NamedTuple):
    event: Event
    name: str
    """What the host calls the event."""
    matcher: str = ""


class Launch(NamedTuple):
    """The command for one hook, in each shell that a host may hand it to."""

    posix: str
    powershell: str
    plain: str
    """One bare invocation, for a Windows host that takes no more."""
    seconds: int
    on_windows: bool

    @property
    def native(self) -> str:
        return self.plain if self.on_windows else self.posix


class Sample(NamedTuple):
    """What `slopscan verify` has a pretended agent do."""

    event: Event
    folder: str
    prompt: str
    tool: str
    arguments: dict[str, str]


def common_payload(sample: Sample) -> Json:
    tool = {"tool_name": sample.tool, "tool_input": sample.arguments}
    return {"session_id": sample.folder, "cwd": sample.folder, "prompt": sample.prompt, **tool}


class Setup(NamedTuple):
    program: str
    home: Callable[[], Path]
    user_file: str
    """Relative to `home`."""
    project_files: tuple[str, ...]
    """The first that exists is used, else the last."""
    hooks: tuple[Hook, ...]
    entry: Callable[[Hook, Launch], Json] | None
    """None for a host that takes a plugin instead."""
    list_keys: Callable[[Hook, bool], Keys] = lambda hook, _: ("hooks", hook.name)
    """The list that an entry goes into. The second argument is true for a project's file."""
    required: Json = {}
    """Top-level keys without which the host ignores the file."""
    extras: dict[Keys, str] = {}
    """Other settings that come and go with the entries, unless the user has set them."""
    user_skills: str = "~/.agents/skills"
    """Relative to `home`, unless it starts with `~`."""
    project_skills: str = ".agents/skills"
    trust: str = ""
    """What the user must do before any hook runs."""
    project_trust: str = ""
    payload: Callable[[Sample], Json] = common_payload


def user_folder(default: str, variable: str = "") -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def hooks_named(names: dict[Event, str], edit_tools: str = "", shell_tools: str = "") -> tuple[Hook, ...]:
    """Leaves out `post-tool`, which only a host that takes no context after an edit needs."""
    matchers = {Event.PRE_EDIT: edit_tools, Event.POST_EDIT: edit_tools, Event.PRE_SHELL: shell_tools}
    return tuple(
        Hook(event, name, matchers.get(event, "")) for event, name in names.items() if event is not Event.POST_TOOL
    )


def matching(hook: Hook, **fields: Any) -> Json:
    return {"matcher": hook.matcher, **fields} if hook.matcher else fields


def grouped(hook: Hook, **handler: Any) -> Json:
    """The layout that Claude Code introduced: a matcher, and the handlers under it."""
    return matching(hook, hooks=[{"type": "command", **handler}])
