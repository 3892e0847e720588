"""The outcome of resolving an import, and what the resolver of each language has to hand."""

from abc import ABC, abstractmethod
from enum import Enum, auto

from msgspec import Struct

from slopscan.facts.repository import Repository
from slopscan.project.imports.facts import SURFACES, Import
from slopscan.project.imports.model import Surface
from slopscan.project.layout import Layout
from slopscan.project.manifests.index import Manifests


class Status(Enum):
    LOCAL = auto()
    PROVIDED = auto()
    """By the language, a dependency or a build step, or at least not provably absent."""
    UNJUDGED = auto()
    """Not where the repository's own code would be, and there is no sure list of what else exists."""
    MISSING = auto()
    """It points into the repository, at nothing."""
    UNDECLARED = auto()


class Target(Struct, frozen=True):
    status: Status
    files: tuple[str, ...] = ()
    """For a local module: the files that together hold its names."""
    manifest: str = ""
    """For an undeclared package: where it would be declared."""
    candidates: tuple[str, ...] = ()
    """Declared dependencies that may hold the package under another name."""


PROVIDED, UNJUDGED, MISSING = Target(Status.PROVIDED), Target(Status.UNJUDGED), Target(Status.MISSING)
_UNREAD = Surface(frozenset(), is_open=True)


def local(files: list[str]) -> Target:
    return Target(Status.LOCAL, tuple(files))


class Resolver(ABC):
    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self.layout = repo.once(Layout)
        self.manifests = repo.once(Manifests)

    @abstractmethod
    def resolve(self, module: str, importer: str) -> Target: ...

    def target(self, one: Import) -> Target:
        return self.resolve(one.module, one.at.path)

    def loads(self, one: Import) -> list[str]:
        """The repository's files that an import depends on."""
        return list(self.target(one).files)

    def surface(self, path: str) -> Surface:
        return next(iter(self.repo.of(SURFACES, path)), _UNREAD)

    def may_define(self, target: Target, name: str) -> bool:
        """False only if the name is surely not in the module, or in any that it re-exports whole."""
        pending, seen = list(target.files), set(target.files)
        for path in pending:
            surface = self.surface(path)
            if surface.is_open or name in surface.names:
                return True
            for star in (self.resolve(module, path) for module in surface.stars):
                if not star.files:
                    return True
                pending += [file for file in star.files if file not in seen]
                seen.update(star.files)
        return not target.files
