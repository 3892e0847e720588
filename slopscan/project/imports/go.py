"""Go's imports and package-level names."""

import re
from collections.abc import Iterator

from slopscan.patterns import regex
from slopscan.project.imports.model import STAR, WHOLE, Binding, Statement, Surface
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.unit import Unit

_MAJOR_VERSION = regex(r"[/.]v\d+$")
_EXPORTED = regex(r"\b[A-Z]\w*")
_BUILD_CONSTRAINT = regex(r"^//\s?(go:build|\+build) ", re.MULTILINE)


def is_build_tagged(unit: Unit) -> bool:
    """Such a file may belong to a tool with its own dependencies and its own way of calling it."""
    return unit.language.group == "go" and bool(_BUILD_CONSTRAINT.search(unit.source.text))


def statements(unit: Unit) -> Iterator[Statement]:
    is_optional = is_build_tagged(unit)
    for declaration in unit.nodes(Kind.IMPORT):
        for path in declaration.find(Kind.STRING):
            spec = path.parent or path
            alias = unit.source.slice(spec.start, path.start).strip()
            local = alias or _MAJOR_VERSION.sub("", path.unquoted).rpartition("/")[2]
            bindings = [] if alias == "_" else [Binding(STAR if alias == "." else WHOLE, local, spec)]
            yield Statement(spec, path.unquoted, bindings, is_optional=is_optional)


def surface(unit: Unit, _: list[Statement]) -> Surface:
    names: set[str] = set()
    for node in unit.root.children:
        if node.kind in DEFINITIONS:
            names.add("" if node.get(Slot.RECEIVER) else node.text_of(Slot.NAME))
        elif node.kind is Kind.ASSIGN:
            names.update(name for target in node.all(Slot.TARGET) for name in _EXPORTED.findall(target.text))
        elif node.kind is not Kind.IMPORT:
            names.update(_EXPORTED.findall(node.text))
    return Surface(frozenset(names))
