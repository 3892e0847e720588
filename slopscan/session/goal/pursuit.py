"""What the stop hook does about a goal."""

import time

from slopscan.errors import ScanError
from slopscan.findings import Finding
from slopscan.session.deadline import Deadline
from slopscan.session.events import MARKER, MAX_CHARACTERS, Request
from slopscan.session.goal.check import run_check
from slopscan.session.goal.evaluator import chosen_evaluator, evaluate
from slopscan.session.goal.record import Goal, Verdict, goal_folder, read_goal, write_goal
from slopscan.session.goal.transcript import transcript_tail
from slopscan.session.log import log_failure, log_note
from slopscan.session.snapshots import Snapshots
from slopscan.session.workspace import Workspace
from slopscan.wording import counted

_SECONDS = 520
_SHORTCUT_RULES = ("weakened-test", "silenced-check")


def claim_goal(request: Request, workspace: Workspace) -> Goal | None:
    """The active goal, unless another conversation has taken it or this host cannot be sent back."""
    try:
        goal = read_goal(workspace)
    except ScanError as error:
        log_failure("goal", error)
        return None
    if not (goal and goal.is_active and request.can_continue) or goal.conversation not in (None, request.conversation):
        return None
    goal.conversation = request.conversation
    goal.verdict = "the judge was interrupted"
    write_goal(workspace, goal)
    return goal


def pursue(goal: Goal, request: Request, workspace: Workspace, deadline: Deadline) -> str:
    """The follow-up, or nothing when the agent may stop."""
    deadline.allow(_SECONDS)
    follow_up = _judge(goal, request, workspace)
    current = read_goal(workspace)
    # The user may have cleared or replaced it while the judge ran.
    if not (current and current.is_active and current.pressed_at == goal.pressed_at):
        return ""
    if follow_up:
        goal.turns, goal.pressed_at = goal.turns + 1, time.time()
    elif not goal.verdict.startswith("met"):
        is_judge_broken = goal.is_active and not request.is_aborted
        (log_failure if is_judge_broken else log_note)("goal", goal.verdict)
    write_goal(workspace, goal)
    return follow_up


def _judge(goal: Goal, request: Request, workspace: Workspace) -> str:
    if request.is_aborted:
        goal.verdict = "not judged, as the turn was aborted"
        return ""
    try:
        verdict = _verdict(goal, request, workspace)
    except Exception as error:
        goal.verdict = f"not judged, as the judge failed: {error}"
        return ""
    shortcuts = _new_shortcuts(goal, workspace)
    goal.verdict = f"{'met' if verdict.met and not shortcuts else 'not met'}: {verdict.reason}"
    if verdict.met and not shortcuts:
        goal.is_active = False
    elif goal.turns >= goal.max_turns:
        goal.is_active, goal.verdict = (
            False,
            f"given up at its cap of {counted(goal.max_turns, 'turn')}, {goal.verdict}",
        )
    goal.told_of += [finding.fingerprint for finding in shortcuts]
    return _follow_up(goal, verdict, shortcuts) if goal.is_active else ""


def _verdict(goal: Goal, request: Request, workspace: Workspace) -> Verdict:
    if goal.check:
        return run_check(goal, workspace.root)
    transcript = transcript_tail(request.transcript, request.last_message, request.messages)
    return evaluate(chosen_evaluator(workspace), goal.condition, transcript)


def _new_shortcuts(goal: Goal, workspace: Workspace) -> list[Finding]:
    if goal.base is None:
        return []
    try:
        snapshots = Snapshots(workspace.root, goal_folder(workspace))
        findings = snapshots.scan(snapshots.base_from(goal.base), select=_SHORTCUT_RULES).findings
    except Exception as error:
        log_failure("goal's scan for shortcuts", error)
        return []
    return [finding for finding in findings if finding.fingerprint not in goal.told_of]


def _follow_up(goal: Goal, verdict: Verdict, shortcuts: list[Finding]) -> str:
    from slopscan.report.text import finding_line

    lines = [
        f"{MARKER} GOAL NOT MET (turn {goal.turns + 1} of {goal.max_turns}). Keep working towards: {goal.condition}"
    ]
    if shortcuts:
        lines.append("Weakening a test or silencing a check does not meet a goal. Undo these, or tell the user why:")
        lines += map(finding_line, shortcuts[:4])
    return "\n".join([*lines, f"The judge: {verdict.reason}"])[:MAX_CHARACTERS]
