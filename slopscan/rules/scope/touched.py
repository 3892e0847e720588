"""The files of a change that somebody chose to touch."""

from slopscan.patterns import regex
from slopscan.rules.change import Change

_BY_PRODUCT = regex(
    r"(^|/)(.*[.-]lock(\.json|\.yaml|b|file)?|go(\.work)?\.sum|npm-shrinkwrap\.json|Package\.resolved|\.scope\.json)$"
)


def touched_paths(change: Change) -> dict[str, list[str]]:
    """By each file's latest path, the paths that it has had. Lock files and `.scope.json` are left out."""
    names = ([version.path for version in (file.after, file.before) if version] for file in change.files)
    return {paths[0]: paths for paths in names if not _BY_PRODUCT.search(paths[0])}
