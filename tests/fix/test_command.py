import json
import os
import pty

import pytest

from tests.fix.fixing import CLEAN, SLOPPY, read

RULES = ("--select", "unused-import,restating-comment")
FOREIGN = "import requests\n"


def test_fix_reports_what_remains_at_its_new_place(repo):
    repo.write({"a.py": SLOPPY.replace("import sys\n", "import sys\n" + FOREIGN)})
    before = json.loads(repo.run(*RULES, "--format", "json").stdout)["findings"]
    assert [(one["line"], one["fixable"]) for one in before] == [(1, True), (3, False), (7, True)]
    done = repo.run(*RULES, "--fix", "--gate", "--format", "json")
    assert [(one["line"], one["fixable"]) for one in json.loads(done.stdout)["findings"]] == [(2, False)]
    assert (done.returncode, done.stderr) == (1, "Fixed 2 findings in 1 file.\n")


def test_the_gate_passes_once_all_is_fixed(repo):
    assert repo.write({"a.py": SLOPPY}).run(*RULES, "--fix", "--gate").returncode == 0
    assert read(repo, "a.py").decode() == CLEAN


def test_the_staged_gate_fails_until_the_fixes_are_staged(repo):
    repo.write({"a.py": SLOPPY}).git("add", "a.py")
    done = repo.run(*RULES, "--staged", "--fix", "--gate")
    assert done.returncode == 1
    assert "not staged" in done.stderr
    repo.git("add", "a.py")
    assert repo.run(*RULES, "--staged", "--fix", "--gate").returncode == 0


def test_only_selected_rules_are_fixed(repo):
    repo.write({"a.py": SLOPPY}).run("--select", "unused-import", "--fix")
    assert read(repo, "a.py").decode() == SLOPPY.removeprefix("import os\n")


@pytest.mark.parametrize("options", [["--diff"], ["--fix", "--diff"]])
def test_diff_changes_nothing_and_git_applies_it(repo, options):
    forms = {
        "a.py": str.encode,
        'café "b".py': lambda text: text.replace("\n", "\r\n").encode(),
        "c.py": lambda text: f"# coding: latin-1\nNAME = 'é'\n{text}".rstrip().encode("latin-1"),
    }
    repo.write({path: form(SLOPPY) for path, form in forms.items()})
    done = repo.run(*RULES, *options, "--gate", text=False)
    assert done.returncode == 1
    assert done.stderr.endswith(b"Would fix 6 findings in 3 files.\n")
    assert all(read(repo, path) == form(SLOPPY) for path, form in forms.items())
    repo.write({"fixes.patch": done.stdout}).git("apply", "fixes.patch")
    assert all(read(repo, path) == form(CLEAN) for path, form in forms.items())


def test_diff_goes_to_the_output_file(repo):
    assert repo.write({"a.py": SLOPPY}).run(*RULES, "--diff", "--output", "fixes.patch").stdout == ""
    assert b"\n-import os\n" in read(repo, "fixes.patch")


def test_diff_cannot_drive_a_terminal(repo):
    repo.write({"a.py": "import os\nprint('\x1b[2J')\n"})
    screen, terminal = pty.openpty()
    repo.run(*RULES, "--diff", capture_output=False, stdout=terminal)
    shown = os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
    assert rb"print('\x1b[2J')" in shown


def test_diff_refuses_another_format(repo):
    done = repo.run("--diff", "--format", "json")
    assert done.returncode == 2
    assert "--diff prints a patch" in done.stderr
