"""Supervised runs: in a project that uses tman, its tests and builds go through `tman run`."""

from slopscan.session.events import SILENCE, Answer, Request
from slopscan.session.log import log_failure

_SECONDS = 2


def supervise(request: Request) -> Answer:
    folder = request.folder.resolve()
    if not any((one / ".tman.kdl").is_file() for one in (folder, *folder.parents)):
        return SILENCE
    supervised = _supervised_command(request)
    if not supervised or supervised == request.command:
        return SILENCE
    if request.can_rewrite:
        return Answer(rewrite=supervised)
    return Answer(deny=f"slopscan: this project supervises such runs with tman. Run this instead: {supervised}")


def _supervised_command(request: Request) -> str:
    import json
    import shutil
    import subprocess

    program = shutil.which("tman")
    if program is None:
        return ""
    payload = {"tool_name": "Bash", "cwd": str(request.folder), "tool_input": {"command": request.command}}
    try:
        reply = subprocess.run(
            [program, "hook", "pretooluse"],
            input=json.dumps(payload).encode(),
            capture_output=True,
            cwd=request.folder,
            timeout=_SECONDS,
            check=True,
        )
        answer = json.loads(reply.stdout.strip() or "{}")
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        log_failure("tman", error)
        return ""
    match answer:
        case {"hookSpecificOutput": {"updatedInput": {"command": str(command)}}}:
            return command
    return ""
