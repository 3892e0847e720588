"""A throw-away git repository to scan."""

import subprocess
import sys
from textwrap import dedent

import slopscan
from tests.samples import FEW_RULES


class ScratchRepository:
    def __init__(self, root):
        self.root = root
        root.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main", "--template=")

    def git(self, *arguments):
        return subprocess.run(["git", *arguments], cwd=self.root, check=True, capture_output=True, text=True).stdout

    def write(self, files):
        """Text is dedented, bytes are written as they are, and None deletes the file."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return self

    def commit(self, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", "Commit")
        return self

    def scan(self, *paths, **options):
        return slopscan.scan(paths, root=self.root, **options)

    def found(self, *paths, select=FEW_RULES, **options):
        """The rule, path and line of each finding."""
        return [(one.rule, one.path, one.line) for one in self.scan(*paths, select=select, **options).findings]

    def skipped(self, *paths, **options):
        return {file.path: file.reason for file in self.scan(*paths, **options).skipped}

    def run(self, *arguments, **options):
        """Runs the command line in a process of its own."""
        command = [sys.executable, "-m", "slopscan", *arguments]
        return subprocess.run(command, **{"cwd": self.root, "capture_output": True, "text": True, **options})
