"""What a host adapter is."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from slopscan.hosts.setup import Setup
from slopscan.session.events import Answer, Event, Request

Payload = dict[str, Any]


class Reply(NamedTuple):
    stdout: str = ""
    stderr: str = ""
    status: int = 0
    linger: float = 0
    """Seconds to wait before exiting, for a host that loses the output of a hook which ends too soon."""

    @classmethod
    def of(cls, value: Payload) -> "Reply":
        return cls(json.dumps(value))


class Host(NamedTuple):
    name: str
    read: Callable[[Event, Payload], Request]
    write: Callable[[Event, Answer, Payload], Reply]
    """Never `allow`: on several hosts that would skip the user's own approval."""
    setup: Setup
    runs_instead: Callable[[Payload], str | None] = lambda _: None
    """The name of another host, when that one is running this one's hook file."""
