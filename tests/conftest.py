import os

import pytest

from tests.scratch import ScratchRepository


@pytest.fixture(autouse=True)
def isolated_user(tmp_path_factory, monkeypatch):
    """No test sees the real home, cache or git configuration, or the repository of a surrounding git hook."""
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("GIT_", "XDG_", "SLOPSCAN_", "PRE_COMMIT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    return home


@pytest.fixture
def repo(tmp_path):
    return ScratchRepository(tmp_path / "repo")
