"""What is kept of each function for comparing it with those of other files."""

from collections.abc import Iterator
from functools import cached_property
from zlib import crc32

from msgspec import Struct

from slopscan.clones.outline import Outline, Step, outlines
from slopscan.facts.collector import Collector
from slopscan.findings import Location
from slopscan.source.roles import Role
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

MIN_STATEMENTS = 4
"""A shorter function is a helper, and only counts as repeated when it is so exactly."""
_MIN_SHINGLE_WEIGHT = 5


class Body(Struct, array_like=True, dict=True, eq=False):
    at: Location
    name: str
    owner: str
    language: str
    role: Role
    is_async: bool
    is_private: bool
    is_inner: bool
    is_constructor: bool
    may_override: bool
    uses_self: bool
    uses_file_state: bool
    """Whether it names something else that its file defines, which may mean another thing in another file."""
    types: tuple[int, ...]
    """In a statically typed language, the hashes of its receiver's, parameters' and result's types."""
    digest: int
    spelling: int
    steps: list[Step]

    @cached_property
    def codes(self) -> tuple[int, ...]:
        return tuple(step.code for step in self.steps)

    @cached_property
    def marks(self) -> frozenset[int]:
        return frozenset(self.codes)

    @cached_property
    def sequence(self) -> int:
        """Equal for bodies whose statements all match."""
        # Unlike that of a string, the hash of a tuple of integers is the same in every process.
        return hash(self.codes)

    @cached_property
    def shingles(self) -> frozenset[int]:
        """Its distinctive statements. Those as common as `return x` would make any two functions alike."""
        return frozenset(step.code for step in self.steps if step.weight >= _MIN_SHINGLE_WEIGHT)

    @cached_property
    def weight(self) -> int:
        return sum(step.weight for step in self.steps)

    @property
    def title(self) -> str:
        return f"`{self.name}`" if self.name else "the unnamed function"

    @property
    def may_resemble(self) -> bool:
        """Tests are meant to resemble each other, so only their exact copies count."""
        return len(self.steps) >= MIN_STATEMENTS and self.role is not Role.TEST and bool(self.shingles)


def _collect(unit: Unit) -> Iterator[Body]:
    if unit.role is Role.EXAMPLE:
        return
    top = [node for node in unit.root.children if node.kind is not Kind.IMPORT]
    file_names = {node.text_of(Slot.NAME) or node.text_of(Slot.TARGET) for node in top}
    for outline in unit.once(outlines):
        if any(step.works for step in outline.steps):
            yield _body(unit, outline, file_names)


def _body(unit: Unit, outline: Outline, file_names: set[str]) -> Body:
    function = outline.function
    node = function.node
    receiver = node.get(Slot.RECEIVER)
    typed = [part.get(Slot.TYPE) or part for part in node.children if part.slot in (Slot.PARAMETER, Slot.TYPE)]
    types = ["".join(part.text.split()) for part in typed] if unit.language.statically_typed else []
    names = outline.free_names
    uses_self = any(part.kind is Kind.SELF for part in function.own_nodes)
    # Go and Rust have no inheritance, so the same text on another type is other code.
    if receiver and unit.language.statically_typed and (uses_self or receiver.get(Slot.TYPE)):
        types.append(function.owner_name)
    fields = {field.text_of(Slot.TARGET) for field in function.owner.fields} if function.owner else set()
    return Body(
        at=locate(node),
        name=function.name,
        owner=function.owner_name,
        language=unit.language.group,
        role=Role.TEST if unit.is_test_code(node) else unit.role,
        is_async=function.has(Trait.ASYNC),
        is_private=function.has(Trait.PRIVATE),
        is_inner=node.enclosing(Kind.FUNCTION, Kind.PAIR, Kind.CALL) is not None,
        is_constructor=function.has(Trait.CONSTRUCTOR),
        may_override=function.may_override,
        uses_self=uses_self or not names.isdisjoint(fields),
        uses_file_state=not names.isdisjoint(file_names),
        types=tuple(sorted(crc32(name.encode()) for name in types)),
        digest=outline.digest,
        spelling=outline.spelling,
        steps=outline.steps,
    )


def _keys(body: Body) -> list[str]:
    shingles = body.shingles if body.may_resemble else ()
    return [f"={body.digest}", *map(str, shingles)]


BODIES = Collector("b", Body, _collect, _keys)
