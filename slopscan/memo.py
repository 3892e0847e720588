from collections.abc import Callable
from typing import Any, Self, TypeVar, cast

T = TypeVar("T")


class Memo:
    """Lets several rules share one analysis of the same file or repository."""

    def __init__(self) -> None:
        self._results: dict[Callable[[Any], object], object] = {}

    def once(self, analysis: Callable[[Self], T]) -> T:
        if analysis not in self._results:
            self._results[analysis] = analysis(self)
        return cast(T, self._results[analysis])
