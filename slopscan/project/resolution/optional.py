"""Python packages that a library works without, and leaves to the users of one feature to install."""

import re
from posixpath import basename

from slopscan.facts.repository import Repository
from slopscan.project.imports.facts import IMPORTS, Import, package_name
from slopscan.project.resolution.faults import resolver_for


def is_optional_extra(repo: Repository, one: Import) -> bool:
    """Whether code tests for the package by name, guards against its absence, or loads this file only on demand."""
    if one.language != "python":
        return False
    path, package = one.at.path, package_name(one.language, one.module)
    if one.is_lazy and re.search(f"[\"']{package}[\"']", repo.read(path) or "", re.IGNORECASE):
        return True
    if any(other.is_optional for other in repo.find(IMPORTS, f"package {package}")):
        return True
    resolver = resolver_for(repo, one.language)
    named = repo.find(IMPORTS, basename(path).removesuffix(".py"))
    importers = [other for other in named if other.language == one.language and path in resolver.loads(other)]
    return bool(importers) and all(other.is_lazy or other.is_optional for other in importers)
