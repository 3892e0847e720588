import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.cli.conftest import cli

__all__ = ["cli"]


@pytest.fixture(autouse=True)
def no_real_host(monkeypatch, tmp_path_factory):
    """No variable leads out of the scratch home, and no host that this machine has is found."""
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "CODEX", "COPILOT", "GEMINI", "CURSOR", "DEVIN")) or name.endswith("_ENFORCE"):
            monkeypatch.delenv(name)
    tools = tmp_path_factory.mktemp("tools")
    for found in filter(None, map(shutil.which, ("sh", "git", "dirname", "basename", "node"))):
        (tools / Path(found).name).symlink_to(found)
    monkeypatch.setenv("PATH", str(tools))
    return tools


@pytest.fixture
def on_path(no_real_host):
    """Puts a shell script on the PATH. By default it is slopscan, or with the name `python3` this interpreter."""

    def add(name="slopscan", body=None):
        module = "" if name == "python3" else "-P -m slopscan"
        default = f'exec "{sys.executable}" {module} "$@"'
        (no_real_host / name).write_text(f"#!/bin/sh\n{body or default}\n")
        (no_real_host / name).chmod(0o755)

    return add
