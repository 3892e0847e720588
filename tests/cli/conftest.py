from types import SimpleNamespace

import pytest

from slopscan.cli import main


@pytest.fixture
def cli(repo, monkeypatch, capsys):
    """Runs the command line in this process, inside the scratch repository."""
    monkeypatch.chdir(repo.root)

    def run(*arguments):
        try:
            status = main(arguments)
        except SystemExit as stop:
            status = stop.code
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run
