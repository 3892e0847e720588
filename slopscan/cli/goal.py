import argparse
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.session.goal.keeping import DEFAULT_CHECK_SECONDS, DEFAULT_TURNS, clear_goal, set_goal
from slopscan.session.goal.record import read_goal
from slopscan.session.workspace import Workspace
from slopscan.wording import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["set", "status", "clear"], default="status")
    parser.add_argument("condition", nargs="*", metavar="CONDITION", help="for `set`: what must hold")
    parser.add_argument("--check", metavar="CMD", default="", help="a command that exits 0 when it holds")
    parser.add_argument("--max-turns", metavar="N", type=int, help=f"times to send the agent back ({DEFAULT_TURNS})")
    parser.add_argument(
        "--check-seconds", metavar="N", type=int, default=DEFAULT_CHECK_SECONDS, help="the check's limit (%(default)s)"
    )


def run(arguments: argparse.Namespace) -> int:
    try:
        text = _act(arguments, Workspace(Path.cwd()))
    except OSError as error:
        raise ScanError(f"Cannot keep the goal in the user's state folder: {error}.") from error
    print("\n".join(map(printable, text.splitlines())))
    return 0


def _act(arguments: argparse.Namespace, workspace: Workspace) -> str:
    if arguments.action == "set":
        condition = " ".join(arguments.condition)
        stated = set_goal(workspace, condition, arguments.check, arguments.max_turns, arguments.check_seconds)
        return f"GOAL_ACTIVE: {stated.condition}"
    if arguments.action == "clear":
        return "The goal is cleared." if clear_goal(workspace) else "No goal is active."
    if (goal := read_goal(workspace)) is None:
        return "No goal is active."
    heading = "GOAL_ACTIVE:" if goal.is_active else "No goal is active. The last was:"
    judge = goal.check or "the evaluator model"
    turns = f"{goal.turns} of {goal.max_turns}"
    return f"{heading} {goal.condition}\nJudge: {judge}\nTurns: {turns}\nLast verdict: {goal.verdict}"
