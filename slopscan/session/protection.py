"""Keeps edits out of the paths that a project protects."""

import os
from pathlib import Path

from slopscan.session.events import SILENCE, Answer, Request
from slopscan.session.workspace import Workspace
from slopscan.settings import glob_matcher
from slopscan.wording import listed


def guard_edit(request: Request) -> Answer:
    """A path is judged both as written and with its links followed, by the repository that it lies in."""
    refused = set()
    for written in (request.folder.resolve() / path for path in request.paths):
        for path in {Path(os.path.normpath(written)), written.resolve()}:
            for workspace in (Workspace(request.folder), Workspace(path.parent)):
                name = workspace.relative(path)
                if name and glob_matcher(workspace.settings.protected)(name):
                    refused.add(name)
    if not refused:
        return SILENCE
    return Answer(
        deny=f"slopscan: the project's `protected` setting forbids editing {listed(sorted(refused))}. "
        "Make the change elsewhere, or ask the user to lift the protection."
    )
