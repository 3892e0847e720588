import json
import os
import pty
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from slopscan.findings import Skipped
from slopscan.report.formats import FORMATS
from tests.report.made_up import HOSTILE_FILES

COMMANDS = [f"--all --select=2 --format={form}" for form in FORMATS] + ["sweep", "metrics", "metrics --format=json"]


def terminal_output(repo, command):
    """Without the colours that slopscan itself sets."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "400"}
    words = [sys.executable, "-m", "slopscan", *command.split()]
    written = b""
    with subprocess.Popen(words, cwd=repo.root, stdout=theirs, env=environment), os.fdopen(ours, "rb", 0) as screen:
        os.close(theirs)
        # Linux raises EIO, in place of an end of file, once the program has left.
        with suppress(OSError):
            while chunk := screen.read(65536):
                written += chunk
    return re.sub(r"\x1b\[[\d;]*m", "", written.decode()).replace("\r\n", "\n")


@pytest.mark.parametrize("command", COMMANDS)
def test_scanned_text_cannot_drive_a_terminal(repo, command):
    repo.write(HOSTILE_FILES)
    for output in (terminal_output(repo, command), repo.run(*command.split()).stdout):
        assert "onerror" in output
        assert {letter for letter in output if not letter.isprintable()} == {"\n"}
        assert "\n::error::" not in output


def test_json_keeps_names_exact(repo):
    report = json.loads(repo.write(HOSTILE_FILES).run("--all", "--select=2", "--format=json").stdout)
    places = [place for one in report["findings"] for place in (one, *one["related"])] + report["skipped"]
    assert {place["path"] for place in places} == HOSTILE_FILES.keys()


@pytest.mark.parametrize("form", FORMATS)
def test_a_file_that_was_not_judged_is_named_with_the_reason(render, form):
    output = render(form, skipped=[Skipped("big.py", "larger than 2 MB"), Skipped("odd.py", "it crashed", failed=True)])
    for words in ("big.py", "larger than 2 MB", "odd.py", "it crashed"):
        assert words in output


@pytest.mark.parametrize("form", sorted(FORMATS.keys() - {"json"}))
def test_an_empty_change_does_not_read_as_clean(repo, form):
    assert "Nothing to scan" in repo.commit({"a.py": ""}).run(f"--format={form}").stdout
