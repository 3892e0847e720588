import pytest

from tests.samples import FEW_RULES, TWO_WAYS, parser

RULES = (*FEW_RULES, "invalid-suppression", "stale-suppression")
COMMENT = "# slopscan: ignore[identical-branches] the rates part in March"


def rules(repo, **scope):
    return [rule for rule, _, _ in repo.found(select=RULES, **scope)]


@pytest.mark.parametrize("code", [f"{COMMENT}\n{TWO_WAYS}", f"{TWO_WAYS.strip()}  {COMMENT}\n"])
def test_on_the_line_or_above_it(repo, code):
    assert rules(repo.write({"a.py": code}), all=True) == []


def test_one_comment_suppresses_one_finding(repo):
    repo.write({"a.py": f"{COMMENT}\nf(1 if a else 1, 2 if b else 2)\n"})
    assert rules(repo, all=True) == ["identical-branches"]


def test_without_a_reason_it_suppresses_nothing(repo):
    repo.write({"a.py": f"# slopscan: ignore[identical-branches]\n{TWO_WAYS}"})
    assert rules(repo, all=True) == ["invalid-suppression", "identical-branches"]


def test_inside_a_string_it_is_only_text(repo):
    assert rules(repo.write({"a.py": f'help = "{COMMENT}"\n{TWO_WAYS}'}), all=True) == ["identical-branches"]


@pytest.mark.parametrize("decorator", ["", "@cache\n"])
def test_on_a_copy(repo, decorator):
    comment = "# slopscan: ignore[duplicate-function] frozen for the 2019 audit\n"
    repo.commit({"a.py": parser()}).write({"b.py": comment + decorator + parser("cents")})
    assert rules(repo) == rules(repo, all=True) == []


def test_a_change_that_repairs_the_finding_makes_the_comment_stale(repo):
    repo.commit({"a.py": f"{COMMENT}\n{TWO_WAYS}"}).write({"a.py": f"{COMMENT}\nrate = 5\n"})
    assert rules(repo) == ["stale-suppression"]
    assert repo.found(select="stale-suppression") == []
