"""The baseline, the sweep and the skills."""

import re
import shlex

import pytest
import yaml

from slopscan.folders import shipped_folder
from tests.samples import TWO_WAYS, parser, pointless

BASELINE = ".slopscan-baseline.json"
SKILLS = sorted(shipped_folder("skills").glob("*/SKILL.md"))


@pytest.fixture
def accepted(repo, cli):
    repo.commit({"a.py": pointless() + parser(), "b.py": parser("cents")})
    assert "3 added" in cli("baseline").out
    return repo


def test_the_baseline_hides_old_findings_through_moves_and_edits(accepted, cli):
    edited = parser("cents", extra="\n    total -= rebate(whole, scale)")
    accepted.write({"a.py": None, "moved.py": "\n\n" + parser() + pointless(), "b.py": "\n" + edited})
    done = cli("--all", "--gate")
    assert (done.status, "The baseline hides 3 places" in done.out) == (0, True)
    assert cli("--all", "--gate", "--no-baseline").status == 1


def test_a_third_copy_and_a_second_occurrence_are_new(accepted):
    accepted.write(
        {"_first.py": parser("third"), "a.py": pointless().replace(":\n", f":\n    {TWO_WAYS}", 1) + parser()}
    )
    assert accepted.found(all=True) == [("duplicate-function", "_first.py", 1), ("identical-branches", "a.py", 2)]


def test_pruning_drops_what_was_fixed_and_accepts_nothing(accepted, cli):
    accepted.write({"b.py": TWO_WAYS})
    assert "1 place: 0 added, 2 dropped" in cli("baseline", "--prune").out
    assert accepted.found(all=True) == [("identical-branches", "b.py", 1)]


def test_a_baseline_of_format_1_is_read_as_people_save_it(repo):
    stored = '{"version": 1, "findings": [\r\n'
    stored += '{"path": "a.py", "definition": "discount", "rule": "identical-branches", "mark": "0"}]}'
    assert repo.write({"a.py": pointless(), BASELINE: stored.encode("utf-8-sig")}).found(all=True) == []


@pytest.mark.parametrize(("stored", "cause"), [("<<<<<<< HEAD", "is damaged"), ('{"version": 2}', "Upgrade slopscan")])
def test_a_baseline_that_cannot_be_read_is_an_error_and_is_kept(repo, cli, stored, cause):
    repo.write({BASELINE: stored})
    assert cause in cli("--all").err
    assert cause in cli("baseline").err
    assert (repo.root / BASELINE).read_text() == stored


def test_a_sweep_orders_its_categories_and_its_commands_work(accepted, cli):
    accepted.write({"c.py": "def do_stuff():\n    try:\n        save()\n    except Exception:\n        pass\n"})
    sweep = cli("sweep").out
    titles = re.findall(r"^## (?:\d\. )?(.*)", sweep, re.MULTILINE)
    assert titles == ["Exact duplicates", "Near-duplicates", "Swallowed errors", "Names", "Hand-off"]
    for command in re.findall(r"rescan: `slopscan (.*)`", sweep):
        assert cli(*shlex.split(command), "--gate").status == 1


def test_a_sweep_of_5000_findings_stays_short(repo, cli):
    repo.write({f"m{n}.py": TWO_WAYS * 100 for n in range(50)})
    sweep = cli("sweep").out
    assert "All 5,000, and to rescan" in sweep
    assert len(sweep.splitlines()) < 50


@pytest.mark.parametrize("path", SKILLS, ids=lambda path: path.parent.name)
def test_a_skill_is_valid_and_every_command_in_it_runs(repo, cli, monkeypatch, path):
    _, front, body = path.read_text().split("---\n", 2)
    fields = yaml.safe_load(front)
    assert fields["name"] == path.parent.name
    assert 0 < len(fields["description"]) <= 1024
    assert fields.keys() <= {"name", "description", "license"}
    repo.commit({"src/a.py": TWO_WAYS})
    monkeypatch.setattr("slopscan.session.goal.keeping._is_terminal", lambda: True)
    monkeypatch.setenv("SLOPSCAN_GOAL_COMMAND", "cat")
    commands = re.findall(r"`slopscan( [^`]*|)`", body)
    assert len(commands) > 3
    assert {command: cli(*shlex.split(command)).status for command in commands} == dict.fromkeys(commands, 0)
