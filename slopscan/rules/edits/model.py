"""What `--fix` does about a hit. Offsets are those of `Source.data`."""

from msgspec import Struct


class Whole(Struct, frozen=True, array_like=True):
    """The lines of something that goes once all of its parts do, such as an import of several names."""

    start: int
    end: int
    parts: int


class Imported(Struct, frozen=True, array_like=True):
    """What other files must be asked before an import is removed."""

    exposed: str = ""
    """The name under which they could reach it through this file."""
    standard: str = ""
    """The standard module that it is taken for, which a file of the project could shadow."""


class Edit(Struct, frozen=True, array_like=True):
    """Always makes the file shorter, so that fixing comes to an end."""

    start: int
    end: int
    text: str = ""
    wholes: tuple[Whole, ...] = ()
    """For an item of a list, which takes its comma with it: what holds it, from the inside out."""
    imported: Imported | None = None
