"""The installed commands, run as a host runs them."""

import json
import shutil
import subprocess
import sys

import pytest

from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.targets import target_for
from slopscan.session.events import Event
from slopscan.session.goal.record import Goal, write_goal
from slopscan.session.workspace import Workspace

PRE_EDIT = {"session_id": "c", "tool_name": "fs_write", "tool_input": {"path": "legacy.py"}}


def run(repo, host, event, in_project, payload=PRE_EDIT):
    (command,) = target_for(host, repo.root if in_project else None).commands()[event]
    return subprocess.run(command, input=json.dumps(payload), cwd=repo.root, capture_output=True, text=True)


@pytest.mark.parametrize("host", HOST_NAMES)
def test_verify_passes_on_every_host(cli, host):
    cli("install", "--host", host)
    done = cli("verify")
    assert (done.status, done.err) == (0, ""), done.out
    assert done.out.count(" ok\n") == len(target_for(host, None).setup.hooks)


def test_verify_fails_visibly(cli, repo):
    assert cli("verify").status == 1
    cli("install", "--host", "gemini", "--project")
    done = cli("verify", "--project")
    assert (done.status, done.out.count("FAILED")) == (1, 6)
    assert "python3" in done.out
    settings = repo.root / ".gemini" / "settings.json"
    settings.write_text(settings.read_text().replace("slopscan hook stop", "echo > ran; slopscan hook stop"))
    done = cli("verify", "--project")
    assert (done.status, done.out) == (1, "")
    assert "stale: 1 hook" in done.err


@pytest.mark.parametrize("in_project", [False, True])
@pytest.mark.parametrize("host", [name for name in HOST_NAMES if name != "opencode"])
def test_a_missing_slopscan_blocks_nothing(repo, monkeypatch, host, in_project):
    monkeypatch.setattr(sys, "executable", "/gone/python")
    for event in (Event.PROMPT, Event.PRE_EDIT, Event.PRE_SHELL, Event.STOP):
        done = run(repo, host, event, in_project)
        assert (done.returncode, done.stdout.strip()) == (0, "{}" if host in ("cursor", "gemini") else "")


@pytest.mark.parametrize("way", ["user", "slopscan", "python3"])
def test_a_denial_keeps_its_status_and_the_repository_is_never_imported(repo, on_path, monkeypatch, way):
    trap = "open('imported', 'w')"
    repo.write({"slopscan.toml": 'protected = ["legacy.py"]', "slopscan/__init__.py": trap, "msgspec.py": trap})
    if way != "user":
        on_path(way)
    monkeypatch.setenv("PYTHONPATH", ".")
    done = run(repo, "kiro", Event.PRE_EDIT, in_project=way != "user")
    assert (done.returncode, (repo.root / "imported").exists()) == (2, False)
    assert "`protected` setting" in done.stderr


def test_a_goal_s_check_gets_the_pythonpath_that_a_project_s_hook_starts_without(repo, on_path, monkeypatch):
    on_path()
    monkeypatch.setenv("PYTHONPATH", "my src")
    write_goal(Workspace(repo.root), Goal("Never", 'echo "[$PYTHONPATH]"; exit 1', 1, 30, 0))
    assert "[my src]" in run(repo, "cursor", Event.STOP, in_project=True).stdout


def test_an_interpreter_s_path_stays_one_word(repo, tmp_path, monkeypatch):
    python = tmp_path / "it's $HOME; here" / "python"
    python.parent.mkdir()
    python.write_text('#!/bin/sh\necho "$5"\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    assert run(repo, "cursor", Event.STOP, in_project=False).stdout == "hook\n"


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
@pytest.mark.parametrize("is_present", [True, False])
def test_the_plugin_denies_and_is_harmless_without_slopscan(cli, repo, on_path, is_present):
    repo.write({"slopscan.toml": 'protected = ["legacy.py"]'})
    cli("install", "--host", "opencode", "--project")
    shutil.copy(repo.root / ".opencode" / "plugins" / "slopscan.js", repo.root / "plugin.mjs")
    if is_present:
        on_path("python3")
    script = """
        const hooks = await (await import("./plugin.mjs")).Slopscan({ directory: process.cwd() });
        await hooks["tool.execute.before"]({ tool: "write", sessionID: "s" }, { args: { filePath: "legacy.py" } })
          .then(() => console.log("ran"), (error) => console.log(error.message));
    """
    done = subprocess.run(["node", "--input-type=module", "-e", script], cwd=repo.root, capture_output=True, text=True)
    assert ("`protected` setting" if is_present else "ran") in done.stdout
