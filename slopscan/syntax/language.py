"""What a language is: a table over its grammar's node types, and a few functions that mend odd shapes."""

from collections.abc import Callable, Iterable, Mapping

from msgspec import Struct

from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node

Refiner = Callable[[Node], list[Node] | None]
"""Called when a node's children are complete. Changes it in place, or returns the nodes that replace it."""

COMMON_FIELDS = {
    "name": Slot.NAME,
    "parameters": Slot.PARAMETER,
    "type": Slot.TYPE,
    "return_type": Slot.TYPE,
    "body": Slot.BODY,
    "condition": Slot.CONDITION,
    "consequence": Slot.BODY,
    "alternative": Slot.ELSE,
    "left": Slot.LEFT,
    "right": Slot.RIGHT,
    "value": Slot.VALUE,
    "function": Slot.CALLEE,
    "arguments": Slot.ARGUMENT,
    "object": Slot.OBJECT,
    "key": Slot.KEY,
    "index": Slot.KEY,
}
"""Field names that most grammars share. A language's own `slots` take precedence."""


class Language(Struct, frozen=True, eq=False, kw_only=True):
    """Lists of node types are strings of names separated by spaces."""

    name: str
    family: str = ""
    """Shared by dialects whose code can call each other, such as JavaScript and TypeScript."""
    suffixes: tuple[str, ...]
    grammar: str
    """`module:function` of the grammar's wheel; empty for text that is not parsed."""
    regions: Callable[[bytes], Iterable[tuple[int, int]]] | None = None
    """The parts to parse, such as the scripts in a page. The rest may use any name that they define."""
    has_functions: bool = True
    """False for a language that only the rules written for it can judge."""
    kinds: Mapping[Kind, str] = {}
    slots: Mapping[str, Slot | None] = {}
    """By `parent.field`, `parent>child` or `field`, tried in that order."""
    positions: Mapping[str, tuple[Slot, ...]] = {}
    """For a parent type, the slots of its children that have none yet, in order. The last one repeats."""
    spliced: str = ""
    """Wrappers, replaced by their children. These take the wrapper's slot, and its words go to its parent."""
    dropped: str = ""
    modifiers: str = ""
    """Nodes whose text becomes a word of their parent."""
    refiners: Mapping[str, Refiner] = {}
    """By node type, or several separated by spaces."""
    declares_variables: bool = True
    """False where assigning to a new name creates a local."""
    statically_typed: bool = True
    """Whether functions that differ only in their parameter types must stay apart."""
    self_names: frozenset[bytes] = frozenset()
    """Names that are SELF although the grammar takes them for plain identifiers."""
    test_names: str = ""
    """A pattern for the names of test functions in test files."""
    test_decorators: str = ""
    """A pattern for the names of the decorators that make a function a test."""
    test_regions: str = ""
    """A pattern for the text of the decorators that mark test code inside an ordinary file."""

    @property
    def group(self) -> str:
        """The name under which rules know the language."""
        return self.family or self.name
