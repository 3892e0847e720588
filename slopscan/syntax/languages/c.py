"""C. The tables of C++ and Objective-C extend this one."""

import re
from importlib import import_module

from msgspec.structs import replace

from slopscan.syntax.build import parse
from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages import declarators
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import case_body, merge_stacked_cases
from slopscan.syntax.toolkit.calls import builtin_statement
from slopscan.syntax.toolkit.directives import group_conditionals
from slopscan.syntax.toolkit.edits import leaf_at, mark, move, placed, put, unwrap
from slopscan.syntax.toolkit.expressions import map_if_keyed

_HEADERS = (".h", ".hpp", ".hh", ".hxx")
_DIALECT = re.compile(
    rb"^[ \t]*(?:(?P<objc>@(?:interface|protocol|class)\b|#import\b)"
    rb"|(?P<cpp>namespace[\s\w:]{0,80}\{|template ?<|class \w[\w ]*(?:\s*[{:]|;)"
    rb"|(?:public|private):|using [\w: ]+[=;]))",
    re.MULTILINE,
)
_MACRO_NAME = re.compile(rb"""(?:"(?:\\.|[^"\\])*"|/[/*].*)|\b([A-Za-z_]\w*)""")


def hide_statics(node: Node) -> None:
    """What a header declares `static` is still visible to every file that includes it."""
    if not node.source.path.endswith(_HEADERS):
        for child in node.children:
            if Trait.STATIC in child.words:
                mark(child, Trait.PRIVATE)


def _file(node: Node) -> None:
    """A `.h` file that holds C++ or Objective-C is parsed again with that grammar."""
    hide_statics(node)
    found = {sign.lastgroup for sign in _DIALECT.finditer(node.source.data)} if node.source.path.endswith(".h") else ()
    if found:
        name = "objc" if "objc" in found else "cpp"
        # Imported late, because those tables extend this one.
        dialect = getattr(import_module(f"{__package__}.{name}"), name.upper())
        node.kind, node.children = Kind.MODULE, parse(node.source, dialect)[0].children


def _error(node: Node) -> None:
    """A file that the grammar can make nothing of has an ERROR for its root."""
    data = node.source.data
    if node.end >= len(data) - 1 and not data[: node.start].strip():
        _file(node)


def block(node: Node) -> None:
    if not any(child.kind is Kind.CASE for child in node.children):
        group_conditionals(node)


def _conditional(node: Node) -> list[Node]:
    return put(None, [child for child in node.children if child.slot not in (Slot.NAME, Slot.CONDITION)])


def _macro_body(node: Node) -> None:
    """The grammar does not parse it, but the names in it are uses."""
    for name in _MACRO_NAME.finditer(node.source.data, node.start, node.end):
        if name[1]:
            node.children.append(leaf_at(node, Kind.NAME, None, *name.span()))
    node.words = ("".join(node.text.split()),)


def _parameters(node: Node) -> list[Node]:
    parameters = [child for child in node.children if child.text != "void"]
    if "..." in node.words:
        rest = leaf_at(node, Kind.PARAMETER, None, node.end - len("...)"), node.end - 1)
        parameters.append(rest)
        mark(rest, Trait.VARIADIC)
    for rest in parameters:
        if rest.type == "variadic_parameter":
            rest.words = (Trait.VARIADIC,)
    return parameters


def record(node: Node) -> list[Node] | None:
    """`struct Point` without a body only names a type."""
    name = node.get(Slot.NAME)
    return [placed(name, None)] if name and not node.get(Slot.BODY) else None


def _switch(node: Node) -> None:
    if body := node.get(Slot.BODY):
        node.children[node.children.index(body) :] = body.children
    move(node, Slot.CONDITION, Slot.VALUE)
    merge_stacked_cases(node)


def call(node: Node) -> None:
    builtin_statement(node, ("abort",))


def _arguments(node: Node) -> list[Node] | None:
    return node.children if node.slot is not Slot.VALUE else None


def _adjacent_strings(node: Node) -> None:
    node.children = [child for child in node.children if child.kind is not Kind.STRING]


def _member(node: Node) -> None:
    node.words = ()


C = Language(
    name="c",
    suffixes=(".c", ".h"),
    grammar="tree_sitter_c:language",
    test_names=r"test(_|[A-Z])",
    kinds={
        Kind.MODULE: "translation_unit",
        Kind.BLOCK: "compound_statement field_declaration_list enumerator_list declaration_list",
        Kind.FUNCTION: "function_definition",
        Kind.PARAMETER: "parameter_declaration variadic_parameter",
        Kind.CLASS: "struct_specifier union_specifier enum_specifier",
        Kind.FIELD: "enumerator",
        Kind.DECORATOR: "attribute_specifier attribute",
        Kind.IMPORT: "preproc_include",
        Kind.IF: "if_statement",
        Kind.TERNARY: "conditional_expression",
        Kind.LOOP: "for_statement while_statement do_statement",
        Kind.SWITCH: "switch_statement",
        Kind.CASE: "case_statement",
        Kind.RETURN: "return_statement",
        Kind.BREAK: "break_statement goto_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSIGN: "assignment_expression update_expression",
        Kind.CALL: "call_expression",
        Kind.MEMBER: "field_expression",
        Kind.INDEX: "subscript_expression",
        Kind.BINARY: "binary_expression",
        Kind.UNARY: "unary_expression pointer_expression",
        Kind.CAST: "cast_expression compound_literal_expression",
        Kind.LIST: "initializer_list",
        Kind.NAME: "identifier",
        Kind.LABEL: "field_identifier statement_identifier",
        Kind.TYPE: "type_identifier primitive_type sized_type_specifier",
        Kind.STRING: "string_literal char_literal concatenated_string system_lib_string",
        Kind.NUMBER: "number_literal",
        Kind.BOOLEAN: "true false",
        Kind.NULL: "null",
        Kind.COMMENT: "comment",
    },
    slots={
        "declarator": Slot.TARGET,
        "field": Slot.NAME,
        "initializer": Slot.SETUP,
        "designator": Slot.KEY,
        "field_expression.argument": Slot.OBJECT,
        "subscript_expression.argument": Slot.OBJECT,
        "update_expression.argument": Slot.TARGET,
        "case_statement.value": Slot.PATTERN,
        "preproc_function_def.parameters": None,
    },
    positions=dict.fromkeys(["parenthesized_declarator", "attributed_declarator"], (Slot.TARGET, Slot.DECORATOR)),
    spliced="expression_statement parenthesized_expression else_clause",
    dropped="string_content escape_sequence character preproc_call ms_call_modifier ms_declspec_modifier",
    modifiers="storage_class_specifier type_qualifier",
    refiners={
        "translation_unit": _file,
        "ERROR": _error,
        "preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else": _conditional,
        "preproc_arg": _macro_body,
        "linkage_specification": lambda node: [placed(one, None) for one in node.statements()],
        "attribute_declaration": unwrap,
        "function_definition": declarators.function_definition,
        "declaration field_declaration": declarators.declaration,
        "parameter_declaration": declarators.parameter,
        "type_definition": declarators.type_definition,
        "initializer_pair": declarators.designated,
        "parameter_list": _parameters,
        "struct_specifier union_specifier enum_specifier": record,
        "compound_statement": block,
        "switch_statement": _switch,
        "case_statement": case_body,
        "call_expression": call,
        "argument_list": _arguments,
        "field_expression": _member,
        "initializer_list": map_if_keyed,
        "concatenated_string": _adjacent_strings,
    },
)


def extend(dialect: Language) -> Language:
    """C's table, with the entries of `dialect` added. Its refiners take the place of C's for the same type."""
    inherited = {types: refine for types, refine in C.refiners.items() if refine is not _error}
    return replace(
        dialect,
        kinds={kind: f"{C.kinds.get(kind, '')} {dialect.kinds.get(kind, '')}" for kind in {*C.kinds, *dialect.kinds}},
        slots={**C.slots, **dialect.slots},
        positions={**C.positions, **dialect.positions},
        spliced=f"{C.spliced} {dialect.spliced}",
        dropped=f"{C.dropped} {dialect.dropped}",
        modifiers=f"{C.modifiers} {dialect.modifiers}",
        refiners={**inherited, "translation_unit": hide_statics, **dialect.refiners},
    )
