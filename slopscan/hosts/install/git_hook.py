"""A pre-commit hook that scans what is staged, beside any hook that is already there."""

import os
import re
import shlex
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.hosts.install.launch import ANY_PYTHON, NO_PYTHONPATH, own_python
from slopscan.hosts.install.ledger import Ledger
from slopscan.source.git import Git

_MARK = b" # managed by `slopscan install --git-hook`\n"
_OUR_LINE = re.compile(b"^.*" + re.escape(_MARK), re.MULTILINE)
_SHELL_SCRIPT = re.compile(rb"#!.*\b(ba|da|z|k)?sh\b.*\n")
_KEPT = "pre-commit.before-slopscan"
_WRAPPER = f'#!/bin/sh\nkept="$(dirname "$0")/{_KEPT}"; [ ! -x "$kept" ] || exec "$kept" "$@"\n'.encode()


class GitHook:
    def __init__(self, root: Path) -> None:
        git = Git(root)
        self.path = root / os.fsdecode(git.run("rev-parse", "--git-path", "hooks")).rstrip("\n") / "pre-commit"
        self._kept = self.path.with_name(_KEPT)
        self._is_shared = self.path.is_relative_to(root) and not self.path.is_relative_to(root / ".git")

    @property
    def is_installed(self) -> bool:
        return _MARK in self._content()

    def install(self, ledger: Ledger) -> bool:
        """A shell script gains one line, as many act on their own name. Any other hook is renamed and called."""
        before = self._content()
        script = _OUR_LINE.sub(b"", before)
        is_editable = _SHELL_SCRIPT.match(script) and os.access(self.path, os.X_OK) and not self.path.is_symlink()
        if not (is_editable or self.is_installed):
            self._set_aside()
            script = _WRAPPER
        first, _, rest = script.partition(b"\n")
        content = b"".join([first, b"\n", os.fsencode(self._command()), _MARK, rest])
        if content == before:
            return False
        ledger.write(self.path, content)
        if script == _WRAPPER:
            self.path.chmod(0o755)
        return True

    def uninstall(self, ledger: Ledger) -> None:
        script = _OUR_LINE.sub(b"", self._content())
        if script != _WRAPPER:
            ledger.write(self.path, script)
        elif os.path.lexists(self._kept):
            self._kept.replace(self.path)
        else:
            ledger.delete(self.path)

    def _set_aside(self) -> None:
        if not os.path.lexists(self.path):
            return
        if os.path.lexists(self._kept):
            raise ScanError(f"Both {self.path} and {self._kept} exist. Remove the one that you do not need.")
        self.path.rename(self._kept)

    def _content(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def _command(self) -> str:
        """A hook in the working tree may be committed, so it holds no path of this machine."""
        python = shlex.join(ANY_PYTHON if self._is_shared else own_python())
        scan = "slopscan --staged --gate || exit $?"
        module = f"if {python} -c 'import slopscan' 2>/dev/null; then {python} -m {scan}; fi"
        on_path = f"if command -v slopscan >/dev/null; then {NO_PYTHONPATH} {scan}; el"
        return on_path + module if self._is_shared else module
