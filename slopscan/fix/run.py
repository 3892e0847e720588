"""Fixes and rescans in memory until nothing is left to fix, and only then writes."""

from collections import defaultdict

from msgspec import Struct, structs
from msgspec.structs import replace

from slopscan.engine.fixability import Draft, editable_content
from slopscan.engine.inventory import take_inventories
from slopscan.engine.run import Options, gathered, scan_places
from slopscan.engine.scope import Scope
from slopscan.errors import ScanError
from slopscan.findings import Finding, Result
from slopscan.fix.rewrite import FIXING_RULES, edits_for, read_unit, rewrite
from slopscan.folders import write_atomically
from slopscan.source.tree import Unreadable, blob_id


class FixedFile(Struct, frozen=True):
    before: bytes
    after: bytes
    findings: int


class Fixer:
    """Takes a scope and the result of `scan_places` on it."""

    def __init__(self, scope: Scope, options: Options, result: Result) -> None:
        self.files: dict[str, FixedFile] = {}
        self.refused: dict[str, str] = {}
        """The files that keep findings which have a fix, each with the reason."""
        self.scope = scope
        """With the fixes."""
        self._scanned, self._options, self._result = scope, options, result
        self._entries = take_inventories(scope)[0].entries

    @property
    def remaining(self) -> Result:
        findings = (
            structs.replace(one, fixable=False) if one.path in self.refused else one for one in self._result.findings
        )
        return gathered(self.scope, structs.replace(self._result, findings=tuple(findings)))

    def prepare(self) -> None:
        """One fix can uncover another, as when dead code held the last use of an import."""
        while sum(self._fix(path, findings) for path, findings in self._candidates().items()):
            self._rescan()

    def write(self) -> None:
        unwritten = {path: reason for path, file in self.files.items() if (reason := self._write(path, file))}
        if unwritten:
            self.refused |= unwritten
            self.files = {path: file for path, file in self.files.items() if path not in unwritten}
            self._rescan()

    def _candidates(self) -> dict[str, list[Finding]]:
        by_path = defaultdict(list)
        for finding in self._result.findings:
            if finding.rule in FIXING_RULES and finding.path not in self.refused:
                by_path[finding.path].append(finding)
        return by_path

    def _fix(self, path: str, findings: list[Finding]) -> bool:
        content, entry = editable_content(self.scope.after, path), self._entries[path]
        if isinstance(content, Unreadable):
            if edits_for(read_unit(entry, (self.scope.after.read(path) or "").encode()), findings):
                self.refused[path] = content.reason
            return False
        fixable = [finding for finding in findings if finding.fixable]
        if not fixable:
            return False
        try:
            fixed = rewrite(entry, content, fixable)
        except ScanError as error:
            self.refused[path] = str(error)
            return False
        earlier = self.files.get(path, FixedFile(content, content, 0))
        self.files[path] = FixedFile(earlier.before, fixed, earlier.findings + len(fixable))
        return True

    def _rescan(self) -> None:
        tree = self._scanned.after
        ids = {path: blob_id(file.after) for path, file in self.files.items()}
        loose = {ids[path]: file.after for path, file in self.files.items()}
        draft = Draft(tree.git, tree.ids | ids, tree.loose | loose, tree.absent, frozenset(ids))
        self.scope = replace(self._scanned, after=draft)
        self._result = scan_places(self.scope, self._options)

    def _write(self, path: str, file: FixedFile) -> str:
        """Why it was not written, if it was not."""
        if editable_content(self._scanned.after, path) != file.before:
            return "it changed since the scan"
        try:
            write_atomically(self._scanned.checkout.root / path, file.after)
        except OSError as error:
            return f"it cannot be written: {error.strerror}"
        return ""
