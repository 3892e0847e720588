"""Gives variables, fields and properties one node for each name."""

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.node import Node
from slopscan.syntax.shapes import ensure_body
from slopscan.syntax.toolkit.edits import leaf, mark, of_type, placed, put, remove


def share_head(declaration: Node, variables: list[Node]) -> list[Node]:
    """The first of the `variables` takes the declaration's other children, and the rest a copy of its type."""
    own = set(variables)
    for first in variables[:1]:
        first.children[:0] = [child for child in declaration.children if child not in own]
        first.start = declaration.start
    for variable in variables[1:]:
        variable.children[:0] = [leaf(declared, Kind.TYPE, Slot.TYPE) for declared in declaration.all(Slot.TYPE)]
    return variables


def split_declarators(declaration: Node) -> list[Node]:
    """Gives each variable of `final int a, b` the modifiers and the type."""
    variables = of_type(declaration, "variable_declarator")
    for variable in variables:
        mark(variable, Trait.DECLARATION, *declaration.words)
    return share_head(declaration, variables)


def fields_from_parameters(node: Node) -> None:
    """The parameters of a primary constructor are in scope in the whole class, as fields are."""
    make_fields(node, [child for child in node.children if child.kind is Kind.PARAMETER])


def make_fields(node: Node, parameters: list[Node]) -> None:
    """Moves what the head of a class declares to the start of its body."""
    for parameter in remove(node, parameters):
        parameter.kind = Kind.FIELD
    ensure_body(node).children[:0] = put(None, parameters)


def keep_written(field: Node, accessors: list[Node]) -> list[Node]:
    """Removes the accessors that have no body, and returns the others."""
    remove(field, [accessor for accessor in accessors if not accessor.get(Slot.BODY)])
    return [accessor for accessor in accessors if accessor.get(Slot.BODY)]


def accessors_as_methods(field: Node, accessors: list[Node], is_stored: bool) -> list[Node]:
    """Each accessor becomes a method that bears the property's name. Only a stored property stays a FIELD."""
    name = field.get(Slot.TARGET)
    if not name or not accessors:
        return [field]
    remove(field, accessors)
    for accessor in accessors:
        accessor.children.insert(0, leaf(name, Kind.NAME, Slot.NAME))
        mark(placed(accessor, None), *(word for word in field.words if word.isalpha() and word != Trait.DECLARATION))
    if is_stored:
        field.end = field.children[-1].end
        return [field, *accessors]
    first = accessors[0]
    first.start = field.start
    first.children[:1] = [placed(part, Slot.NAME) if part is name else part for part in field.children]
    return accessors
