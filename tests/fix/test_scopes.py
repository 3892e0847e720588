"""A fix touches only what its scan reports."""

from tests.fix.fixing import CLEAN, SLOPPY, fix, read

NEW = "\n\ndef pay(order):\n    # Charge the order\n    charge_order(order)\n"
NEW_FIXED = "\n\ndef pay(order):\n    charge_order(order)\n"


def test_a_change_keeps_the_old_slop_beside_it(repo):
    repo.commit({"a.py": SLOPPY, "b.py": SLOPPY}).write({"a.py": SLOPPY + NEW})
    assert list(fix(repo, everything=False).files) == ["a.py"]
    assert read(repo, "a.py").decode() == SLOPPY + NEW_FIXED


def test_a_base_takes_in_the_commits_since(repo):
    repo.commit({"a.py": SLOPPY}).commit({"a.py": SLOPPY + NEW})
    fix(repo, base="HEAD~1")
    assert read(repo, "a.py").decode() == SLOPPY + NEW_FIXED


def test_only_the_new_name_leaves_an_import(repo):
    repo.commit({"a.py": SLOPPY}).write({"a.py": SLOPPY.replace("import os", "import os, json")})
    fix(repo, everything=False)
    assert read(repo, "a.py").decode() == SLOPPY


def test_a_new_twin_of_an_old_finding_is_not_guessed_at(repo):
    twice = SLOPPY + "\n    # Validate the cart\n    validate_cart(cart, sys.argv)\n"
    fixer = fix(repo.commit({"a.py": SLOPPY}).write({"a.py": twice}), everything=False)
    assert [finding.fixable for finding in fixer.remaining.findings] == [False]
    assert read(repo, "a.py").decode() == twice


def test_paths_limit_the_fix(repo):
    assert list(fix(repo.write({"a.py": SLOPPY, "b.py": SLOPPY}), "b.py").files) == ["b.py"]


def test_staged_fixes_the_working_file_and_not_the_index(repo):
    repo.commit().write({"a.py": SLOPPY}).git("add", "a.py")
    fix(repo, staged=True)
    assert (read(repo, "a.py").decode(), repo.git("show", ":a.py")) == (CLEAN, SLOPPY)


def test_staged_leaves_a_file_with_unstaged_edits(repo):
    repo.commit().write({"a.py": SLOPPY}).git("add", "a.py")
    fixer = fix(repo.write({"a.py": SLOPPY + NEW}), staged=True)
    assert "unstaged edits" in fixer.refused["a.py"]
    assert read(repo, "a.py").decode() == SLOPPY + NEW
    assert {finding.fixable for finding in fixer.remaining.findings} == {False}


def test_suppressed_and_baselined_findings_stay(repo):
    assert repo.write({"old.py": f"import os\n{CLEAN}"}).run("baseline").returncode == 0
    excused = CLEAN.replace("import sys", "import os  # slopscan: ignore[unused-import] for the debugger\nimport sys")
    assert list(fix(repo.write({"excused.py": excused, "new.py": SLOPPY})).files) == ["new.py"]
