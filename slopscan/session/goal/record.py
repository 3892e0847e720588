"""A workspace's goal as it is stored, in the user's state folder."""

from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from slopscan.errors import ScanError
from slopscan.folders import write_atomically
from slopscan.session.conversation import Snapshot
from slopscan.session.workspace import Workspace


class Goal(Struct):
    condition: str
    check: str
    max_turns: int
    check_seconds: int
    pressed_at: float
    """When it was set, or last sent the agent back."""
    base: Snapshot | None = None
    is_active: bool = True
    conversation: str | None = None
    """The first one to stop takes the goal."""
    turns: int = 0
    verdict: str = "not judged yet"
    told_of: list[str] = []
    """The fingerprints of the shortcuts that the agent was told of."""
    version: int = 1


class Verdict(NamedTuple):
    met: bool
    reason: str


def goal_folder(workspace: Workspace) -> Path:
    return workspace.state / "goal"


def read_goal(workspace: Workspace) -> Goal | None:
    path = goal_folder(workspace) / "goal.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Goal) if path.exists() else None
    except msgspec.DecodeError as error:
        raise ScanError(f"The stored goal is damaged ({error}). Delete {path}.") from error


def write_goal(workspace: Workspace, goal: Goal) -> None:
    write_atomically(goal_folder(workspace) / "goal.json", msgspec.json.encode(goal))
