"""The real framework runs our hook definitions. To need no network, they use this environment's slopscan."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.samples import TWO_WAYS, pointless

MANIFEST = Path(__file__).parents[2] / ".pre-commit-hooks.yaml"


def framework(repo, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "pre_commit", *arguments], cwd=repo.root, capture_output=True, text=True
    )


@pytest.fixture
def hooked(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    hook = yaml.safe_load(MANIFEST.read_text())[0] | {"language": "system"}
    repo.commit(
        {"old.py": pointless(), ".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": [hook]}]})}
    )
    return repo


def test_the_manifest_is_valid(repo):
    assert framework(repo, "validate-manifest", str(MANIFEST)).returncode == 0


def test_a_commit_is_stopped_for_new_slop_only(hooked):
    framework(hooked, "install")
    hooked.commit({"old.py": pointless() + "limit = 5\n"}).commit()
    with pytest.raises(subprocess.CalledProcessError) as stopped:
        hooked.commit({"new.py": TWO_WAYS})
    assert "new.py:1" in stopped.value.stderr
    assert "old.py" not in stopped.value.stderr


def test_all_files_does_not_pass_idly(hooked):
    assert "old.py:3" in framework(hooked, "run", "--all-files").stdout


def test_a_range_is_judged_without_being_checked_out(hooked):
    hooked.git("checkout", "--quiet", "-b", "feature")
    hooked.commit({"new.py": TWO_WAYS}).git("checkout", "--quiet", "main")
    output = framework(hooked, "run", "--from-ref", "main", "--to-ref", "feature").stdout
    assert "new.py:1" in output
    assert "old.py" not in output
