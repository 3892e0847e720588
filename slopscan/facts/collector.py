"""A kind of fact: how to gather it from one file, and the keys under which to find it again."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Generic, TypeVar

from msgspec import Raw, Struct, msgpack

from slopscan.source.roles import Role
from slopscan.syntax.unit import Unit

T = TypeVar("T")


class Collector(Struct, Generic[T], frozen=True, eq=False, dict=True):
    name: str
    type: type[T]
    """Anything that msgspec can store, usually a `Struct`."""
    collect: Callable[[Unit], Iterable[T]]
    keys: Callable[[T], Iterable[str]] = lambda _: ()
    reads_text: bool = False
    """Whether it also runs on configuration, templates, and generated or excluded code, all unparsed."""

    @cached_property
    def decoder(self) -> msgpack.Decoder[list[T]]:
        return msgpack.Decoder(list.__class_getitem__(self.type))

    def gather(self, unit: Unit) -> list[T]:
        """For `unit.once`, so that one collector can build on the facts of another."""
        return list(self.collect(unit))

    def term(self, key: str) -> str:
        """The key as one word of the full-text index, which would otherwise split it and fold its case."""
        return f"{self.name}:{key}".encode().hex()


class FileFacts(Struct, array_like=True):
    role: Role
    lines: int = 0
    skipped: str = ""
    """Why the file was not judged."""
    failures: list[str] = []
    """What went wrong while judging it."""
    facts: dict[str, Raw] = {}
    """By collector, decoded only when asked for."""
