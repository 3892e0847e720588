"""A `StrEnum` without iteration or look-up by value.

On Python 3.11, reading an enum's member takes four times as long as reading a class attribute, and a scan reads
tens of millions of them.
"""

from enum import auto
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from enum import StrEnum as Vocabulary
else:

    class Vocabulary(str):
        __slots__ = ()

        def __init_subclass__(cls) -> None:
            for name, value in list(vars(cls).items()):
                if isinstance(value, auto):
                    setattr(cls, name, cls(name.lower()))


__all__ = ["Vocabulary"]
