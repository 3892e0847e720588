"""Removing unused imports whose loading does nothing: those of the standard library, and those only for types."""

import re
import sys
from collections.abc import Callable

from slopscan.patterns import regex
from slopscan.project.imports.model import WHOLE, Binding, Statement
from slopscan.project.imports.reading import import_statements, imported_name_uses
from slopscan.project.resolution.go import is_standard
from slopscan.rules.edits.lines import delete_lines, has_comment, may_promote_string, replace_span, statement_end
from slopscan.rules.edits.model import Edit, Imported, Whole
from slopscan.syntax.kinds import DEFINITIONS, Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit

_QUIET_PYTHON = sys.stdlib_module_names - set(
    """__main__ antigravity cgitb distutils encodings idlelib pdb readline rlcompleter site this turtledemo""".split()
)
_QUIET_NODE = frozenset(
    """assert buffer child_process crypto dgram dns events fs http http2 https module net os path perf_hooks process
    querystring readline stream string_decoder timers tls tty url util v8 vm worker_threads zlib""".split()
)
_READS_ITS_OWN_NAMES = regex(
    r"(?<![.\w])(eval|exec|vars|dir|timeit|globals|locals)\(|sys\.modules|__all__ *(\+|\.|= *+(?![\[(]))|\bnonlocal\b"
)
_TYPING_GUARD = regex(r"(\w+\.)?TYPE_CHECKING")


def delete_import(unit: Unit, statement: Statement, binding: Binding) -> Edit | None:
    imported = _QUESTIONS[unit.language.group](unit, statement, binding)
    holder = _holder(unit, statement)
    whole = _whole(unit, holder) if imported and holder else None
    item = replace_span(unit, binding.node.start, binding.node.end, "") if whole else None
    if not holder or not whole or not item or may_promote_string(holder):
        return None
    outer = _outer(unit, holder)
    around = _whole(unit, outer) if outer else None
    is_left_empty = unit.language.group == "python" and holder.parent is not unit.root and _is_among_imports(holder)
    if is_left_empty and (not outer or not around or may_promote_string(outer)):
        return None
    return Edit(item.start, item.end, "", (whole, around) if around else (whole,), imported)


def _holder(unit: Unit, statement: Statement) -> Node | None:
    """The statement, or in a Go group the line."""
    node = statement.node
    if unit.language.group == "go":
        declaration = node.enclosing(Kind.IMPORT)
        return declaration if declaration and "(" not in declaration.text else node
    if node.kind is Kind.IMPORT:
        return node
    parent = node.parent
    is_declaration = parent and parent.is_statement and Trait.DECLARATION in parent.words
    return parent if parent and is_declaration and parent.parent is unit.root and _is_all_named(statement) else None


def _is_all_named(statement: Statement) -> bool:
    """Whether a `require` has no default, nested pattern or rest besides its bindings."""
    target = statement.node.parent.get(Slot.TARGET) if statement.node.parent else None
    return target is not None and len(statement.bindings) == max(len(target.children), 1)


def _outer(unit: Unit, holder: Node) -> Node | None:
    """A Go group, or an `if TYPE_CHECKING:` of nothing but imports."""
    if unit.language.group == "go":
        return holder.enclosing(Kind.IMPORT)
    guard = _typing_guard(holder)
    return guard if guard and guard.parent is unit.root and _is_among_imports(holder) else None


def _typing_guard(node: Node) -> Node | None:
    guard = node.parent.parent if node.parent else None
    return guard if guard and len(guard.children) == 2 and _TYPING_GUARD.fullmatch(guard.children[0].text) else None


def _is_among_imports(node: Node) -> bool:
    return node.parent is not None and all(one.kind is Kind.IMPORT for one in node.parent.children)


def _whole(unit: Unit, node: Node) -> Whole | None:
    if statement_end(unit, node, node) is None or has_comment(unit, node.line, node.end_line):
        return None
    lines = delete_lines(unit, node.line, node.end_line)
    parts = sum(len(one.bindings) or 1 for one in unit.once(import_statements) if node.contains(one.node))
    return Whole(lines.start, lines.end, parts) if lines else None


def _python(unit: Unit, statement: Statement, binding: Binding) -> Imported | None:
    node = statement.node
    if unit.once(_reads_its_own_names) or node.enclosing(Kind.TRY, Kind.WITH):
        return None
    owner = node.enclosing(*DEFINITIONS)
    if owner and owner.kind is Kind.CLASS:
        return None
    exposed = "" if owner else binding.local.partition(".")[0]
    if _typing_guard(node):
        return Imported(exposed)
    module = statement.module if binding.name == WHOLE else f"{statement.module}.{binding.name}"
    return Imported(exposed, module) if module.partition(".")[0] in _QUIET_PYTHON else None


def _reads_its_own_names(unit: Unit) -> bool:
    return bool(_READS_ITS_OWN_NAMES.search(unit.source.text))


def _javascript(unit: Unit, statement: Statement, binding: Binding) -> Imported | None:
    if "eval(" in unit.source.text or "declare global" in unit.source.text or ".d." in unit.path:
        return None
    if not _stays_a_module(unit, statement):
        return None
    # `import { type A }` may still load its module, so the statement has to stay.
    has_values = any("type" not in one.node.words for one in statement.bindings)
    if "type" in statement.node.words or ("type" in binding.node.words and has_values):
        return Imported()
    if not _is_from_node(statement):
        return None
    return Imported(standard="" if statement.module.startswith("node:") else statement.module.partition("/")[0])


def _is_from_node(statement: Statement) -> bool:
    return statement.module.removeprefix("node:").partition("/")[0] in _QUIET_NODE


def _stays_a_module(unit: Unit, statement: Statement) -> bool:
    """Without an import or an export, a file is a script: not strict, and with global names."""
    if statement.node.kind is not Kind.IMPORT or unit.path.endswith((".mjs", ".mts")):
        return True
    uses = unit.once(imported_name_uses)
    imports = (one for one in unit.once(import_statements) if one.node.kind is Kind.IMPORT)
    return any("export" in node.words for node in unit.root.children) or any(
        not (one.is_type_only or _is_from_node(one)) or any(binding.local in uses for binding in one.bindings)
        for one in imports
    )


def _go(unit: Unit, statement: Statement, _: Binding) -> Imported | None:
    return Imported() if is_standard(statement.module) and '"C"' not in unit.source.text else None


def _rust(unit: Unit, statement: Statement, binding: Binding) -> Imported | None:
    """Other files and macros can use a private import. An item of a nested list is not one word."""
    text = statement.node.text
    is_flat = re.fullmatch(r"use (std|core|alloc)(::\w+)*(::\{[\w\s,]+\})?;", text) and " as " not in text
    is_shared = re.search(r"\bmod \w+;|\binclude!|\bmacro_use\b", unit.source.text)
    return Imported() if is_flat and not is_shared and binding.node is not statement.node else None


_QUESTIONS: dict[str, Callable[[Unit, Statement, Binding], Imported | None]] = {
    "python": _python,
    "javascript": _javascript,
    "go": _go,
    "rust": _rust,
    "java": lambda *_: Imported(),
}
"""None for an import that may do something. A Java import never loads anything."""
