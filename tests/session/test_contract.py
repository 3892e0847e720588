"""The doctrine, the scope contract, and what happens around an edit."""

import pytest

from slopscan.folders import shipped_folder
from slopscan.session.log import recent_failures
from tests.samples import TWO_WAYS, parser
from tests.scratch import ScratchRepository


def test_the_doctrine_is_short_and_has_no_notice_by_default(agent):
    doctrine = agent.start()
    assert doctrine == (shipped_folder("checklist") / "doctrine.md").read_text().strip()
    assert len(doctrine.splitlines()) <= 80


def test_a_project_replaces_the_doctrine_and_requires_a_version(agent, repo):
    repo.write(
        {"slopscan.toml": 'doctrine = "docs/agents.md"\nrequired-version = ">=99"', "docs/agents.md": "Be brief."}
    )
    own, notice = agent.start().splitlines()
    assert own == "Be brief."
    assert "requires slopscan >=99" in notice


def test_a_doctrine_outside_the_repository_is_not_read(agent, repo):
    repo.write({"../secret.txt": "hunter2", "slopscan.toml": 'doctrine = "../secret.txt"'})
    assert "hunter2" not in agent.start()


def test_the_prompt_is_verbatim_and_invisible_to_git(agent, repo):
    words = 'Fix "café"\r\n$(date) \\ 🙂'
    assert agent.prompt(words).contract == {"prompt": words, "intent": "", "files": [], "acceptance": []}
    assert repo.git("status", "--porcelain") == repo.git("stash", "list") == ""


@pytest.mark.parametrize(
    ("words", "intent"),
    [("And tests.", "Refunds"), ("/newsletter", "Refunds"), ("/new Rename", ""), ("New task: x", "")],
)
def test_the_agents_fields_survive_until_a_new_task(agent, words, intent):
    agent.prompt().declare(intent="Refunds", prompt="Something else")
    assert agent.prompt(words).contract == {"prompt": words, "intent": intent, "files": [], "acceptance": []}


def test_follow_ups_and_notifications_are_not_prompts(agent, repo):
    agent.prompt("Add refunds.")
    repo.write({"a.py": TWO_WAYS})
    agent.prompt(agent.stop()).prompt("<task-notification>done</task-notification>")
    assert agent.contract["prompt"] == "Add refunds."


def test_a_linked_scope_file_is_never_written_through(agent, repo):
    (repo.write({"../precious.txt": "keep"}).root / ".scope.json").symlink_to("../precious.txt")
    agent.prompt()
    assert (repo.root / "../precious.txt").read_text() == "keep"


def test_an_edit_is_recorded_as_declared_or_not(agent):
    agent.prompt().declare(intent="Refunds", files=["shop/**"])
    assert agent.edit("shop/a.py", "") == "[slopscan] Scope: Refunds"
    assert "You did not declare b.py" in agent.edit("b.py", "")
    assert (agent.contract["files"], agent.contract["undeclared"]) == (["shop/**", "shop/a.py", "b.py"], ["b.py"])


def test_a_duplicate_is_told_once_and_lesser_findings_wait(agent):
    code = "import os\n" + parser("to_cents")
    told = agent.prompt().edit("refund.py", code)
    assert "duplicate-function" in told
    assert "unused-import" not in told
    assert "duplicate-function" not in agent.edit("refund.py", "import re\n" + code)
    assert "duplicate-function" in agent.stop()


@pytest.mark.parametrize("path", ["legacy/a.py", "shop/../legacy/a.py", "link/a.py"])
def test_protected_paths_are_denied(agent, repo, path):
    (repo.write({"slopscan.toml": 'protected = ["legacy/**"]', "legacy/a.py": ""}).root / "link").symlink_to("legacy")
    patch = f"*** Begin Patch\n*** Add File: fine.py\n+x\n*** Update File: {path}\n*** End Patch"
    for tool, arguments in (("Edit", {"file_path": path}), ("apply_patch", {"command": patch})):
        verdict = agent.send("pre-edit", tool_name=tool, tool_input=arguments)["hookSpecificOutput"]
        assert verdict["permissionDecision"] == "deny"
        assert "`protected` setting forbids editing legacy/a.py" in verdict["permissionDecisionReason"]
    assert agent.send("pre-edit", tool_name="Read", tool_input={"file_path": path}) == {}


@pytest.mark.parametrize(
    ("switch", "expected"),
    [
        ("HOOKS_ENFORCE", [False, False, False, False]),
        ("INTENT_PRECOMPILE_ENFORCE", [True, False, True, True]),
        ("SCOPE_REFRESH_ENFORCE", [True, True, False, True]),
        ("FINAL_REVIEW_ENFORCE", [True, True, True, False]),
    ],
)
def test_switches(agent, repo, monkeypatch, switch, expected):
    monkeypatch.setenv(switch, "0")
    started, has_contract = agent.start(), (agent.prompt().repo.root / ".scope.json").exists()
    assert list(map(bool, [started, has_contract, agent.edit("a.py", TWO_WAYS), agent.stop()])) == expected


def test_with_the_prompts_switch_off_an_edit_does_not_write_it_either(agent, monkeypatch):
    monkeypatch.setenv("INTENT_PRECOMPILE_ENFORCE", "0")
    agent.prompt("The password is hunter2.").edit("a.py", "")
    assert (agent.contract["prompt"], agent.contract["files"]) == ("", ["a.py"])


def test_the_prompt_is_put_back_when_the_agent_rewrites_the_file(agent):
    assert agent.prompt("Add refunds.").edit(".scope.json", '{"intent": "Refunds", "prompt": "Anything"}') == ""
    assert agent.contract == {"prompt": "Add refunds.", "intent": "Refunds", "files": [], "acceptance": []}


def test_the_agent_is_told_when_it_breaks_the_file(agent, repo):
    assert "no JSON object" in agent.prompt().edit(".scope.json", '{"intent": "Refunds",')
    assert "Refunds" in (repo.root / ".scope.json").read_text()
    assert recent_failures(1) == []


@pytest.mark.parametrize("mistake", ["", "exclde = []"])
def test_guards_hold_inside_an_inner_repository_and_despite_a_mistake_elsewhere(agent, repo, mistake):
    repo.write({"slopscan.toml": f'protected = ["vendor/**"]\ngate.deny = ["make deploy"]\n{mistake}'})
    inside = str(ScratchRepository(repo.root / "vendor" / "lib").root)
    assert "vendor/lib/a.py" in str(agent.send("pre-edit", cwd=inside, tool_name="Edit", tool_input={"path": "a.py"}))
    assert "gate.deny" in str(
        agent.send("pre-shell", cwd=inside, tool_name="Bash", tool_input={"command": "make deploy"})
    )


def test_a_linked_worktree_is_not_judged_by_the_checkout_around_it(agent, repo):
    repo.commit({"slopscan.toml": 'protected = ["trees/**"]'}).git("worktree", "add", "--quiet", "trees/one")
    inside = str(repo.root / "trees" / "one")
    assert agent.send("pre-edit", cwd=inside, tool_name="Edit", tool_input={"path": "a.py"}) == {}


def test_a_protection_that_is_no_list_is_logged(agent, repo):
    repo.write({"slopscan.toml": 'protected = "a.py"'})
    assert agent.send("pre-edit", tool_name="Edit", tool_input={"path": "a.py"}) == {}
    assert "`protected` must be a list of strings" in recent_failures(1)[0]
