"""What a host asks and what it is told, in terms that no host owns."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

MARKER = "[slopscan]"
"""Opens every follow-up, by which one is known when a host feeds it back as a prompt."""
MAX_CHARACTERS = 8_900
"""Hosts cut or drop longer text."""


class Event(StrEnum):
    SESSION_START = "session-start"
    PROMPT = "prompt"
    PRE_EDIT = "pre-edit"
    POST_EDIT = "post-edit"
    POST_TOOL = "post-tool"
    PRE_SHELL = "pre-shell"
    STOP = "stop"


class Request(NamedTuple):
    event: Event
    conversation: str
    folder: Path
    """Where the agent stands, which need not be the repository's root."""
    channel: str = ""
    """The installed entry that delivered it. A host that runs two hook files delivers each event twice."""
    prompt: str = ""
    paths: tuple[str, ...] = ()
    """The files that an edit touches, absolute or relative to `folder`."""
    command: str = ""
    is_powershell: bool = False
    is_continuation: bool | None = None
    """Whether a stop ends work that a hook asked for. None where the host does not say."""
    is_aborted: bool = False
    is_waiting: bool = False
    """The agent stopped only to wait for work in the background."""
    transcript: str = ""
    messages: tuple[tuple[str, str], ...] = ()
    """Who spoke and what they said, from a host that has no transcript file."""
    last_message: str = ""
    takes_context: bool = True
    misses_session_start: bool = False
    can_continue: bool = True
    can_ask: bool = False
    can_rewrite: bool = False
    """Without skipping the user's approval."""


class Answer(NamedTuple):
    """At most one field is set. With none, slopscan has no opinion."""

    context: str = ""
    deny: str = ""
    ask: str = ""
    rewrite: str = ""
    follow_up: str = ""


SILENCE = Answer()
