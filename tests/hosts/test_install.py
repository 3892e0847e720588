import json
import shutil
import sys

import pytest

from slopscan.folders import state_folder
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.ledger import Ledger
from slopscan.hosts.install.targets import target_for
from tests.agent import Agent

EVERY_HOST = [word for name in HOST_NAMES for word in ("--host", name)]
FOREIGN = {"type": "command", "command": "./slopscan-hook.sh"}


def tree(folder):
    paths = (path for path in folder.rglob("*") if not {".git", ".local"} & set(path.relative_to(folder).parts))
    return {path: path.is_file() and path.read_bytes() for path in paths}


def edit(path, change):
    value = json.loads(path.read_text())
    change(value)
    path.write_text(json.dumps(value, indent=2))


@pytest.fixture
def claude(isolated_user):
    (isolated_user / ".claude").mkdir()
    return isolated_user / ".claude" / "settings.json"


@pytest.mark.parametrize("scope", [[], ["--project"]])
def test_every_host_installs_once_and_leaves_no_trace(cli, repo, isolated_user, claude, scope):
    folder = repo.root if scope else isolated_user
    before = tree(folder)
    assert cli("install", *EVERY_HOST, *scope).out.count("Installed in") == 9
    installed = tree(folder)
    assert cli("install", *EVERY_HOST, *scope).out.count("Up to date in") == 9
    assert tree(folder) == installed
    if scope:
        assert not any(sys.prefix.encode() in content for content in installed.values() if content)
    assert cli("uninstall", *scope).status == 0
    assert tree(folder) == before
    assert cli("uninstall", *scope).out == "No hooks were installed there.\n"


def test_documented_contracts(cli, repo):
    cli("install", *EVERY_HOST, "--project")
    cursor, kiro, windsurf, devin, gemini, codex = (
        json.loads((repo.root / name).read_text())
        for name in ".cursor/hooks.json .kiro/hooks/slopscan.json .windsurf/hooks.json .devin/hooks.v1.json"
        " .gemini/settings.json .codex/hooks.json".split()
    )
    assert cursor["version"] == 1
    assert cursor["hooks"]["stop"][0] | {"command": ""} == {"command": "", "timeout": 600, "loop_limit": None}
    assert "hook post-tool" in cursor["hooks"]["postToolUse"][0]["command"]
    assert kiro["version"] == "v1"
    assert [(hook["trigger"], hook["timeout"]) for hook in kiro["hooks"]][-2:] == [("PostToolUse", 30), ("Stop", 600)]
    assert {key for (hook,) in windsurf["hooks"].values() for key in hook} == {"command", "powershell", "show_output"}
    assert list(devin) == ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]
    assert gemini["hooks"]["AfterAgent"][0]["hooks"][0]["timeout"] == 600_000
    assert list(codex) == ["hooks"]


def test_hosts_come_from_the_settings_else_from_what_is_found(cli, repo, isolated_user, on_path):
    assert "No agent host was found" in cli("install").err
    (isolated_user / ".gemini").mkdir()
    on_path("codex", "exit 1")
    found = cli("install").out
    assert [name for name in HOST_NAMES if f"\n{name} " in f"\n{found}"] == ["codex", "gemini"]
    assert "Approve each hook under /hooks" in found
    repo.write({"slopscan.toml": 'hosts = ["kiro"]'})
    assert cli("install").out.count(" in ") == 2
    assert "Did you mean `cursor`?" in cli("install", "--host", "curser").err


def test_a_host_s_own_variable_moves_its_home(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    cli("install", "--host", "codex")
    assert (tmp_path / "codex" / "hooks.json").exists()


def test_an_upgrade_replaces_entries_in_place_and_keeps_the_user_s(cli, claude, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(sys, "executable", "/gone/python3")
        cli("install")

    def meddle(settings):
        hooks = settings["hooks"]
        hooks["Stop"].append({"hooks": [FOREIGN]})
        hooks["SessionStart"][0]["hooks"].append(FOREIGN)
        hooks["Retired"] = hooks["UserPromptSubmit"]

    edit(claude, meddle)
    cli("install")
    hooks = json.loads(claude.read_text())["hooks"]
    assert "/gone/" not in claude.read_text()
    assert "Retired" not in hooks
    assert hooks["Stop"][1:] == [{"hooks": [FOREIGN]}]
    cli("uninstall")
    assert json.loads(claude.read_text()) == {
        "hooks": {name: [{"hooks": [FOREIGN]}] for name in ("SessionStart", "Stop")}
    }


@pytest.mark.parametrize(
    "content", [b'{"a": ', b"[]", b'{"hooks": []}', b'{"hooks": {"Stop": 1}}', b'{"env": 1}', "{}".encode("utf-16")]
)
def test_a_file_that_cannot_be_edited_is_left_alone_and_holds_up_no_other(cli, claude, content):
    claude.write_bytes(content)
    done = cli("install", "--host", "claude-code", "--host", "gemini")
    assert (done.status, claude.read_bytes()) == (2, content)
    assert f"{claude} is left as it is" in done.err
    assert "gemini       Installed" in done.out


@pytest.mark.parametrize("content", [b"", b"{}", b'{"hooks": null}', b'{"name": "\xe9"}'])
def test_a_linked_file_keeps_its_link_mode_and_bytes(cli, claude, tmp_path, content):
    real = tmp_path / "dotfiles.json"
    real.write_bytes(content)
    real.chmod(0o600)
    claude.symlink_to(real)
    cli("install")
    assert b"--managed" in real.read_bytes()
    cli("uninstall")
    assert (claude.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, content, 0o600)


def test_an_unusable_state_folder_is_named(cli, claude, isolated_user):
    (isolated_user / ".local").write_text("")
    done = cli("install")
    assert (done.status, "state folder" in done.err, claude.exists()) == (2, True, False)
    assert "state folder" in cli("doctor").out


def test_a_teammate_can_uninstall_without_the_ledger(cli, repo):
    original = '{\n  "model": "x" // mine\n}\n'
    repo.write({".claude/settings.json": original})
    cli("install", *EVERY_HOST, "--project")
    shutil.rmtree(state_folder())
    cli("uninstall", "--project")
    assert [content for content in tree(repo.root).values() if content] == [original.encode()]


def test_files_with_our_names_are_not_ours(cli, repo):
    mine = {".opencode/plugins/slopscan.js": "// mine", ".agents/skills/goal/SKILL.md": "mine"}
    repo.write(mine)
    done = cli("install", "--host", "opencode", "--host", "codex", "--project")
    assert "slopscan did not write it" in done.err
    assert "instead of its own `goal` skill" in done.out
    cli("uninstall", "--project")
    assert {name: (repo.root / name).read_text() for name in mine} == mine


def test_shared_skills_stay_for_the_last_host_and_edits_stay_for_good(cli, isolated_user):
    skills = isolated_user / ".agents" / "skills"
    cli("install", "--host", "codex", "--host", "gemini")
    (skills / "goal" / "SKILL.md").write_text("edited")
    cli("uninstall", "--host", "codex")
    assert (skills / "anti-slop" / "SKILL.md").exists()
    assert "which was edited" in cli("uninstall", "--host", "gemini").out
    assert [content for content in tree(skills).values() if content] == [b"edited"]


def test_a_skill_record_cannot_reach_outside_its_folder(cli, repo):
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    repo.write({"keep.py": "", ".agents/skills/x/.slopscan.json": json.dumps({"../../../keep.py": empty})})
    cli("uninstall", "--project")
    assert (repo.root / "keep.py").exists()


def test_the_session_start_says_when_hooks_are_out_of_step(cli, repo, claude):
    cli("install")
    assert "out of step" not in Agent(repo).start()
    edit(claude, lambda settings: settings["hooks"].pop("Stop"))
    assert Agent(repo).start().endswith("out of step with this slopscan; run `slopscan install --host claude-code`.")


def test_a_project_file_written_on_windows_is_not_stale(repo):
    target = target_for("cursor", repo.root)
    target.on_windows = True
    target.install(Ledger())
    assert '"slopscan hook stop --host cursor --project --managed"' in target.path.read_text()
    assert target_for("cursor", repo.root).faults() == []


def test_doctor_names_each_fault_with_its_mend(cli, claude, monkeypatch):
    assert "missing: no hooks" in cli("doctor").out
    cli("install")
    assert (cli("doctor").status, cli("doctor").out) == (0, f"claude-code  ok: {claude}\n")

    def meddle(settings):
        hooks = settings["hooks"]
        hooks["Stop"] = [{"hooks": [{"command": "slopscan hook stop --host claude-code"}]}]
        hooks["SessionStart"] *= 2
        hooks["PostToolUse"][0]["hooks"][0]["timeout"] = 5

    edit(claude, meddle)
    (claude.parent / "skills" / "goal" / "SKILL.md").unlink()
    cli("install", "--project")
    cli("hook", "nonsense")
    monkeypatch.setenv("PERM_GATE_ENFORCE", "0")
    done = cli("doctor")
    assert done.status == 1
    for words in (
        *("missing: stop,", "stale: 1 hook", "doubled: 1 hook", "1 hand-written hook", "skills goal"),
        *("for the user and in the project", "not on the PATH", "PERM_GATE_ENFORCE=0", "1 hook failure"),
        "Run `slopscan install --host claude-code`.",
    ):
        assert words in done.out
