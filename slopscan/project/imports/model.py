"""An import as it is written, and what a module offers."""

from collections.abc import Sequence

from msgspec import Struct

from slopscan.syntax.node import Node

WHOLE = ""
STAR = "*"


class Binding(Struct, frozen=True):
    name: str
    """What the imported module calls it: `WHOLE` for the module itself, `STAR` for all that it has."""
    local: str
    """What this file calls it. Dotted for Python's `import a.b`."""
    node: Node
    """The name with its alias, if it has one."""


class Statement(Struct, frozen=True):
    """The import of one module. A statement that names several gives one for each."""

    node: Node
    module: str
    bindings: Sequence[Binding] = ()
    is_type_only: bool = False
    is_reexport: bool = False
    is_optional: bool = False
    """The code expects that it may fail, or runs it only on some platforms."""


class Surface(Struct, frozen=True, array_like=True):
    names: frozenset[str]
    stars: tuple[str, ...] = ()
    """Modules whose names it passes on."""
    is_open: bool = False
    """It may have names that its text does not show."""
    announces: tuple[str, ...] = ()
    """What it makes importable from elsewhere: a `declare module`, an exported macro."""
