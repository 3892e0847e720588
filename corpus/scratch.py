"""Throw-away repositories to measure in."""

import shutil
import subprocess
from pathlib import Path

from corpus.packages import Package


def commit_everything(root: Path) -> Path:
    git = ["git", "-C", str(root), "-c", "user.name=corpus", "-c", "user.email=corpus@example.com", "-c", "gc.auto=0"]
    commit = ["commit", "--allow-empty", "--no-verify", "--no-gpg-sign", "--message", "Base"]
    for command in (["init"], ["add", "--all"], commit):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return root


def copy_of(package: Package, scratch: Path) -> Path:
    return shutil.copytree(package.fetch(), scratch / package.name, symlinks=True, dirs_exist_ok=True)
