"""The agent hosts: for each, its payload in, its answer out, and where its hooks are configured."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from slopscan.hosts.host import Host

HOST_NAMES = ("cursor", "claude-code", "codex", "gemini", "copilot", "kiro", "windsurf", "devin", "opencode")


def host_named(name: str) -> "Host":
    if name not in HOST_NAMES:
        raise ValueError(f"there is no host `{name}`")
    host: Host = import_module(f"slopscan.hosts.{name.replace('-', '_')}").HOST
    return host
