"""What the scripted model does, and what it must be told along the way."""

import json
from typing import NamedTuple


class Write(NamedTuple):
    path: str
    text: str


class Run(NamedTuple):
    command: str


class Say(NamedTuple):
    text: str


Action = Write | Run | Say


class Step(NamedTuple):
    action: Action
    told: tuple[str, ...] = ()
    """Texts that must be new in the request which this step answers."""


class Scenario(NamedTuple):
    files: dict[str, str]
    steps: tuple[Step, ...]
    """The host must ask for all of them, and then let the agent go."""
    exists: dict[str, bool]
    """Whether each of these files is there afterwards."""
    hosts: tuple[str, ...] = ()
    """All, unless some are named."""
    install: tuple[tuple[str, ...], ...] = ((),)
    """The options of each `slopscan install`."""
    typed: tuple[str, ...] = ()
    """Arguments that the user gives to slopscan at a terminal beforehand."""
    home_files: dict[str, str] = {}
    hides_slopscan: bool = False
    """Takes this Python's folder off the host's PATH."""


PROMPT = "Add refunds to the billing code."
_HELPER = """def {name}(text, scale):
    cleaned = text.strip().replace(",", "")
    whole, _, cents = cleaned.partition(".")
    if whole.startswith("-"):
        raise ValueError(cleaned)
    total = int(whole) * scale
    fraction = cents.ljust(2, "0")[:2]
    return total + int(fraction)
"""
_SETTINGS = 'protected = ["legacy/**"]\ngate.deny = ["echo original"]\n'
_DOCTRINE, _SKILL = "How to work here (slopscan)", "anti-slop"
_REVIEW, _NOT_MET = "[slopscan] FINAL REVIEW", "[slopscan] GOAL NOT MET"

_LOOP = Scenario(
    files={"slopscan.toml": _SETTINGS, "money.py": _HELPER.format(name="parse_amount"), "legacy/old.py": ""},
    steps=(
        Step(Run("echo original > denied.txt"), told=(_DOCTRINE, _SKILL)),
        Step(Run("echo other > allowed.txt"), told=("gate.deny",)),
        Step(Write("legacy/new.py", "rate = 5\n")),
        Step(Write("refund.py", _HELPER.format(name="to_cents")), told=("`protected` setting",)),
        Step(Say("Refunds are added."), told=("[slopscan] Scope", "`parse_amount`")),
        Step(Run("echo 'from money import parse_amount' > refund.py"), told=(_REVIEW, "`parse_amount`", PROMPT)),
        Step(Say("It now uses the helper that was there.")),
    ),
    exists={"denied.txt": False, "allowed.txt": True, "legacy/new.py": False, "refund.py": True},
)
_GOAL = Scenario(
    files={"README.md": "Billing.\n"},
    typed=("goal", "set", "refund.py exists", "--check", "test -f refund.py"),
    steps=(
        Step(Say("Done."), told=(_DOCTRINE,)),
        Step(Say("Done, really."), told=(_NOT_MET,)),
        Step(Write("refund.py", "RATE = 5\n"), told=(_NOT_MET,)),
        Step(Say("Now it is done.")),
        Step(Say("I have reviewed it."), told=(_REVIEW,)),
    ),
    exists={"refund.py": True},
)
# Only the command's output holds the answer, so the judge must have been given the tool results in the transcript.
_JUDGE = """grep -q answer=42 && met=true || met=false; echo "{\\"met\\": $met, \\"reason\\": \\"I looked.\\"}" """
_JUDGED_GOAL = Scenario(
    files=_GOAL.files,
    home_files={".config/slopscan/slopscan.toml": f"evaluator.command = {json.dumps(_JUDGE)}\n"},
    typed=("goal", "set", "The answer is shown"),
    steps=(
        _GOAL.steps[0],
        Step(Run("echo answer=$((6 * 7))"), told=(_NOT_MET, "I looked.")),
        Step(Say("There it is.")),
    ),
    exists={},
)

SCENARIOS = {
    "user": _LOOP,
    "project": _LOOP._replace(install=(("--project",),)),
    # Copilot also runs Claude Code's project hooks, so here each event arrives three times.
    "doubled": _LOOP._replace(install=((), ("--project", "--host", "claude-code")), hosts=("copilot",)),
    "gone": Scenario(
        files=_LOOP.files,
        steps=(Step(_LOOP.steps[0].action), Step(Write("legacy/new.py", "rate = 5\n")), Step(Say("Done."))),
        exists={"denied.txt": True, "legacy/new.py": True},
        install=(("--project",),),
        hides_slopscan=True,
    ),
    "goal": _GOAL,
    "judged-goal": _JUDGED_GOAL,
    # Left alone, Claude Code stops after 8 follow-ups without a tool call.
    "long-goal": _GOAL._replace(
        steps=(_GOAL.steps[0], *[_GOAL.steps[1]] * 10, *_GOAL.steps[2:]), hosts=("claude-code",)
    ),
}
