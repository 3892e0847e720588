from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.project.imports.model import STAR, Statement
from slopscan.project.imports.reading import import_statements
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

_RELOADING = ("reload(", "sys.modules", "resetModules", "isolateModules", "doMock", "require.cache")


@rule(Unit, item=3, level=Level.WARNING, languages="python javascript rust")
def repeated_import(unit: Unit) -> Iterator[Hit]:
    """A function imports what its file already imports.

    ## Why it matters
    It suggests a cycle or an optional dependency where there is none. In Python it also makes the name local, so
    an earlier use in the same function fails.

    ## Not reported
    Imports whose counterpart at the top is conditional or only for types; files that reload modules; tests that
    import a name again to see it patched or fail; functions whose source is shipped elsewhere by a decorator.

    ## Example
    ```python
    import json

    def load(text):
        import json
        return json.loads(text)
    ```
    Instead:
    ```python
    import json

    def load(text):
        return json.loads(text)
    ```
    """
    statements = unit.once(import_statements)
    inner = [one for one in statements if one.bindings and one.node.enclosing(Kind.FUNCTION)]
    if not inner or any(spelling in unit.source.text for spelling in _RELOADING):
        return
    outer = {
        (one.module, binding.name, binding.local): one.node
        for one in statements
        if _is_at_top(one.node) and not (one.is_type_only or one.is_optional or one.is_reexport)
        for binding in one.bindings
    }
    for statement in inner:
        for binding in statement.bindings:
            first = outer.get((statement.module, binding.name, binding.local))
            if first and binding.name != STAR and not _is_deliberate(unit, statement):
                message = f"`{binding.local}` is imported again here; line {first.line} already imports it."
                yield Hit(
                    binding.node, message, "Delete this inner import.", related=[locate(first)], key=binding.local
                )


def _is_at_top(node: Node) -> bool:
    return all(outer.kind in (Kind.ASSIGN, Kind.MODULE) for outer in node.ancestors())


def _is_deliberate(unit: Unit, statement: Statement) -> bool:
    node = statement.node
    if unit.language.group == "rust":
        return node.enclosing(Kind.NAMESPACE) is not None
    if unit.is_test_code(node) and node.enclosing(Kind.WITH):
        return True
    decorators = (one.text for outer in node.ancestors() for one in outer.all(Slot.DECORATOR))
    return any(word in text for text in decorators for word in ("virtualenv", "component", "remote", "udf"))
