"""The command gate. It guards against accidents, is no sandbox, and never approves a command."""

from slopscan.session.events import SILENCE, Answer, Request
from slopscan.session.gate.paths import absolute
from slopscan.session.gate.policy import judge
from slopscan.session.gate.shell import Shell
from slopscan.session.gate.tman import supervise
from slopscan.session.gate.wrappers import Script
from slopscan.session.workspace import Workspace


def guard_command(request: Request, workspace: Workspace) -> Answer:
    shell = Shell(absolute(str(request.folder.absolute()), "/"), _read)
    shell.run(Script(request.command, request.is_powershell))
    answer = judge(shell.commands, workspace, request.can_ask)
    return supervise(request) if answer == SILENCE else answer


def _read(shell: Shell, script: Script) -> str:
    """Each grammar is loaded only when it is needed."""
    if script.is_powershell:
        from slopscan.session.gate.powershell import read_powershell

        return read_powershell(shell, script.text)
    from slopscan.session.gate.bash import read_bash

    return read_bash(shell, script.text)
