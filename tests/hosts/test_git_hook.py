import subprocess
import sys

import pytest

from tests.samples import TWO_WAYS

SHELL_HOOK = '#!/bin/sh\necho "$(basename "$0")" > ran\n'
PYTHON_HOOK = f"#!{sys.executable}\nopen('ran', 'w').write('pre-commit\\n')\n"


def commit(repo, text):
    repo.write({"rate.py": text}).git("add", "rate.py")
    return subprocess.run(["git", "commit", "-m", "Rate"], cwd=repo.root, capture_output=True, text=True)


def test_the_hook_stops_slop_and_goes_without_a_trace(cli, repo):
    assert "Installed" in cli("install", "--git-hook").out
    assert "Up to date" in cli("install", "--git-hook").out
    refused = commit(repo, TWO_WAYS)
    assert refused.returncode == 1
    assert "identical-branches" in refused.stderr
    assert commit(repo, "RATE = 5\n").returncode == 0
    cli("uninstall", "--git-hook")
    assert not (repo.root / ".git" / "hooks").exists()


@pytest.mark.parametrize("script", [SHELL_HOOK, PYTHON_HOOK])
def test_a_hook_that_was_there_still_runs_and_comes_back(cli, repo, on_path, script):
    hook = repo.write({"hooks dir/pre-commit": script}).root / "hooks dir" / "pre-commit"
    hook.chmod(0o755)
    repo.git("config", "core.hooksPath", "hooks dir")
    on_path()
    cli("install", "--git-hook")
    cli("install", "--git-hook")
    assert sys.prefix not in hook.read_text()
    assert commit(repo, TWO_WAYS).returncode == 1
    assert commit(repo, "RATE = 5\n").returncode == 0
    assert (repo.root / "ran").read_text() == "pre-commit\n"
    cli("uninstall", "--git-hook")
    assert [(path, path.read_text(), path.stat().st_mode & 0o777) for path in hook.parent.iterdir()] == [
        (hook, script, 0o755)
    ]


def test_a_missing_slopscan_holds_up_no_commit(cli, repo, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/gone/python")
    cli("install", "--git-hook")
    assert commit(repo, TWO_WAYS).returncode == 0
