"""Setting and clearing a goal, and who may."""

import os
import re
import shutil
import sys
import time

from slopscan.errors import ScanError
from slopscan.patterns import regex
from slopscan.session.goal.check import own_scan
from slopscan.session.goal.evaluator import chosen_evaluator
from slopscan.session.goal.record import Goal, goal_folder, read_goal, write_goal
from slopscan.session.snapshots import Snapshots
from slopscan.session.workspace import Workspace

MAX_CONDITION = 4000
DEFAULT_TURNS = 100
DEFAULT_CHECK_SECONDS = 300
MAX_CHECK_SECONDS = 450
"""With the review that may follow, this fits the 600 seconds that hosts are told to allow."""
_STATED_CAP = regex(r"\bstop after (\d+) turns?\b", re.IGNORECASE)
# Some hosts run an agent's commands under a pseudo-terminal. They set one of these.
_AGENT_VARIABLES = (
    *("CLAUDECODE", "CURSOR_AGENT", "GEMINI_CLI", "COPILOT_CLI", "COPILOT_AGENT", "OPENCODE", "AI_AGENT"),
    *("CODEX_THREAD_ID", "CODEX_SANDBOX", "DEVIN_PROJECT_DIR"),
)


def set_goal(
    workspace: Workspace,
    condition: str,
    check: str = "",
    max_turns: int | None = None,
    check_seconds: int = DEFAULT_CHECK_SECONDS,
) -> Goal:
    condition, check = condition.strip(), check.strip()
    if max_turns is None:
        stated = _STATED_CAP.search(condition)
        max_turns = int(stated[1]) if stated else DEFAULT_TURNS
    if not 0 < len(condition) <= MAX_CONDITION:
        raise ScanError(f"A condition has 1 to {MAX_CONDITION:,} characters; this one has {len(condition):,}.")
    if max_turns < 1 or not 0 < check_seconds <= MAX_CHECK_SECONDS:
        raise ScanError(f"A goal needs at least one turn, and its check 1 to {MAX_CHECK_SECONDS} seconds.")
    _require_the_user(workspace, "replace")
    if check:
        _require_trust(workspace, check)
    else:
        chosen_evaluator(workspace)
    folder = goal_folder(workspace)
    shutil.rmtree(folder / "blobs", ignore_errors=True)
    base = Snapshots(workspace.root, folder).take() if workspace.is_repository else None
    goal = Goal(condition, check, max_turns, check_seconds, time.time(), base)
    write_goal(workspace, goal)
    return goal


def clear_goal(workspace: Workspace) -> bool:
    """Whether there was one to clear."""
    _require_the_user(workspace, "clear")
    goal = read_goal(workspace)
    if not goal or not goal.is_active:
        return False
    goal.is_active, goal.verdict = False, "cleared"
    write_goal(workspace, goal)
    return True


def _require_the_user(workspace: Workspace, verb: str) -> None:
    goal = read_goal(workspace)
    if goal and goal.is_active and not _is_terminal() and workspace.last_prompt()[0] <= goal.pressed_at:
        raise ScanError(f"A goal is active, and only the user may {verb} it: from a terminal, or with a new prompt.")


def _require_trust(workspace: Workspace, check: str) -> None:
    is_quoted = re.search(rf"(?<![\w./-]){re.escape(check)}(?![\w/-]|\.\w)", workspace.last_prompt()[1])
    if not (is_quoted or own_scan(check) or _is_terminal()):
        raise ScanError(
            "The hook would run this check outside the host's sandbox and approval, so it must be set from a terminal,"
            " appear word for word in the user's last prompt, or be a slopscan scan. No goal was set."
        )


def _is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and not any(map(os.environ.get, _AGENT_VARIABLES))
