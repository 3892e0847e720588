"""What is remembered of one conversation from hook to hook."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum, auto
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from slopscan.folders import state_folder, write_atomically
from slopscan.session.events import Request
from slopscan.session.log import log_failure
from slopscan.session.workspace import Workspace, folder_name
from slopscan.settings_files import read_text

_LOCK_SECONDS = 600
"""Longer than any hook holds it. The waiting hook's own deadline comes first."""


class Snapshot(Struct, frozen=True):
    """The working tree at one moment, as its differences from a commit."""

    commit: str | None
    overlay: dict[str, str | None] = {}
    """The blob id of each file that differed; None for one that was deleted."""
    nested: dict[str, int] = {}
    """A digest of each submodule or inner repository."""
    moves: int = 0
    """How many entries the reflog of HEAD had."""
    time: float = 0


class Origin(StrEnum):
    PROMPT = auto()
    SESSION = auto()
    LAST_STOP = auto()
    HEAD = auto()


class Phase(StrEnum):
    IDLE = auto()
    WORKING = auto()
    REVIEWED = auto()
    REMINDED = auto()


class State(Struct):
    phase: Phase = Phase.IDLE
    base: Snapshot | None = None
    origin: Origin = Origin.HEAD
    last_stop: Snapshot | None = None
    """The tree when the turn was reviewed or aborted."""
    contract: dict[str, Any] = {}
    raised: dict[str, str] = {}
    """The rule of each finding that the agent was told of in this turn, by fingerprint."""
    pending: list[str] = []
    """Context that waits for a hook which can deliver it."""
    has_doctrine: bool = False
    channels: dict[str, tuple[str, bool]] = {}
    """For each event, the channel that is listened to, and whether another has spoken since it last did."""


class Conversation:
    def __init__(self, identity: str, workspace: Workspace) -> None:
        self.identity = identity
        self.workspace = workspace
        self.folder = conversation_folder(identity)
        self.state = State()

    def load(self) -> None:
        try:
            self.state = msgspec.json.decode(self._file.read_bytes(), type=State) if self._file.exists() else State()
        except msgspec.DecodeError as error:
            log_failure("conversation state", error)

    def save(self) -> None:
        write_atomically(self._file, msgspec.json.encode(self.state))

    def settle_here(self) -> None:
        write_atomically(self.folder / "root", json.dumps(str(self.workspace.root)).encode())

    def is_echo(self, request: Request) -> bool:
        """Whether another channel delivers this event too. One that falls silent is replaced."""
        listened, was_passed_over = self.state.channels.get(request.event, (request.channel, False))
        echoes = listened != request.channel and not was_passed_over
        self.state.channels[request.event] = (listened, True) if echoes else (request.channel, False)
        return echoes

    @property
    def _file(self) -> Path:
        return self.folder / f"{folder_name(str(self.workspace.root))}.json"


def conversation_folder(identity: str) -> Path:
    return state_folder() / "conversations" / folder_name(identity)


def settled_workspace(identity: str, here: Workspace) -> Workspace:
    """Where the turn began, if the agent has since wandered into an inner repository or out of any."""
    root = read_text(conversation_folder(identity) / "root")
    settled = Workspace(Path(json.loads(root))) if root and identity else here
    has_wandered = not here.is_repository or any(one.root == settled.root for one in here.and_enclosing())
    return settled if has_wandered else here


@contextmanager
def opened(identity: str, workspace: Workspace) -> Iterator[Conversation]:
    """Holds the conversation against other hooks, and saves it at the end."""
    conversation = Conversation(identity, workspace)
    with locked(conversation.folder):
        conversation.load()
        yield conversation
        conversation.save()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    # SQLite's lock works on every platform, dies with its process, and loads in a tenth of filelock's time.
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "lock", timeout=_LOCK_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
