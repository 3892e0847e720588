"""Python packages that a library works without, and leaves to the users of one feature to install."""

from posixpath import basename

from slopscan.facts.repository import Repository
from slopscan.project.imports.facts import IMPORTS, Import, package_name
from slopscan.project.resolution.faults import resolver_for


def is_optional_extra(repo: Repository, one: Import) -> bool:
    """Whether other code guards against the package's absence, or loads the file that needs it only on demand."""
    if one.language != "python":
        return False
    elsewhere = repo.find(IMPORTS, f"package {package_name(one.language, one.module)}")
    if any(other.is_optional for other in elsewhere):
        return True
    path, resolver = one.at.path, resolver_for(repo, one.language)
    named = repo.find(IMPORTS, basename(path).removesuffix(".py"))
    importers = [other for other in named if other.language == one.language and path in resolver.loads(other)]
    return bool(importers) and all(other.is_lazy or other.is_optional for other in importers)
