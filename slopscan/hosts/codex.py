"""Codex takes Claude Code's shapes, but runs a call that it is told to ask about, and rewrites only with `allow`."""

from slopscan.hosts.claude_code import EVENT_NAMES, write
from slopscan.hosts.host import Host
from slopscan.hosts.payloads import read_common
from slopscan.hosts.setup import Setup, grouped, hooks_named, user_folder

_SETUP = Setup(
    program="codex",
    home=lambda: user_folder(".codex", "CODEX_HOME"),
    user_file="hooks.json",
    project_files=(".codex/hooks.json",),
    hooks=hooks_named(EVENT_NAMES, "apply_patch|Write|Edit", "Bash"),
    entry=lambda hook, launch: grouped(hook, command=launch.posix, commandWindows=launch.plain, timeout=launch.seconds),
    trust="Approve each hook under /hooks in Codex, and again after it changes. Until then Codex silently skips it.",
    project_trust="Trust the project in Codex.",
)
HOST = Host("codex", read_common, write, _SETUP)
