import re
from typing import cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def regex(source: str, flags: int = 0) -> re.Pattern[str]:
    """Compiled on first use: compiling every module's patterns takes longer than scanning a small change."""
    return cast(re.Pattern[str], _Deferred(source, flags))
