"""The gate's settings and supervised runs. Every command here is data: none is run."""

import json
import os
import subprocess
import sys

import pytest

from slopscan.folders import user_settings_file
from slopscan.session.events import SILENCE, Answer, Event, Request
from slopscan.session.gate import guard_command
from slopscan.session.log import recent_failures
from slopscan.session.workspace import Workspace

TMAN = """
import json, os, re, sys

assert sys.argv[1:] == ["hook", "pretooluse"]
payload = json.load(sys.stdin)
command = payload["tool_input"]["command"]
if payload["tool_name"] == "Bash" and os.path.isdir(payload["cwd"]) and re.match("npm test|pytest", command):
    if re.search(r"[&|;`\\n]|\\$\\(", command):
        output = {"additionalContext": "This run is not supervised."}
    else:
        output = {"updatedInput": {"command": f"{sys.argv[0]} run -- {command}"}}
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", **output}, "systemMessage": "tman"}))
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project" / ".git").mkdir(parents=True)
    return tmp_path / "project"


@pytest.fixture
def tman(tmp_path, monkeypatch):
    """A stand-in that follows the contract of `tman hook pretooluse`."""
    if os.name == "nt":
        pytest.skip("The stand-in is started through its #! line.")
    program = tmp_path / "bin" / "tman"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}{TMAN}")
    program.chmod(0o755)
    (tmp_path / ".tman.kdl").write_text("defaults { }\n")
    monkeypatch.setenv("PATH", str(program.parent))
    return program


def answer(folder, command, **traits):
    return guard_command(Request(Event.PRE_SHELL, "one", folder, command=command, **traits), Workspace(folder))


def set_gate(path, **lists):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("[gate]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in lists.items()))


@pytest.mark.parametrize(
    ("entry", "command"),
    [
        ("terraform destroy", "terraform destroy"),
        ("terraform destroy", "cd infra && sudo /usr/bin/terraform -chdir=prod 'destroy' -auto-approve"),
        ("echo original", "bash -lc 'echo original > out.txt'"),
        ("kubectl delete prod-*", "kubectl delete namespace prod-eu"),
        ("sudo", "sudo ls"),
        ("./scripts/deploy.sh", "scripts/deploy.sh now"),
        ("mkfs.*", "mkfs.ext4 disk.img"),
    ],
)
def test_a_project_adds_entries(project, entry, command):
    set_gate(project / "slopscan.toml", deny=[entry])
    assert f"`{entry}` in the project's `gate.deny`" in answer(project, command).deny


@pytest.mark.parametrize(
    "command",
    ["terraform plan -destroy", "terraform destroyer", "echo terraform destroy", "terraform plan; destroy", "git b a"],
)
def test_an_entry_matches_whole_words_of_one_command_in_order(project, command):
    set_gate(project / "slopscan.toml", deny=["terraform destroy", "git a b", "", " "])
    assert answer(project, command) == SILENCE


def test_powershell_entries_ignore_case(project):
    set_gate(project / "slopscan.toml", deny=["Stop-Computer -Force"])
    assert "Stop-Computer -Force" in answer(project, "stop-computer -force", is_powershell=True).deny


def test_the_user_adds_entries(project):
    set_gate(user_settings_file(), deny=["make deploy"])
    assert "`make deploy` in the user's `gate.deny`" in answer(project, "make deploy").deny


def test_the_user_lifts_an_entry_by_name(project):
    set_gate(project / "slopscan.toml", deny=["make deploy"])
    set_gate(user_settings_file(), allow=["force-push", "make deploy"])
    assert answer(project, "git push -f && make deploy") == SILENCE
    assert "discard-work" in answer(project, "git push -f && git reset --hard").deny


def test_the_user_lifts_only_the_commands_that_match(project):
    set_gate(user_settings_file(), allow=["git push origin wip/*"])
    assert answer(project, "timeout 9 git push -f origin wip/a") == SILENCE
    assert "origin main" in answer(project, "git push -f origin wip/a; git push -f origin main").deny


@pytest.mark.parametrize("key", ["allow", "ask"])
def test_a_project_cannot_loosen_the_gate(project, key):
    set_gate(project / "slopscan.toml", **{key: ["force-push"]})
    assert "force-push" in answer(project, "git push -f", can_ask=True).deny


@pytest.mark.parametrize(("entry", "command"), [("force-push", "git push -f"), ("docker prune", "docker image prune")])
def test_asking_becomes_a_denial_where_the_host_cannot_ask(project, entry, command):
    set_gate(user_settings_file(), ask=[entry])
    asked = answer(project, command, can_ask=True)
    assert f"`{entry}`" in asked.ask
    assert not asked.deny
    assert "needs the user's approval" in answer(project, command).deny


def test_a_denial_outweighs_a_question(project):
    set_gate(user_settings_file(), ask=["force-push"])
    assert "publish-package" in answer(project, "git push -f; npm publish", can_ask=True).deny


def test_tman_rewrites_where_the_host_allows_it(project, tman):
    assert answer(project, "pytest -q", can_rewrite=True) == Answer(rewrite=f"{tman} run -- pytest -q")


def test_tman_otherwise_denies_and_lets_the_supervised_command_through(project, tman):
    assert answer(project, "npm test").deny.endswith(f"{tman} run -- npm test")
    assert answer(project, f"{tman} run -- npm test") == SILENCE


@pytest.mark.parametrize("command", ["ls", "pytest 2>&1 | tail"])
def test_tman_without_a_rewrite_is_no_decision(project, tman, command):
    assert answer(project, command) == SILENCE
    assert recent_failures(1) == []


@pytest.mark.parametrize("missing", [".tman.kdl", "bin/tman"])
def test_tman_needs_its_file_and_its_program(project, tman, missing):
    (project.parent / missing).unlink()
    assert answer(project, "pytest") == SILENCE


def test_a_denial_comes_before_tman(project, tman):
    set_gate(project / "slopscan.toml", deny=["pytest --live"])
    assert "gate.deny" in answer(project, "pytest --live", can_rewrite=True).deny


@pytest.mark.parametrize("body", ["print('not json')", "raise SystemExit(3)"])
def test_a_broken_tman_is_logged_and_blocks_nothing(project, tman, body):
    tman.write_text(f"#!{sys.executable}\n{body}\n")
    assert answer(project, "pytest") == SILENCE
    assert "tman" in recent_failures(1)[0]


def test_the_gate_loads_no_scanner(project):
    script = (
        "import sys, pathlib; from slopscan.session import events, gate, workspace; here = pathlib.Path();"
        "gate.guard_command(events.Request('pre-shell', '', here, command='ls'), workspace.Workspace(here));"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], cwd=project, capture_output=True, text=True, check=True)
    heavy = {"slopscan.syntax", "slopscan.rules", "slopscan.engine", "tree_sitter_powershell"}
    assert heavy.isdisjoint(loaded.stdout.split())
