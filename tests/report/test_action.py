"""The action and the sample workflow. The step that installs needs a network, so this environment's slopscan runs."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

from tests.samples import TWO_WAYS, pointless

PROJECT = Path(__file__).parents[2]
ACTION, WORKFLOW = PROJECT / "action.yml", PROJECT / "docs" / "workflow.yml"


@pytest.mark.parametrize(("schema", "file"), [("github-actions", ACTION), ("github-workflows", WORKFLOW)])
def test_it_fits_its_schema(schema, file):
    command = [sys.executable, "-m", "check_jsonschema", f"--builtin-schema=vendor.{schema}", file]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(not shutil.which("actionlint"), reason="`actionlint` is not on PATH")
def test_actionlint_accepts_the_sample_workflow(repo):
    """Only when the action is local does actionlint check the inputs and outputs that the workflow uses."""
    local = WORKFLOW.read_text().replace("OWNER/slopscan@COMMIT", "./")
    repo.write({"action.yml": ACTION.read_bytes(), ".github/workflows/slopscan.yml": local})
    done = subprocess.run(["actionlint"], cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.fixture
def scan_step(repo, tmp_path):
    """Runs the step as a runner would, on a branch that adds `shop/new.py` beside the slop in `old.py`."""
    repo.commit({"old.py": pointless()}).git("checkout", "--quiet", "-b", "feature")
    repo.commit({"shop/new.py": TWO_WAYS})
    step = next(step for step in yaml.safe_load(ACTION.read_text())["runs"]["steps"] if step["id"] == "report")
    temporary = tmp_path / "runner temp"
    temporary.mkdir()
    output, summary = temporary / "output", temporary / "summary"

    def run(base="main", root=".", fail_on="warning"):
        values = {"inputs.base": base, "inputs.root": root, "inputs.fail-on": fail_on}
        values["steps.install.outputs.program"] = Path(sys.executable).with_name("slopscan")
        variables = {name: values[expression.strip("${} ")] for name, expression in step["env"].items()}
        variables |= {"RUNNER_TEMP": temporary, "GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": summary}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=repo.root, env=os.environ | variables, capture_output=True, text=True)
        return SimpleNamespace(status=done.returncode, log=done.stdout + done.stderr, output=output, summary=summary)

    return run


def test_new_slop_fails_the_job_once_every_report_is_written(repo, scan_step):
    done = scan_step()
    reports = dict(line.split("=", 1) for line in done.output.read_text().splitlines())
    assert done.status == 1
    assert done.log.startswith("::warning file=shop/new.py,line=1,")
    assert "old.py" not in done.log
    assert "`shop/new.py:1`" in done.summary.read_text()
    assert len(json.loads(Path(reports["sarif"]).read_bytes())["runs"][0]["results"]) == 1
    assert b"shop/new.py" in Path(reports["html"]).read_bytes()
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("inputs", "status", "words"),
    [
        ({"base": ""}, 1, "file=old.py"),
        ({"root": "shop"}, 1, "file=shop/new.py"),
        ({"fail_on": "error"}, 0, "file=shop/new.py"),
        ({"fail_on": "never"}, 0, "file=shop/new.py"),
        ({"fail_on": "sometimes"}, 2, "invalid choice"),
        ({"base": "origin/main", "fail_on": "never"}, 2, "or fetch it"),
        ({"base": "$(echo main)"}, 2, "`$(echo main)` is no commit"),
    ],
)
def test_inputs(scan_step, inputs, status, words):
    done = scan_step(**inputs)
    assert done.status == status
    assert words in done.log
