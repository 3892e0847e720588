"""The command gate."""

from slopscan.session.events import Answer, Request
from slopscan.session.workspace import Workspace


def guard_command(request: Request, workspace: Workspace) -> Answer:
    raise NotImplementedError
