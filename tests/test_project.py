"""Promises about the project itself."""

import tomllib
from pathlib import Path

import pytest
from importlinter.cli import lint_imports
from packaging.requirements import Requirement

import slopscan
from slopscan.report.reference import GENERATED_PAGES, explain
from slopscan.rules.catalogue import all_rules
from slopscan.rules.checklist import items

ROOT = Path(__file__).parent.parent


def test_imports_point_down_the_layers():
    assert lint_imports(config_filename=str(ROOT / "pyproject.toml"), no_cache=True) == 0


def test_the_tree_sitter_release_that_corrupts_memory_is_excluded():
    declared = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert "0.26.0" not in next(one.specifier for one in declared if one.name == "tree-sitter")


def test_the_public_api_is_complete():
    assert [getattr(slopscan, name).__name__ for name in slopscan.__all__] == slopscan.__all__


def test_ci_runs_the_readmes_test_command():
    command = next(line for line in (ROOT / "README.md").read_text().splitlines() if "bin/pytest" in line)
    assert command in (ROOT / ".ci/run").read_text().splitlines()


@pytest.mark.parametrize("page", GENERATED_PAGES)
def test_generated_pages_are_current(page):
    current = (ROOT / page).read_text(encoding="utf-8") == GENERATED_PAGES[page]()
    assert current, "Run `python -m slopscan.report.reference`."


def test_every_item_is_complete_and_has_a_rule():
    assert list(items()) == sorted({rule.item for rule in all_rules().values()}) == list(range(1, 41))
    for item in items().values():
        assert item.question.endswith("?")
        assert all(part in explain(str(item.number)) for part in ("**Cost:**", "**Fix:**", "```", "## Rules"))
