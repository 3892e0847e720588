import json
import os
import pty
import subprocess
import sys

import pytest

from tests.samples import TWO_WAYS, parser, pointless


def test_piped_text(repo, cli):
    repo.write({"shop/a.py": TWO_WAYS})
    assert cli("--select=2").out.splitlines() == [
        "shop/a.py:1:8 warning identical-branches",
        "  The code is the same whether or not `member` holds."
        " Correct the side that should differ, or drop the condition.",
        "1 warning in the change since HEAD (1 file, 1 line).",
    ]


def test_json_has_the_documented_keys(repo, cli):
    repo.write({"a.py": parser(), "b.py": parser("cents"), "app.min.js": "x"})
    report = json.loads(cli("scan", "--all", "--format", "json", "--select=2").out)
    (finding,) = report["findings"]
    assert (report["schema"], report["summary"]["files"], report["summary"]["lines"]) == (1, 2, 18)
    assert (
        list(finding) == "rule item level path line end_line column message remedy related fingerprint fixable".split()
    )
    assert finding["related"] == [{"path": "a.py", "line": 1, "end_line": 9, "column": 1}]
    assert report["skipped"] == [{"path": "app.min.js", "reason": "minified", "failed": False}]


def test_a_fingerprint_survives_moved_lines(repo):
    (before,) = repo.write({"a.py": pointless()}).scan(all=True, select="2").findings
    (after,) = repo.write({"a.py": "import os\n" + pointless()}).scan(all=True, select="2").findings
    assert before.fingerprint == after.fingerprint


@pytest.mark.parametrize(("options", "status"), [([], 0), (["--gate"], 1), (["--gate", "--fail-on", "error"], 0)])
def test_exit_codes(repo, cli, options, status):
    repo.write({"a.py": TWO_WAYS})
    assert cli(*options).status == status


def test_hints_are_hidden_and_never_gate(repo, cli):
    repo.write({"a.py": TWO_WAYS, "slopscan.toml": 'levels.identical-branches = "hint"\nselect = [2]'})
    assert "identical-branches" not in cli().out
    shown = cli("--hints", "--gate")
    assert "hint identical-branches" in shown.out
    assert shown.status == 0


def test_selecting_a_rule_runs_it_although_the_settings_ignore_it(repo, cli):
    repo.write({"a.py": TWO_WAYS, "pyproject.toml": b"\xef\xbb\xbf[tool.slopscan]\r\nignore = [2]\r\n"})
    assert cli("--gate").status == 0
    assert cli("--gate", "--select", "identical-branches").status == 1


def test_a_clean_tree_points_to_all(repo, cli):
    repo.commit({"a.py": TWO_WAYS})
    assert "slopscan --all" in cli().out


def test_zero_files_is_said_aloud(cli):
    assert "No source files were scanned" in cli("--all").out


def test_paths_are_relative_to_the_current_folder_and_findings_to_the_root(repo, cli, monkeypatch):
    monkeypatch.chdir(repo.commit({"shop/a.py": TWO_WAYS}).root / "shop")
    assert cli("a.py").out.startswith("shop/a.py:1")


@pytest.mark.parametrize(
    ("arguments", "settings", "cause"),
    [
        (["--al"], "", "unrecognized arguments: --al"),
        (["--base", "mian"], "", "`mian` is no commit"),
        (["--base=--output=x"], "", "is no commit"),
        (["--select", "deep-nestng"], "", "Did you mean `deep-nesting`?"),
        (["--ignore", "41"], "", "no rule or item `41`"),
        (["--select=2", "--ignore=2"], "", "nothing to run"),
        (["--all", "--select", "reinvented-helper"], "", "need a change"),
        (["--staged", "a.py"], "", "Choose one scope"),
        (["nowhere.py"], "", "no file or folder nowhere.py"),
        (["metrcs"], "", "Did you mean `metrics`?"),
        (["--root", "nowhere"], "", "not a folder"),
        (["--jobs", "0"], "", "at least 1"),
        (["--output", "no/such/file"], "", "Cannot write"),
        (["explain", "nesting"], "", "Did you mean `deep-nesting`?"),
        ([], "exclde = []", "Did you mean `exclude`?"),
        (["--all"], "exclude = 'docs'", "Expected `array`"),
        (["--all"], "exclude = [", "not valid TOML"),
        (["--all"], "exclude = []".encode("utf-16"), "UTF-16"),
        (["--all"], "levels.deep-nesting = 'fatal'", "fatal"),
        (["--all"], "levels.deep = 'hint'", "no rule `deep`"),
        (["--all"], "thresholds.identical-branches = 3", "has none"),
        ([], "ignore = ['deep-nestng']", "Did you mean `deep-nesting`?"),
    ],
)
def test_a_mistake_is_named_and_exits_2(repo, cli, arguments, settings, cause):
    repo.commit({"a.py": ""}).write({"slopscan.toml": settings})
    done = cli(*arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


def on_a_terminal(repo, **variables):
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "", "TERM": "xterm", **variables}
    subprocess.run([sys.executable, "-m", "slopscan"], cwd=repo.root, stdout=theirs, env=environment, check=True)
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as screen:
        return screen.read(65536).decode()


def test_a_terminal_gets_excerpts_and_colour(repo):
    repo.write({"a.py": TWO_WAYS})
    assert TWO_WAYS.strip() in on_a_terminal(repo)
    assert "33m" in on_a_terminal(repo)
    assert "33m" not in on_a_terminal(repo, NO_COLOR="1")


def test_scanned_text_cannot_drive_the_terminal(repo, cli):
    repo.write({"a\x1b[2J.py": 'x = 1 if a["[red]\x1b[2J"] else 1\n'})
    for output in (on_a_terminal(repo), cli().out):
        assert "\x1b[2J" not in output
        assert r"[red]\x1b[2J" in output


def test_a_closed_pipe_ends_quietly(repo):
    reader, writer = os.pipe()
    os.close(reader)
    done = repo.write({"a.py": TWO_WAYS}).run(capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")
