"""Python's imports and module-level names."""

from collections.abc import Iterator

from slopscan.patterns import regex
from slopscan.project.imports.model import STAR, WHOLE, Binding, Statement, Surface
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import bound_names
from slopscan.syntax.unit import Unit

_CATCHES_IMPORT = regex(r"ImportError|ModuleNotFoundError|\b(Base)?Exception\b")
_PROBES = regex(r"version|platform|os\.name|find_spec|(?i:\b_?(has|have|is|use)_|available|installed|\bpy\d)")
_GUARDS = {Kind.WITH: _CATCHES_IMPORT, Kind.IF: _PROBES}
_TYPING = regex(r"(\w+\.)?(TYPE_CHECKING|MYPY)\b|False$")
_DYNAMIC_NAMES = ("globals()", "locals()", "vars()", "sys.modules[", "exec(", "__path__", "global_enum", "_convert_(")
_GLOBAL = regex(r"global ([\w, ]+)")


def statements(unit: Unit) -> Iterator[Statement]:
    for node in unit.nodes(Kind.IMPORT):
        if node.type == "future_import_statement" or not node.children:
            continue
        flags = {"is_type_only": _is_for_typing(node), "is_optional": _is_guarded(node)}
        if node.type == "import_statement":
            for part in node.children:
                module, local = _name_and_alias(part)
                yield Statement(node, module, [Binding(WHOLE, local, part)], **flags)
        else:
            source, *parts = node.children
            bindings = [Binding(*_name_and_alias(part), part) for part in parts]
            yield Statement(node, "".join(source.text.split()), bindings, **flags)


def surface(unit: Unit, imports: list[Statement]) -> Surface:
    outer = [one for one in imports if not one.node.enclosing(*DEFINITIONS)]
    names = {binding.local.partition(".")[0] for one in outer for binding in one.bindings}
    for node in unit.root.walk_until(DEFINITIONS):
        if node.kind in DEFINITIONS:
            names.add(node.text_of(Slot.NAME))
        elif node.slot in (Slot.TARGET, Slot.PATTERN):
            names.update(name.text for name in bound_names(node))
        elif node.type == "type_alias_statement":
            names.add(node.text_of(Slot.LEFT).partition("[")[0])
    text = unit.source.text
    names.update(name.strip() for declared in _GLOBAL.findall(text) for name in declared.split(","))
    stars = tuple(one.module for one in outer if any(binding.name == STAR for binding in one.bindings))
    is_open = "__getattr__" in names or any(spelling in text for spelling in _DYNAMIC_NAMES)
    return Surface(frozenset(names - {STAR}), stars, is_open)


def _name_and_alias(part: Node) -> tuple[str, str]:
    if part.type == "aliased_import":
        return part.children[0].text, part.children[-1].text
    return part.text, part.text


def _is_for_typing(node: Node) -> bool:
    blocks = (block for block in node.ancestors() if block.slot is Slot.BODY)
    return any(block.parent and _TYPING.match(block.parent.text_of(Slot.CONDITION)) for block in blocks)


def _is_guarded(node: Node) -> bool:
    for outer in node.ancestors():
        if outer.kind is Kind.TRY:
            handlers = (child.all(Slot.TYPE) for child in outer.children if child.kind is Kind.HANDLER)
            if any(not types or any(_CATCHES_IMPORT.search(one.text) for one in types) for types in handlers):
                return True
        elif outer.kind in _GUARDS and _GUARDS[outer.kind].search(outer.children[0].text):
            return True
    return False
