import json
import os
import pty
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from slopscan.session.goal.check import run_check
from slopscan.session.goal.keeping import _AGENT_VARIABLES
from slopscan.session.goal.record import goal_folder, read_goal
from slopscan.session.log import log_file, recent_failures
from slopscan.session.workspace import Workspace
from tests.agent import Agent
from tests.samples import TWO_WAYS


def has_ended(process_id):
    status = Path("/proc", process_id.strip(), "status")
    return not status.exists() or "zombie" in status.read_text()


@pytest.fixture
def goal(repo, monkeypatch):
    """Runs `slopscan goal`, by default as a person at a terminal."""
    for name in _AGENT_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    ends = pty.openpty()
    yield lambda *words, terminal=True: repo.run("goal", *words, **({"stdin": ends[1]} if terminal else {"input": ""}))
    for end in ends:
        os.close(end)


def test_sent_back_until_the_check_passes_then_reviewed_once(agent, repo, goal):
    assert goal("set", "It is done", "--check", "cat done.txt").stdout == "GOAL_ACTIVE: It is done\n"
    agent.prompt()
    repo.write({"first.py": TWO_WAYS})
    follow_up = agent.stop()
    assert "GOAL NOT MET (turn 1 of 100)" in follow_up
    assert "No such file" in follow_up
    assert "turn 2" in agent.prompt(follow_up).stop(again=True)
    assert "Turns: 2 of 100" in goal().stdout
    repo.write({"done.txt": ""})
    assert "first.py:1" in agent.stop(again=True)
    assert agent.stop(again=True) == ""
    assert "Last verdict: met" in goal("status").stdout
    assert repo.git("status", "--porcelain").split() == ["??", "done.txt", "??", "first.py"]


def test_the_cap_in_the_condition_lets_the_agent_go(agent, goal):
    goal("set", "Never, or stop after 2 turns", "--check", "false")
    assert [bool(agent.stop(again=turn > 0)) for turn in range(4)] == [True, True, False, False]
    assert "cap of 2 turns" in goal().stdout
    assert "cap of 2 turns" in log_file().read_text()
    assert recent_failures(1) == []


def test_an_aborted_turn_is_let_go(agent, goal):
    goal("set", "Never", "--check", "false")
    agent.options = ["--host", "cursor"]
    assert agent.send("stop", status="aborted") == {}
    assert "aborted" in goal().stdout


def test_only_the_first_conversation_to_stop_is_held(agent, repo, goal):
    goal("set", "Never", "--check", "false")
    assert [bool(one.stop()) for one in (agent, Agent(repo, "two"), agent)] == [True, False, True]


def test_the_time_limit_ends_the_checks_children(agent, repo, goal):
    goal("set", "Never", "--check", "sleep 600 & echo $! > child; wait", "--check-seconds", "1")
    assert "was stopped after 1 s" in agent.stop()
    assert has_ended((repo.root / "child").read_text())


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_host_that_ends_the_hook_ends_the_check(repo, goal, ending):
    os.mkfifo(repo.root / "started")
    goal("set", "Never", "--check", "echo $$ > started; exec sleep 30")
    command = [sys.executable, "-m", "slopscan", "hook", "stop", "--host=codex"]
    with subprocess.Popen(command, cwd=repo.root, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as hook:
        hook.stdin.write(b"{}")
        hook.stdin.close()
        check = (repo.root / "started").read_text()
        hook.send_signal(ending)
        assert (hook.stderr.read(), hook.wait()) == (b"", 0)
    assert has_ended(check)
    assert "interrupted" in goal().stdout


@pytest.mark.parametrize(
    ("check", "is_trusted"),
    [
        ("make test", True),
        ("slopscan --all --gate", True),
        ("make tes", False),
        ("make test; touch owned", False),
        ("slopscan --all --gate --output owned", False),
        ("slopscan --gate && touch owned", False),
        ("slopscan --gate $(ls)", False),
        ("slopscan --gate 'a $b'", True),
    ],
)
def test_an_agent_may_only_set_a_check_that_the_user_wrote(agent, goal, check, is_trusted):
    agent.prompt("Go on until `make test` passes.").declare(prompt=check)
    done = goal("set", "Green", "--check", check, terminal=False)
    assert (done.returncode, "outside the host's sandbox" in done.stderr) == ((0, False) if is_trusted else (2, True))


def test_an_agents_pseudo_terminal_is_no_terminal(goal, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI", "1")
    assert goal("set", "Green", "--check", "make test").returncode == 2


def test_only_the_user_clears_or_replaces_a_goal(agent, goal):
    goal("set", "Never", "--check", "false")
    agent.prompt(agent.prompt().stop())
    assert "only the user" in goal("clear", terminal=False).stderr
    assert "only the user" in goal("set", "Easy", "--check", "slopscan --gate", terminal=False).stderr
    agent.prompt("Drop the goal.")
    assert goal("clear", terminal=False).stdout == "The goal is cleared.\n"
    assert agent.stop() == ""


@pytest.mark.parametrize(
    ("words", "cause"),
    [(["Good"], "Nothing could judge"), (["x" * 4001, "--check=true"], "4,000"), (["x", "--max-turns=0"], "one turn")],
)
def test_a_goal_that_cannot_work_is_refused_at_once(goal, words, cause):
    assert cause in goal("set", *words).stderr
    assert goal().stdout == "No goal is active.\n"


def test_a_repository_cannot_choose_the_evaluator(repo, goal):
    repo.write({"slopscan.toml": 'evaluator.command = "touch owned"'})
    assert goal("set", "Good").returncode == 2


def test_a_skipped_test_is_named_once_although_the_check_passes(agent, repo, goal):
    test = "def test_total():\n    assert total([2, 3]) == 5\n"
    repo.commit({"test_shop.py": f"import pytest\n\n{test}"})
    goal("set", "Green", "--check", "true")
    agent.prompt()
    repo.write({"test_shop.py": f"import pytest\n\n@pytest.mark.skip\n{test}"})
    follow_up = agent.stop()
    assert "GOAL NOT MET" in follow_up
    assert "weakened-test" in follow_up
    assert "FINAL REVIEW" in agent.stop(again=True)


def test_a_sweep_sets_the_goal_of_a_clean_rescan(agent, repo):
    repo.commit({"shop/a.py": TWO_WAYS})
    assert "GOAL_ACTIVE:" in repo.run("sweep", "shop", "--goal", input="").stdout
    assert "shop/a.py:1:8 warning identical-branches" in agent.prompt().stop()
    repo.write({"shop/a.py": "rate = 5\n"})
    assert "FINAL REVIEW" in agent.stop(again=True)


def test_a_command_as_the_evaluator(agent, goal, tmp_path, monkeypatch):
    judge = tmp_path / "judge.py"
    judge.write_text(
        "import json, os, sys\n"
        "print(json.dumps({'met': 'Shipped.' in sys.stdin.read(), 'reason': 'hooks=' + os.environ['HOOKS_ENFORCE']}))"
    )
    monkeypatch.setenv("SLOPSCAN_GOAL_COMMAND", f"{sys.executable} {judge}")
    goal("set", "It ships")
    assert "hooks=0" in agent.stop(last_assistant_message="Nearly.")
    judge.write_text(f"print({json.dumps({'met': 'yes'})!r})")
    assert agent.stop(again=True, last_assistant_message="Shipped.") == ""
    assert "holds no verdict" in goal().stdout


def test_a_users_scan_with_a_glob_goes_to_the_shell(agent, goal, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    goal("set", "Clean", "--check", "slopscan --gate *.py")
    assert agent.stop() == ""


def test_its_own_scan_imports_nothing_from_the_repository(agent, repo, goal, monkeypatch):
    goal("set", "Clean", "--check", "slopscan --gate")
    repo.commit({"slopscan/__init__.py": "open('imported', 'w')"})
    monkeypatch.setenv("PYTHONPATH", ".")
    assert run_check(read_goal(Workspace(repo.root)), repo.root).met
    assert not (repo.root / "imported").exists()


def test_a_damaged_goal_holds_up_no_review(agent, repo, goal):
    goal("set", "Never", "--check", "false")
    (goal_folder(Workspace(repo.root)) / "goal.json").write_text("{")
    agent.prompt()
    repo.write({"a.py": TWO_WAYS})
    assert "FINAL REVIEW" in agent.stop()
    assert "goal is damaged" in recent_failures(1)[0]


def test_a_silenced_check_is_named_although_the_check_passes(agent, repo, goal):
    repo.commit({"shop.py": "import os\n"})
    goal("set", "Lint is clean", "--check", "true")
    agent.prompt()
    repo.write({"shop.py": "import os  # noqa\n"})
    assert "silenced-check" in agent.stop()
