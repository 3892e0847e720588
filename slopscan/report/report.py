"""What a format is made from."""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from slopscan.engine.scope import Scope
from slopscan.findings import Finding, Result
from slopscan.report.text import shown_findings


class Report(Struct, frozen=True, dict=True):
    result: Result
    hints: bool
    scope: Scope

    @cached_property
    def findings(self) -> list[Finding]:
        """Those to show, the most severe first, so that a format with a size limit drops the least severe."""
        return sorted(shown_findings(self.result, self.hints), key=lambda finding: finding.level.rank)

    @property
    def scanned_nothing(self) -> bool:
        return not self.result.summary.files and not self.result.findings

    @cached_property
    def prefix(self) -> str:
        """What makes a path relative to the repository, as GitHub needs, when the root is a folder inside it."""
        checkout = self.scope.checkout
        return (checkout.is_repository and checkout.git.answer("rev-parse", "--show-prefix")) or ""

    def sources(self, paths: Iterable[str]) -> dict[str, list[str]]:
        """The lines of each file as it was scanned. A file that is gone or unreadable has none."""
        tree, wanted = self.scope.after, set(paths)
        tree.preload(wanted & tree.ids.keys())
        texts = {path: tree.read(path) for path in wanted}
        return {path: text.removesuffix("\n").split("\n") if text else [] for path, text in texts.items()}
