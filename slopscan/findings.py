"""What a scan returns. The fields are the keys of the JSON format."""

from enum import StrEnum

from msgspec import Struct


class Level(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    HINT = "hint"

    def reaches(self, other: "Level") -> bool:
        return self.rank <= other.rank

    @property
    def rank(self) -> int:
        """0 for the most severe."""
        return ("error", "warning", "hint").index(self)


class Location(Struct, frozen=True, order=True):
    """Lines and columns start at 1; columns count characters."""

    path: str
    line: int = 1
    end_line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Finding(Struct, frozen=True):
    rule: str
    item: int
    level: Level
    path: str
    line: int
    end_line: int
    column: int
    message: str
    remedy: str
    related: tuple[Location, ...]
    fingerprint: str
    fixable: bool = False


class Skipped(Struct, frozen=True, order=True):
    """A file that was not judged. `failed` marks one that should have been, so no gate may pass."""

    path: str
    reason: str
    failed: bool = False


class Summary(Struct, frozen=True):
    """`files` and `lines` count what was in scope; `scope` describes it in words."""

    files: int
    lines: int
    scope: str
    changed: int | None = None
    """How many files of any type differ from the base, when a change was scanned."""
    baselined: int = 0
    """How many places were not reported because the baseline holds them."""


class Result(Struct, frozen=True, kw_only=True):
    schema: int = 1
    summary: Summary
    findings: tuple[Finding, ...]
    skipped: tuple[Skipped, ...]
