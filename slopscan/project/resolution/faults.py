"""Imports that lead nowhere, and whether a change is what broke them."""

from collections.abc import Iterator

from msgspec import Struct

from slopscan.facts.repository import Repository
from slopscan.findings import Location
from slopscan.project.imports.facts import IMPORTS, Import, Wanted
from slopscan.project.resolution.go import GoResolver
from slopscan.project.resolution.java import JavaResolver
from slopscan.project.resolution.javascript import JavaScriptResolver
from slopscan.project.resolution.python import PythonResolver
from slopscan.project.resolution.rust import RustResolver
from slopscan.project.resolution.target import Resolver, Status, Target

_RESOLVERS: dict[str, type[Resolver]] = {
    "python": PythonResolver,
    "javascript": JavaScriptResolver,
    "go": GoResolver,
    "rust": RustResolver,
    "java": JavaResolver,
}


def resolver_for(repo: Repository, language: str) -> Resolver:
    return repo.once(_RESOLVERS[language])


class Fault(Struct, frozen=True):
    """A module that was not found, or a name that a found one lacks."""

    source: Import
    target: Target
    wanted: Wanted | None = None

    @property
    def at(self) -> Location:
        at = self.source.at
        return Location(at.path, self.wanted.line, self.wanted.line) if self.wanted else at

    @property
    def key(self) -> str:
        return f"{self.source.module} {self.wanted.name if self.wanted else ''}"


def faults_in(repo: Repository, path: str) -> Iterator[Fault]:
    """Each once. Includes imports that could not be judged, as the tree before a change may tell."""
    seen = set()
    for one in repo.of(IMPORTS, path):
        for fault in () if one.is_optional else _faults_of(resolver_for(repo, one.language), one):
            if fault.key not in seen:
                seen.add(fault.key)
                yield fault


def former_home(before: Repository, after: Repository, fault: Fault) -> str | None:
    """The file that served this same import before the change, if the change is what took it away."""
    one = fault.source
    earlier = [old for old in before.of(IMPORTS, one.at.path) if old.module == one.module]
    resolver = resolver_for(before, one.language)
    target = resolver.target(earlier[0]) if earlier else None
    if target is None or not target.files:
        return None
    if fault.wanted is None:
        return next((file for file in target.files if file not in after.paths), None)
    name = fault.wanted.name
    if not any(wanted.name == name for old in earlier for wanted in old.names) or not resolver.may_define(target, name):
        return None
    return next((file for file in target.files if name in resolver.surface(file).names), target.files[0])


def _faults_of(resolver: Resolver, one: Import) -> Iterator[Fault]:
    target = resolver.target(one)
    if target.status is Status.LOCAL:
        yield from (Fault(one, target, wanted) for wanted in one.names if not resolver.may_define(target, wanted.name))
    elif target.status is not Status.PROVIDED:
        yield Fault(one, target)
