"""A change is blamed for what it introduced, and for nothing else."""

import pytest

from tests.samples import TWO_WAYS, parser, pointless

BRANCHES = "identical-branches"
OLD = pointless() + "\n\n" + parser()


def test_reports_only_the_new_finding(repo):
    repo.commit({"a.py": pointless()}).write(
        {"a.py": pointless() + pointless("bonus", "staff").replace("lookup", "pay")}
    )
    assert repo.found() == [(BRANCHES, "a.py", 6)]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "import os\n\n\n" + OLD},
        {"a.py": OLD.replace("\n", "\r\n").encode()},
        {"a.py": OLD.replace('"', "'").replace("    ", "\t")},
        {"a.py": pointless("rebate", "customer") + parser("to_cents", "raw")},
        {"a.py": None, "moved/b.py": OLD},
        {"a.py": parser(), "b.py": pointless("rebate")},
        {"a.py": None, "b.py": OLD.replace("lookup(member)", "lookup(member, 2)")},
        {
            "a.py": OLD.replace(
                "    return base if", "    return pick(member, base)\ndef pick(member, base):\n    return base if"
            )
        },
    ],
    ids=["shifted", "crlf", "reformatted", "renamed", "file moved", "function moved", "moved and edited", "extracted"],
)
def test_old_findings_stay_old(repo, files):
    repo.commit({"a.py": OLD, "copy.py": parser("cents")}).write(files)
    assert len(repo.found(all=True)) == 2
    assert repo.found() == []


def test_findings_outside_any_function_follow_a_renamed_file(repo):
    repo.commit({"a.py": TWO_WAYS}).git("mv", "a.py", "b.py")
    assert repo.found() == repo.found(staged=True) == []


def test_a_second_occurrence_in_one_function_is_new(repo):
    repo.commit({"a.py": pointless()})
    repo.write({"a.py": pointless().replace("    base =", "    fee = 1 if member.new else 1\n    base =")})
    assert repo.found() == [(BRANCHES, "a.py", 2)]


def test_an_edit_far_from_the_reported_line_counts(repo):
    code = "try:\n    save()\nexcept Exception:\n    {}\n"
    repo.commit({"a.py": code.format("raise")}).write({"a.py": code.format("pass")})
    assert repo.found(select="swallowed-error") == [("swallowed-error", "a.py", 3)]


def test_a_hint_that_grows_into_a_warning_is_new(repo):
    def nested(depth):
        return "def f(a):\n" + "".join(f"{'  ' * n}  if a.n{n}:\n" for n in range(depth)) + "  " * depth + "  go()\n"

    repo.commit({"a.py": nested(4)}).write({"a.py": nested(7)})
    assert repo.found(select="deep-nesting") == [("deep-nesting", "a.py", 8)]
    repo.commit().write({"a.py": nested(8)})
    assert repo.found(select="deep-nesting") == []


@pytest.mark.parametrize("copy", ["a.py", "z.py"])
def test_a_copy_is_blamed_and_never_its_original(repo, copy):
    repo.commit({"money.py": parser("_parse")}).write({copy: parser("to_cents", "raw")})
    (finding,) = repo.scan(select="2").findings
    assert (finding.path, finding.related[0].path) == (copy, "money.py")
    assert finding.message == "`to_cents` repeats `_parse` (money.py:1); only names differ."


def test_a_copy_is_blamed_when_its_original_is_edited_too(repo):
    edited = parser(extra="\n    total -= rebate(whole, scale)")
    repo.commit({"money.py": parser()}).write({"money.py": edited, "a.py": edited.replace("parse_amount", "cents")})
    assert repo.found() == [("duplicate-function", "a.py", 1)]


def test_a_copy_pasted_above_its_original_is_the_one_blamed(repo):
    repo.commit({"a.py": parser()}).write({"a.py": parser("cents") + parser()})
    assert repo.found() == [("duplicate-function", "a.py", 1)]


def test_a_third_copy_is_new_and_removing_one_of_three_is_not(repo):
    repo.commit({"a.py": parser(), "b.py": parser("second")}).write({"c.py": parser("third")})
    assert repo.found() == [("duplicate-function", "c.py", 1)]
    repo.commit().write({"a.py": None})
    assert repo.found() == []


def test_old_copies_that_drift_apart_stay_old(repo):
    repo.commit({"a.py": parser(), "b.py": parser("second")})
    repo.write({"b.py": parser("second", extra="\n    total -= rebate(whole, scale)")})
    assert repo.found(all=True) == [("near-duplicate", "b.py", 1)]
    assert repo.found() == []


def test_two_new_copies_are_one_finding(repo):
    repo.commit({"x.py": ""}).write({"a.py": parser(), "b.py": parser("second")})
    assert repo.found() == [("duplicate-function", "b.py", 1)]


def test_a_file_moved_out_of_an_excluded_folder_is_new(repo):
    repo.commit({"slopscan.toml": 'exclude = ["legacy/"]', "legacy/a.py": pointless()})
    repo.write({"legacy/a.py": None, "a.py": pointless()})
    assert repo.found() == [(BRANCHES, "a.py", 3)]


@pytest.mark.parametrize("switch", [{"slopscan.toml": 'exclude = ["*"]'}, {".gitattributes": "* linguist-generated"}])
def test_a_change_cannot_switch_off_its_own_judge(repo, switch):
    repo.commit({"x.py": ""}).write({"a.py": TWO_WAYS, **switch})
    assert repo.found() == [(BRANCHES, "a.py", 1)]
    assert repo.found(all=True) == []


def test_a_change_may_mend_broken_settings(repo):
    repo.commit({"slopscan.toml": "exclde = []"}).write({"slopscan.toml": "exclude = []", "a.py": TWO_WAYS})
    assert repo.found() == [(BRANCHES, "a.py", 1)]
