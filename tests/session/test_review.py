"""One review, of what this turn introduced."""

import json
import os
import subprocess
import time

import pytest

from slopscan.session.conversation import conversation_folder
from slopscan.session.housekeeping import warm_cache
from slopscan.session.workspace import Workspace
from tests.agent import Agent
from tests.samples import TWO_WAYS, parser, pointless
from tests.scratch import ScratchRepository

COPY = parser("to_cents", "raw")


def touched(review):
    return next(line for line in review.splitlines() if line.startswith("Touched: ")).removeprefix("Touched: ")


def test_one_review_then_one_reminder_then_release(agent, repo):
    agent.prompt("Add refunds.").declare(intent="Refund in cents", files=["refund.py"], acceptance=["tests pass"])
    repo.write({"refund.py": COPY, "extra.txt": "x"})
    review = agent.stop()
    for part in (
        "FINAL REVIEW",
        "repeats `parse_amount` (money.py:1)",
        "tests pass",
        "not declared: extra.txt",
        "Wiring",
    ):
        assert part in review
    assert review.index("Refund in cents") < review.index("Add refunds.")
    assert "Still standing: 1 error" in agent.stop(again=True)
    assert agent.stop(again=True) == agent.stop() == agent.prompt("Thanks").stop() == ""


def test_a_mended_finding_releases_the_agent_and_is_counted_once(agent, repo):
    agent.prompt().edit("refund.py", COPY + TWO_WAYS)
    assert "duplicate-function" in agent.stop()
    repo.write({"refund.py": TWO_WAYS})
    assert agent.stop(again=True) == agent.stop() == ""
    totals = json.loads(repo.run("stats", "--format=json").stdout)
    assert totals["turns"] == 1
    assert {"rule": "duplicate-function", "raised": 1, "fixed": 1, "left": 0} in totals["rules"]
    assert {"rule": "identical-branches", "raised": 1, "fixed": 0, "left": 1} in totals["rules"]


def test_the_users_uncommitted_work_is_out_even_in_the_same_file(agent, repo):
    repo.write({"shop.py": pointless(), "draft.py": COPY})
    assert agent.prompt("What does this do?").stop() == ""
    agent.prompt()
    repo.write({"shop.py": pointless() + TWO_WAYS})
    review = agent.stop()
    assert "shop.py:4" in review
    assert "shop.py:3" not in review
    assert touched(review) == "shop.py"


def test_commits_made_in_the_turn_are_in(agent, repo):
    agent.prompt()
    repo.git("checkout", "--quiet", "-b", "work")
    repo.commit({"refund.py": COPY}).git("checkout", "--quiet", "main")
    repo.git("checkout", "--quiet", "work")
    assert "refund.py:1" in agent.stop()


def test_what_a_branch_switch_brought_is_out(agent, repo):
    repo.git("checkout", "--quiet", "-b", "theirs")
    repo.commit({"theirs.py": COPY}).git("checkout", "--quiet", "main")
    agent.prompt()
    repo.git("checkout", "--quiet", "theirs")
    assert agent.stop() == ""


def test_what_a_rebase_brought_is_out_even_in_the_same_file(agent, repo):
    padding = "".join(f"limit{n} = {n}\n" for n in range(9))
    repo.commit({"shop.py": padding}).git("checkout", "--quiet", "-b", "theirs")
    repo.commit({"shop.py": pointless() + padding, "theirs.py": COPY}).git("checkout", "--quiet", "main")
    repo.commit({"earlier.py": "fee = 2 if late else 2\n"})
    agent.prompt()
    repo.commit({"shop.py": padding + TWO_WAYS}).git("rebase", "--quiet", "theirs")
    review = agent.stop()
    assert touched(review) == "shop.py"
    assert "shop.py:13" in review
    assert "shop.py:3" not in review


def test_an_interrupted_turn_carries_forward(agent, repo):
    agent.prompt()
    repo.write({"refund.py": COPY})
    assert "refund.py:1" in agent.prompt("Go on.").stop()


def test_the_users_edits_after_an_abort_stay_theirs(agent, repo):
    agent.options = ["--host", "cursor"]
    agent.prompt()
    repo.write({"refund.py": COPY})
    assert agent.send("stop", status="aborted") == {}
    repo.write({"mine.py": TWO_WAYS})
    assert touched(agent.prompt("Go on.").send("stop", status="completed")["followup_message"]) == "refund.py"


def test_without_a_prompt_the_review_says_what_it_covers(agent, repo):
    repo.write({"early.py": TWO_WAYS})
    assert "since HEAD" in Agent(repo, "unannounced").stop()
    agent.start()
    repo.write({"refund.py": COPY})
    review = agent.stop()
    assert "since the session started" in review
    assert touched(review) == "refund.py"


def test_an_inner_repository_is_named_as_not_reviewed(agent, repo):
    inner = ScratchRepository(repo.root / "plugin").commit({"a.py": ""})
    agent.prompt()
    inner.write({"a.py": TWO_WAYS})
    assert "Not reviewed, as it is a repository of its own: plugin" in agent.stop()


def test_two_sessions_keep_their_own_requests(agent, repo):
    agent.prompt("Add refunds.").declare(intent="Refunds")
    agent.edit("refund.py", "x = 1\n")
    other = Agent(repo, "two").prompt("Rename the shop.")
    assert other.contract["intent"] == ""
    review = agent.stop()
    assert "Intent: Refunds" in review
    assert "Another session" in review
    assert "Rename the shop." not in review


def test_two_hook_files_give_one_review_and_one_reminder(agent, repo):
    echo = Agent(repo)
    echo.options = [*agent.options, "--project"]
    agent.prompt()
    echo.prompt()
    repo.write({"refund.py": COPY})
    assert [bool(one.stop(again)) for again in (False, True, True) for one in (agent, echo)] == [1, 0, 1, 0, 0, 0]


def test_a_setting_limits_reviews_to_turns_with_findings(agent, repo):
    repo.commit({"slopscan.toml": 'review = "findings"'})
    agent.prompt()
    repo.write({"notes.txt": "six"})
    assert agent.stop() == ""
    agent.prompt()
    repo.write({"refund.py": COPY})
    assert "duplicate-function" in agent.stop()


def test_a_huge_turn_still_fits(agent, repo):
    agent.prompt("Do it all. " * 5000).declare(intent="\x01é" * 9000, files=[f"d{n}" * 99 for n in range(99)])
    repo.write({f"folder{n}/module.py": TWO_WAYS * 3 for n in range(100)})
    review = agent.stop()
    assert len(review) < 9000
    assert "identical-branches" in review
    assert "`slopscan explain` has all 40" in review


def test_a_scan_that_fails_is_not_called_clean(repo):
    agent = Agent(repo.commit({"slopscan.toml": "exclde = []"})).prompt()
    repo.write({"a.py": TWO_WAYS})
    assert "The scan did not finish (slopscan.toml: there is no setting `exclde`" in agent.stop()
    assert agent.stop(again=True) == ""


def test_without_a_place_for_state_no_review_can_repeat(agent, repo, isolated_user):
    (isolated_user / ".local").write_text("A file stands where the folder should be.")
    repo.write({"refund.py": COPY})
    assert agent.prompt().stop() == ""
    assert "smallest diff" in agent.start()


@pytest.mark.parametrize("first_event", [Agent.start, Agent.prompt])
def test_old_conversations_are_swept(agent, repo, first_event):
    agent.prompt()
    eight_days_ago = time.time() - 8 * 86_400
    os.utime(conversation_folder("one"), (eight_days_ago, eight_days_ago))
    first_event(Agent(repo, "two"))
    assert not conversation_folder("one").exists()


def test_a_person_can_print_the_review(agent, repo):
    repo.write({"refund.py": COPY})
    assert "repeats `parse_amount`" in repo.run("review").stdout


@pytest.mark.parametrize("folder", ["plugin", ".."])
def test_the_turn_is_reviewed_wherever_the_agent_has_wandered(agent, repo, folder):
    ScratchRepository(repo.root / "plugin").commit({"a.py": ""})
    agent.prompt()
    repo.write({"refund.py": COPY})
    assert "refund.py:1" in agent.stop(cwd=str(repo.root / folder))


def test_a_linked_worktree_that_the_agent_moved_into_is_reviewed_itself(agent, repo):
    agent.prompt()
    repo.git("worktree", "add", "--quiet", "trees/one")
    repo.write({"trees/one/refund.py": COPY})
    assert touched(agent.stop(cwd=str(repo.root / "trees" / "one"))) == "refund.py"


def test_what_a_pull_brought_is_out(agent, repo, tmp_path):
    theirs = ScratchRepository(tmp_path / "theirs")
    theirs.git("pull", "--quiet", str(repo.root))
    theirs.commit({"theirs.py": COPY})
    agent.prompt()
    repo.commit({"mine.py": TWO_WAYS}).git("pull", "--quiet", "--no-rebase", "--no-edit", str(theirs.root))
    assert touched(agent.stop()) == "mine.py"


def test_a_protected_file_written_through_the_shell_is_named(agent, repo):
    repo.commit({"slopscan.toml": 'protected = ["legacy/**"]'})
    agent.prompt()
    repo.write({"legacy/a.py": "", "b.py": ""})
    assert "`protected` setting forbids changing legacy/a.py." in agent.stop()


def test_each_turn_is_counted_once_even_if_it_leaves_nothing_to_review(agent, repo):
    agent.prompt().edit("refund.py", COPY)
    repo.write({"refund.py": None})
    assert agent.stop() == agent.stop() == agent.prompt("Why?").stop() == ""
    totals = json.loads(repo.run("stats", "--format=json").stdout)
    assert totals["turns"] == 2
    assert totals["rules"] == [{"rule": "duplicate-function", "raised": 1, "fixed": 1, "left": 0}]


def test_a_turn_touches_nothing_of_gits_but_the_exclude_file(agent, repo):
    def stored():
        return {path: path.read_bytes() for path in (repo.root / ".git").rglob("*") if path.is_file()}

    repo.write({"staged.py": ""}).git("add", "staged.py")
    repo.write({"notes.txt": "mine", "untracked.py": ""})
    before = stored()
    agent.start()
    agent.prompt().edit("refund.py", COPY)
    assert "FINAL REVIEW" in agent.stop()
    assert stored() == before | {repo.root / ".git" / "info" / "exclude": b"/.scope.json\n"}


def test_a_large_repository_s_cache_is_warmed_once_and_no_edit_waits_for_it(agent, repo, monkeypatch):
    started = []
    with monkeypatch.context() as patched:
        patched.setattr(subprocess, "Popen", lambda command, **_: started.append(command))
        for files in (299, 300, 300):
            warm_cache(Workspace(repo.root), files)
    (command,) = started
    assert "duplicate-function" not in agent.prompt().edit("refund.py", COPY)
    subprocess.run(command, cwd=repo.root, check=True)
    monkeypatch.setattr("slopscan.engine.loading.analyse", None)
    assert repo.scan(all=True).summary.files == 2
    assert "duplicate-function" in agent.edit("refund.py", COPY)
