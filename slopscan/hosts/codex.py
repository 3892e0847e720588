"""Codex takes Claude Code's shapes, but runs a call that it is told to ask about, and rewrites only with `allow`."""

from slopscan.hosts.claude_code import write
from slopscan.hosts.host import Host
from slopscan.hosts.payloads import read_common

HOST = Host("codex", read_common, write)
