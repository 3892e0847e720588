import re
from collections.abc import Mapping
from itertools import pairwise

from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language, Refiner
from slopscan.syntax.languages.csharp_branches import with_every_branch
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.branches import case_body, default_if_wildcard, merge_stacked_cases
from slopscan.syntax.toolkit.builders import joined, named_pair
from slopscan.syntax.toolkit.declarations import (
    accessors_as_methods,
    fields_from_parameters,
    keep_written,
    split_declarators,
)
from slopscan.syntax.toolkit.directives import group_conditionals
from slopscan.syntax.toolkit.edits import (
    find_in_gaps,
    leaf,
    leaf_at,
    mark,
    marking,
    move,
    of_type,
    placed,
    remove,
    unwrap,
    wrap,
)
from slopscan.syntax.toolkit.expressions import assign_if_increment, pair_from_assignment, split_generic, type_test

_KEYWORD = re.compile(rb"//.*|\b(this|base)\b")
_VISIBLE = frozenset({"public", "protected", "internal"})
_OPERANDS: Mapping[str, tuple[Slot | None, ...]] = {
    "member_access_expression": (Slot.OBJECT, Slot.NAME),
    "element_access_expression": (Slot.OBJECT, Slot.KEY),
    "binary_expression assignment_expression is_expression is_pattern_expression": (Slot.LEFT, Slot.RIGHT),
    "conditional_expression": (Slot.CONDITION, Slot.BODY, Slot.ELSE),
    "cast_expression": (Slot.TYPE, Slot.VALUE),
    "as_expression": (Slot.VALUE, Slot.TYPE),
    "variable_declarator": (Slot.NAME, Slot.VALUE),
    "lock_statement": (Slot.VALUE, Slot.BODY),
    "constructor_initializer": (Slot.CALLEE, Slot.ARGUMENT),
    "argument return_statement yield_statement arrow_expression_clause parenthesized_expression interpolation"
    " conditional_access_expression initializer_expression lambda_expression switch_expression_arm"
    " foreach_statement switch_expression with_expression": (),
}
"""The nodes that may hold `this` or `base`, and the slots of their children in order. The last one repeats."""


def _restoring_this(slots: tuple[Slot | None, ...], refine: Refiner | None) -> Refiner:
    """The grammar has no node for `this` and `base`, which arrive as words of their parent."""

    def restore(node: Node) -> list[Node] | None:
        if "this" in node.words or "base" in node.words:
            node.words = tuple(word for word in node.words if word not in ("this", "base"))
            node.children = sorted([*node.children, *_keywords(node)], key=lambda child: child.start)
            for position, child in enumerate(node.children if slots else ()):
                child.slot = slots[min(position, len(slots) - 1)]
        return refine(node) if refine else None

    return restore


def _keywords(node: Node) -> list[Node]:
    found = find_in_gaps(node, _KEYWORD)
    return [leaf_at(node, Kind.SELF if one[1] == b"this" else Kind.NAME, None, *one.span()) for one in found]


def _identifier(node: Node) -> None:
    if node.slot is Slot.TYPE:
        node.kind = Kind.TYPE


def _class(node: Node) -> None:
    for member in node.statements():
        if not _VISIBLE.isdisjoint(member.words):
            member.words = tuple(word for word in member.words if word != Trait.PRIVATE)
        elif member.kind in (Kind.FUNCTION, Kind.ASSIGN, Kind.CLASS) and Trait.INTERFACE not in node.words:
            mark(member, Trait.PRIVATE)
    fields_from_parameters(node)


def _declarator(node: Node) -> None:
    for child in node.children:
        child.slot = child.slot or Slot.VALUE


def _property(node: Node) -> list[Node]:
    move(node, Slot.NAME, Slot.TARGET)
    _implements(node)
    accessors = of_type(node, "accessor_declaration")
    if not accessors and (value := node.get(Slot.VALUE)):
        getter = joined(Kind.FUNCTION, [_expression_body(value, value.kind is Kind.RAISE)], "get")
        node.children[node.children.index(value)] = getter
        accessors.append(getter)
    written = keep_written(node, accessors)
    return accessors_as_methods(node, written, is_stored=not written or node.get(Slot.VALUE) is not None)


def _indexer(node: Node) -> list[Node]:
    """Each accessor is a method named `this`, and the first holds the parameters."""
    node.children[1:1] = [leaf(name, Kind.NAME, Slot.NAME) for name in _keywords(node)]
    return _property(node)


def _implements(node: Node) -> None:
    if remove(node, of_type(node, "explicit_interface_specifier")):
        mark(node, "public", Trait.OVERRIDE)


def _expression_body(value: Node, is_statement: bool) -> Node:
    return placed(wrap([value], Kind.BLOCK) if is_statement else value, Slot.BODY)


def _function(node: Node) -> None:
    _implements(node)
    body = node.get(Slot.BODY)
    returns_nothing = node.text_of(Slot.TYPE) == "void" or "set" in node.words or Trait.CONSTRUCTOR in node.words
    if body and body.kind is not Kind.BLOCK:
        node.children[node.children.index(body)] = _expression_body(body, returns_nothing or body.kind is Kind.RAISE)


def _constructor(node: Node) -> None:
    mark(node, Trait.CONSTRUCTOR)
    _function(node)


def _last_is_body(node: Node) -> None:
    if node.children:
        node.children[-1].slot = Slot.BODY


def _parameters(node: Node) -> list[Node]:
    """The grammar leaves the type and name of a `params` parameter loose in the list."""
    if loose := [child for child in node.children if child.slot in (Slot.TYPE, Slot.NAME)]:
        remove(node, loose)
        node.children.append(joined(Kind.PARAMETER, loose, Trait.VARIADIC))
    return node.children


def _argument(node: Node) -> list[Node]:
    name = node.get(Slot.NAME)
    return [named_pair(name, node.children[-1])] if name and len(node.children) > 1 else node.children


def _call(node: Node) -> None:
    split_generic(node, Slot.CALLEE, ("generic_name",))


def _target_typed_new(node: Node) -> None:
    node.children.insert(0, leaf_at(node, Kind.TYPE, Slot.CALLEE, node.start, node.start + len("new")))


def _member(node: Node) -> None:
    split_generic(node, Slot.NAME, ("generic_name",))


def _conditional_access(node: Node) -> list[Node] | None:
    """In `a?.b.c()` the grammar sets `a` beside `.b.c()`, not inside it."""
    if len(node.children) != 2:
        return None
    owner, chain = node.children
    spine = [chain]
    while spine[-1].children and spine[-1].children[0].slot in (Slot.OBJECT, Slot.CALLEE):
        spine.append(spine[-1].children[0])
    if spine[-1].kind not in (Kind.MEMBER, Kind.INDEX):
        return None
    spine[-1].children.insert(0, placed(owner, Slot.OBJECT))
    mark(spine[-1], "?.")
    for link in spine:
        link.start = node.start
    return [chain]


def _initializer(node: Node) -> None:
    for child in node.children:
        if child.kind is Kind.ASSIGN:
            node.kind = Kind.MAP
            pair_from_assignment(child)
            for key in of_type(child, "element_binding_expression"):
                key.kind = Kind.LIST


def _anonymous_object(node: Node) -> None:
    node.words, data = (), node.source.data
    for key, value in list(pairwise(node.children)):
        if data[key.end : value.start].strip(b" \t\n(") == b"=":
            node.children[node.children.index(key)] = named_pair(key, value)
            node.children.remove(value)


def _unary(node: Node) -> list[Node] | None:
    assign_if_increment(node)
    return node.children if node.type == "postfix_unary_expression" and node.operator == "!" else None


def _assignment(node: Node) -> None:
    if of_type(node, "declaration_expression"):
        mark(node, Trait.DECLARATION)


def _pattern_test(node: Node) -> None:
    pattern = node.get(Slot.RIGHT)
    if pattern and pattern.type == "negated_pattern" and pattern.children:
        node.children[-1] = pattern = placed(pattern.children[0], Slot.RIGHT)
        node.words = ("is not",) if pattern.kind is Kind.NULL else ("!is",)
    if not pattern or pattern.kind is not Kind.NULL:
        type_test(node)


def _switch_expression(node: Node) -> None:
    for subject in node.children[:1]:
        subject.slot = Slot.VALUE


def _arm(node: Node) -> None:
    if len(node.children) > 1:
        node.children[0].slot, node.children[-1].slot = Slot.PATTERN, Slot.BODY
    default_if_wildcard(node)


def _section(node: Node) -> None:
    if "case" in node.words and node.children:
        node.children[0].slot = Slot.PATTERN
    case_body(node)


def _using(node: Node) -> None:
    for child in node.children:
        if child.slot is None:
            child.slot = Slot.SETUP if child.kind is Kind.ASSIGN else Slot.VALUE


def _yield(node: Node) -> None:
    if "break" in node.words:
        node.kind = Kind.RETURN


_REFINERS: dict[str, Refiner] = {
    "identifier": _identifier,
    "class_declaration struct_declaration record_declaration interface_declaration": _class,
    "variable_declaration local_declaration_statement field_declaration event_field_declaration": split_declarators,
    "variable_declarator parameter": _declarator,
    "property_declaration event_declaration": _property,
    "indexer_declaration": _indexer,
    "method_declaration local_function_statement accessor_declaration": _function,
    "constructor_declaration": _constructor,
    "destructor_declaration": marking("protected", Trait.OVERRIDE),
    "lambda_expression anonymous_method_expression": _last_is_body,
    "parameter_list bracketed_parameter_list": _parameters,
    "argument attribute_argument": _argument,
    "invocation_expression object_creation_expression": _call,
    "member_access_expression member_binding_expression": _member,
    "implicit_object_creation_expression": _target_typed_new,
    "conditional_access_expression": _conditional_access,
    "initializer_expression": _initializer,
    "anonymous_object_creation_expression": _anonymous_object,
    "prefix_unary_expression postfix_unary_expression": _unary,
    "assignment_expression": _assignment,
    "is_expression is_pattern_expression": _pattern_test,
    "switch_statement": merge_stacked_cases,
    "switch_expression": _switch_expression,
    "switch_section": _section,
    "switch_expression_arm": _arm,
    "using_statement": _using,
    "yield_statement": _yield,
    "block": group_conditionals,
    "when_clause catch_filter_clause interpolation": unwrap,
}
_BY_TYPE = {name: refine for names, refine in _REFINERS.items() for name in names.split()}

CSHARP = Language(
    name="csharp",
    suffixes=(".cs",),
    grammar="tree_sitter_c_sharp:language",
    regions=with_every_branch,
    test_decorators=r"([\w.]+\.)?(\w*(Fact|Theory)|Test|TestCase|TestCaseSource|(Data)?TestMethod|UnityTest)",
    kinds={
        Kind.MODULE: "compilation_unit",
        Kind.BLOCK: "block declaration_list enum_member_declaration_list",
        Kind.FUNCTION: "method_declaration constructor_declaration destructor_declaration operator_declaration"
        " conversion_operator_declaration accessor_declaration local_function_statement lambda_expression"
        " anonymous_method_expression",
        Kind.PARAMETER: "parameter",
        Kind.CLASS: "class_declaration struct_declaration record_declaration interface_declaration enum_declaration",
        Kind.FIELD: "enum_member_declaration",
        Kind.NAMESPACE: "namespace_declaration file_scoped_namespace_declaration",
        Kind.DECORATOR: "attribute",
        Kind.IMPORT: "using_directive",
        Kind.IF: "if_statement",
        Kind.TERNARY: "conditional_expression",
        Kind.LOOP: "for_statement foreach_statement while_statement do_statement",
        Kind.SWITCH: "switch_statement switch_expression",
        Kind.CASE: "switch_section switch_expression_arm",
        Kind.TRY: "try_statement",
        Kind.HANDLER: "catch_clause",
        Kind.WITH: "using_statement lock_statement",
        Kind.RETURN: "return_statement",
        Kind.RAISE: "throw_statement throw_expression",
        Kind.BREAK: "break_statement goto_statement",
        Kind.CONTINUE: "continue_statement",
        Kind.ASSIGN: "variable_declarator assignment_expression property_declaration event_declaration"
        " indexer_declaration",
        Kind.CALL: "invocation_expression object_creation_expression implicit_object_creation_expression"
        " constructor_initializer",
        Kind.MEMBER: "member_access_expression member_binding_expression qualified_name",
        Kind.INDEX: "element_access_expression element_binding_expression",
        Kind.BINARY: "binary_expression is_expression is_pattern_expression",
        Kind.UNARY: "prefix_unary_expression postfix_unary_expression",
        Kind.AWAIT: "await_expression",
        Kind.YIELD: "yield_statement",
        Kind.SPREAD: "spread_element",
        Kind.CAST: "cast_expression as_expression",
        Kind.LIST: "initializer_expression collection_expression tuple_expression",
        Kind.MAP: "anonymous_object_creation_expression",
        Kind.NAME: "identifier implicit_parameter",
        Kind.LABEL: "discard",
        Kind.TYPE: "predefined_type implicit_type",
        Kind.STRING: "string_literal verbatim_string_literal raw_string_literal interpolated_string_expression"
        " character_literal",
        Kind.NUMBER: "integer_literal real_literal",
        Kind.BOOLEAN: "boolean_literal",
        Kind.NULL: "null_literal",
        Kind.COMMENT: "comment documentation_comment",
    },
    slots={
        "returns": Slot.TYPE,
        "expression": Slot.OBJECT,
        "qualifier": Slot.OBJECT,
        "subscript": Slot.KEY,
        "pattern": Slot.RIGHT,
        "attribute_list>attribute": Slot.DECORATOR,
        "attribute>attribute_argument_list": Slot.ARGUMENT,
        "type_argument_list>identifier": Slot.TYPE,
        "for_statement.initializer": Slot.SETUP,
        "object_creation_expression.type": Slot.CALLEE,
        "object_creation_expression.initializer": Slot.ARGUMENT,
        "is_pattern_expression.expression": Slot.LEFT,
        "as_expression.left": Slot.VALUE,
        "as_expression.right": Slot.TYPE,
        "switch_statement.body": None,
        "switch_section>when_clause": Slot.CONDITION,
        "switch_expression_arm>when_clause": Slot.CONDITION,
        "catch_clause>catch_filter_clause": Slot.CONDITION,
        "try_statement>finally_clause": Slot.FINALLY,
        "variable_declarator>tuple_pattern": Slot.TARGET,
        "parameter>attribute_list": Slot.DECORATOR,
        **{f"{kind}_declaration>base_list": Slot.BASE for kind in ("class", "struct", "record", "interface")},
        **{
            f"{binder}.name": Slot.TARGET
            for binder in "catch_declaration declaration_expression declaration_pattern var_pattern recursive_pattern"
            " parenthesized_variable_designation from_clause".split()
        },
    },
    positions={
        "file_scoped_namespace_declaration": (Slot.BODY,),
        "lock_statement": (Slot.VALUE, Slot.BODY),
        "element_binding_expression": (Slot.KEY,),
        "implicit_object_creation_expression": (Slot.ARGUMENT,),
        "constructor_initializer": (Slot.ARGUMENT,),
    },
    spliced="global_statement expression_statement parenthesized_expression argument_list bracketed_argument_list"
    " attribute_list attribute_argument_list base_list accessor_list arrow_expression_clause switch_body"
    " constant_pattern catch_declaration finally_clause collection_element expression_element",
    dropped="string_content string_literal_content character_literal_content escape_sequence raw_string_start"
    " raw_string_content raw_string_end string_literal_encoding interpolation_start interpolation_quote"
    " interpolation_brace interpolation_format_clause interpolation_alignment_clause attribute_target_specifier"
    " empty_statement preproc_if preproc_elif preproc_else preproc_endif preproc_region preproc_endregion"
    " preproc_pragma preproc_nullable preproc_define preproc_undef preproc_line preproc_error preproc_warning",
    modifiers="modifier",
    refiners=_BY_TYPE
    | {
        name: _restoring_this(slots, _BY_TYPE.get(name)) for names, slots in _OPERANDS.items() for name in names.split()
    },
)
