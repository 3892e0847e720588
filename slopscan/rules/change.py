"""A change, as the rules that compare before and after see it."""

from collections.abc import Callable
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct

from slopscan.facts.repository import Repository
from slopscan.memo import Memo
from slopscan.syntax.definitions import Definition
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit


class Version(Struct, frozen=True, dict=True):
    """A file on one side of the change."""

    path: str
    repo: Repository
    parse: Callable[[str], Unit | None]

    @cached_property
    def text(self) -> str:
        """Empty for a file that is too large or unreadable."""
        return self.repo.read(self.path) or ""

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def unit(self) -> Unit | None:
        """None unless it is code that is judged."""
        return self.parse(self.path)


class FileChange(Struct, frozen=True, dict=True):
    """A file of any type that is not excluded, generated or vendored. A renamed one has both versions."""

    before: Version | None
    after: Version | None

    @cached_property
    def hunks(self) -> list[tuple[range, range]]:
        """The numbers of the lines that each hunk removes, and of those that it adds."""
        old, new = (version.lines if version else [] for version in (self.before, self.after))
        edits = (edit for edit in SequenceMatcher(None, old, new).get_opcodes() if edit[0] != "equal")
        return [(range(a + 1, b + 1), range(c + 1, d + 1)) for _, a, b, c, d in edits]


class Change(Memo):
    def __init__(
        self,
        before: Repository,
        after: Repository,
        files: list[FileChange],
        origins: dict[tuple[str, int, str], tuple[str, int, str]],
        declared: tuple[str, ...],
    ) -> None:
        super().__init__()
        self.before, self.after, self.files = before, after, files
        self.origins = origins
        """For a definition in a changed file, by path, line and qualified name: what it was before."""
        self.declared = declared
        """The paths and globs that an agent said it would touch."""

    def predecessor(self, definition: Definition) -> Definition | None:
        """What a class or non-empty function was before, through moves and renames; None if it is new."""
        origin = self.origins.get(_address(definition))
        return self._old_definitions.get(origin) if origin else None

    def survives(self, old: Definition) -> bool:
        """Whether a definition from before the change still exists, anywhere and under any name."""
        return _address(old) in self._survivors

    @cached_property
    def _survivors(self) -> set[tuple[str, int, str]]:
        return set(self.origins.values())

    @cached_property
    def _old_definitions(self) -> dict[tuple[str, int, str], Definition]:
        units = [file.before.unit for file in self.files if file.before and file.before.unit]
        return {_address(found): found for unit in units for found in unit.definitions.values()}


def _address(definition: Definition) -> tuple[str, int, str]:
    at = locate(definition.node)
    return at.path, at.line, definition.qualified_name
