"""Scopes read git as it really is, and leave it as it was."""

import os
import shutil

import pytest

import slopscan
from tests.samples import TWO_WAYS, parser
from tests.scratch import ScratchRepository


def paths(found):
    return [path for _, path, _ in found]


def test_files_staged_before_the_first_commit(repo):
    repo.write({"a.py": TWO_WAYS}).git("add", ".")
    assert paths(repo.found(staged=True)) == paths(repo.found()) == ["a.py"]


def test_staged_judges_the_index_and_not_the_working_tree(repo):
    repo.commit({"a.py": ""}).write({"a.py": TWO_WAYS}).git("add", ".")
    repo.write({"a.py": "rate = 5\n", "b.py": TWO_WAYS})
    assert paths(repo.found(staged=True)) == ["a.py"]
    assert paths(repo.found()) == ["b.py"]


def test_base_means_the_merge_base(repo):
    repo.commit({"old.py": TWO_WAYS}).git("branch", "feature")
    repo.commit({"old.py": "rate = 5\n"}).git("checkout", "--quiet", "feature")
    repo.commit({"new.py": "fee = 1 if late else 1\n"})
    assert paths(repo.found(base="main")) == ["new.py"]


def test_a_shallow_clone_without_the_merge_base_is_an_error(repo, tmp_path):
    repo.commit({"a.py": ""}).git("branch", "feature")
    repo.commit({"b.py": ""})
    repo.git("clone", "--depth=1", "--no-single-branch", repo.root.as_uri(), str(tmp_path / "clone"))
    with pytest.raises(slopscan.ScanError, match="git fetch --unshallow"):
        slopscan.scan(root=tmp_path / "clone", base="origin/feature")


def test_odd_file_names(repo):
    names = ["back\\slash.py", "café.py", "data.py", "new\nline.py", 'quo"te.py', "ta.py", "two words.py"]
    repo.commit(dict.fromkeys(names, "")).write(dict.fromkeys(names, TWO_WAYS))
    assert paths(repo.found()) == names
    repo.git("add", ".")
    assert paths(repo.found(staged=True)) == names


def test_a_name_that_is_not_utf8_is_named_as_skipped(repo):
    repo.write({os.fsdecode(b"caf\xe9.py"): TWO_WAYS})
    assert repo.skipped(all=True) == {"caf?.py": "its name is not UTF-8"}


def test_git_settings_change_nothing_and_their_programs_never_run(repo, tmp_path):
    repo.commit({"a.py": "rate = 6 if member else 5\n", ".gitattributes": "*.py -diff filter=spy"})
    spy = f"touch {tmp_path / 'ran'}"
    settings = {"color.ui": "always", "diff.external": spy, "filter.spy.clean": spy, "core.fsmonitor": spy}
    for name, value in {**settings, "filter.spy.required": "true", "diff.submodule": "diff"}.items():
        repo.git("config", name, value)
    repo.write({"a.py": TWO_WAYS})
    assert paths(repo.found()) == ["a.py"]
    assert not (tmp_path / "ran").exists()


def test_an_edit_hidden_by_assume_unchanged_is_seen(repo):
    repo.commit({"a.py": ""}).git("update-index", "--assume-unchanged", "a.py")
    assert paths(repo.write({"a.py": TWO_WAYS}).found()) == ["a.py"]


def test_scanning_writes_nothing_into_the_repository(repo):
    def contents():
        return {path: path.read_bytes() for path in repo.root.rglob("*") if path.is_file()}

    repo.commit({"a.py": "", "b.py": ""}).write({"a.py": TWO_WAYS, "b.py": "", "c.py": TWO_WAYS})
    before = contents()
    for scope in ({}, {"staged": True}, {"all": True}, {"base": "main"}):
        repo.scan(**scope)
    assert contents() == before


def test_a_linked_worktree(repo, tmp_path):
    repo.commit({"a.py": parser()}).git("worktree", "add", "--quiet", str(tmp_path / "linked"))
    (tmp_path / "linked" / "b.py").write_text(parser("cents"))
    assert [one.path for one in slopscan.scan(root=tmp_path / "linked", select="2").findings] == ["b.py"]


def test_a_staged_submodule_is_named_and_not_read(repo):
    ScratchRepository(repo.root / "inner.py").commit({"a.py": TWO_WAYS})
    repo.git("add", "inner.py")
    assert repo.found(staged=True) == []
    assert "a repository of its own" in repo.skipped(staged=True)["inner.py"]


def test_the_index_that_git_hands_a_hook_counts_only_for_its_own_repository(repo, tmp_path, monkeypatch):
    other = ScratchRepository(tmp_path / "other").commit({"o.py": ""})
    repo.commit({"a.py": ""}).write({"a.py": TWO_WAYS})
    monkeypatch.setenv("GIT_INDEX_FILE", shutil.copy(repo.root / ".git/index", str(repo.root / ".git/next-index")))
    monkeypatch.setenv("GIT_DIR", str(repo.root / ".git"))
    repo.git("add", "a.py")
    assert paths(repo.found(staged=True)) == ["a.py"]
    assert other.scan(staged=True).summary.changed == 0


def test_paths_are_reported_whole_and_judged_against_everything(repo):
    repo.commit({"a/one.py": parser(), "ab/two.py": parser("cents") + TWO_WAYS})
    assert repo.found("a") == [("duplicate-function", "a/one.py", 1)]
    assert paths(repo.found("ab")) == ["ab/two.py"] * 2


def test_a_root_below_the_top_of_the_repository(repo):
    repo.commit({"web/a.py": "", "b.py": ""}).write({"web/a.py": TWO_WAYS, "b.py": TWO_WAYS})
    assert [one.path for one in slopscan.scan(root=repo.root / "web", select="2").findings] == ["a.py"]


def test_a_folder_that_is_no_repository(repo):
    shutil.rmtree(repo.root / ".git")
    repo.write({"a.py": TWO_WAYS, ".gitignore": "out/", "out/b.py": TWO_WAYS, "node_modules/c.js": "x = a ? 1 : 1"})
    assert paths(repo.found(all=True)) == ["a.py"]
    assert not (repo.root / ".git").exists()
    with pytest.raises(slopscan.ScanError, match="--all"):
        repo.scan()
