"""A hook's time budget."""

import threading
from collections.abc import Callable

from slopscan.session.events import SILENCE, Answer


class Deadline:
    """Calls `expire`, which ends the process, from another thread when time runs out."""

    def __init__(self, expire: Callable[[Answer], None]) -> None:
        self._expire = expire
        self._timer: threading.Timer | None = None

    def allow(self, seconds: float, fallback: Answer = SILENCE) -> None:
        """Restarts the clock. `fallback` is what the host is told if it runs out."""
        self.cancel()
        self._timer = threading.Timer(seconds, self._expire, [fallback])
        self._timer.daemon = True
        self._timer.start()

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
