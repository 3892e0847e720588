"""Runs git's plumbing, read-only and unaffected by the user's diff, colour or filter settings."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from slopscan.errors import ScanError

_REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_PREFIX")


class Git:
    """Git as seen from `folder`. Paths going in and out are relative to it."""

    def __init__(self, folder: Path, variables: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        inherited = {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}
        quiet = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}
        self._environment = {**inherited, **quiet, **(variables or {})}

    def attempt(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["git", "-c", "core.fsmonitor=false", *arguments]
        try:
            return subprocess.run(command, cwd=self.folder, env=self._environment, input=stdin, capture_output=True)
        except OSError as error:
            raise ScanError(f"Cannot run git, which slopscan needs: {error}.") from error

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode:
            raise ScanError(f"git failed in {self.folder}: {_complaint(done)}")
        return done.stdout

    def answer(self, *arguments: str) -> str | None:
        """The output of a question, or None when git says no."""
        done = self.attempt(*arguments)
        return None if done.returncode else os.fsdecode(done.stdout).rstrip("\n")

    def records(self, *arguments: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return os.fsdecode(self.run(*arguments, stdin=stdin)).split("\0")[:-1]

    def commit(self, ref: str) -> str | None:
        return self.answer("rev-parse", "--quiet", "--verify", "--end-of-options", f"{ref}^{{commit}}")

    def merge_base(self, ref: str, other: str = "HEAD") -> str:
        tip = self.commit(ref)
        if tip is None:
            raise ScanError(f"`{ref}` is no commit, branch or tag here. Check its spelling, or fetch it.")
        if base := self.answer("merge-base", tip, other):
            return base
        shallow = self.answer("rev-parse", "--is-shallow-repository") == "true"
        hint = " This clone is shallow: run `git fetch --unshallow`." if shallow else ""
        raise ScanError(f"`{ref}` and {other} have no commit in common.{hint}")

    def sizes(self, ids: Iterable[str]) -> dict[str, int]:
        """The size of each blob that the repository holds."""
        lines = self.run("cat-file", "--batch-check", "--buffer", stdin=_lines(ids)).decode().splitlines()
        return {row[0]: int(row[2]) for row in map(str.split, lines) if row[1] == "blob"}

    def blobs(self, ids: list[str]) -> dict[str, bytes]:
        output = self.run("cat-file", "--batch", "--buffer", stdin=_lines(ids))
        contents, position = {}, 0
        for blob in ids:
            start = output.index(b"\n", position) + 1
            position = start + int(output[position:start].split()[2]) + 1
            contents[blob] = output[start : position - 1]
        return contents

    @cached_property
    def without_filters(self) -> list[str]:
        """Options that keep git from running the filter programs that its configuration names."""
        keys = self.answer("config", "--name-only", "--get-regexp", r"^filter\..*\.(clean|process|required)$")
        return [option for key in (keys or "").splitlines() for option in ("-c", f"{key}=")]


class FolderGit(Git):
    """Applies git's ignore rules and attributes to a folder that is no repository, leaving it untouched."""

    def __init__(self, folder: Path) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="slopscan-")
        Git(Path(self._scratch.name)).run("init", "--quiet", "--bare", "--template=")
        super().__init__(folder, {"GIT_DIR": self._scratch.name, "GIT_WORK_TREE": str(folder)})


def top_level(folder: Path) -> Path | None:
    """The root of the working tree that holds `folder`, unless that repository ignores the folder."""
    git = Git(folder)
    done = git.attempt("rev-parse", "--show-toplevel")
    if done.returncode and b"not a git repository" in done.stderr:
        return None
    if done.returncode:
        raise ScanError(f"git cannot read the repository at {folder}: {_complaint(done)}")
    top = Path(os.fsdecode(done.stdout).rstrip("\n")).resolve()
    return None if top != folder and git.answer("check-ignore", ".") else top


def open_repository(folder: Path) -> Git:
    """Git for `folder`, using the index that git handed to a hook only if it is this repository's."""
    plain = Git(folder)
    index = os.environ.get("GIT_INDEX_FILE")
    if not index:
        return plain
    handed = Path(index).resolve()
    own = Path(plain.answer("rev-parse", "--absolute-git-dir") or "").resolve()
    return Git(folder, {"GIT_INDEX_FILE": str(handed)}) if handed.parent == own else plain


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return " ".join(os.fsdecode(done.stderr).split())


def _lines(ids: Iterable[str]) -> bytes:
    return "".join(f"{blob}\n" for blob in ids).encode()
