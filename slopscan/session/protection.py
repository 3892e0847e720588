"""Keeps edits out of the paths that a project protects."""

import os
from collections.abc import Iterable
from pathlib import Path

from slopscan.errors import ScanError
from slopscan.session.events import SILENCE, Answer, Request
from slopscan.session.log import log_failure
from slopscan.session.workspace import Workspace
from slopscan.settings_files import glob_matcher
from slopscan.wording import listed


def guard_edit(request: Request) -> Answer:
    """A path is judged both as written and with its links followed, by each repository that it lies in."""
    refused = set()
    for written in (request.folder.resolve() / path for path in request.paths):
        for path in {Path(os.path.normpath(written)), written.resolve()}:
            around = (*Workspace(request.folder).and_enclosing(), *Workspace(path.parent).and_enclosing())
            for workspace in {one.root: one for one in around}.values():
                refused.update(protected_among(filter(None, [workspace.relative(path)]), workspace))
    if not refused:
        return SILENCE
    return Answer(
        deny=f"slopscan: the project's `protected` setting forbids editing {listed(sorted(refused))}. "
        "Make the change elsewhere, or ask the user to lift the protection."
    )


def protected_among(names: Iterable[str], workspace: Workspace) -> list[str]:
    globs = workspace.listed("protected")
    try:
        return [name for name in names if glob_matcher(globs)(name)]
    except ScanError as error:
        log_failure("settings", error)
        return []
