from slopscan.syntax.kinds import Kind, Slot, Trait
from slopscan.syntax.language import Language
from slopscan.syntax.languages import c, declarators
from slopscan.syntax.node import Node
from slopscan.syntax.toolkit.builders import joined
from slopscan.syntax.toolkit.edits import descendants, leaf, mark, move, placed, unwrap, wrap
from slopscan.syntax.toolkit.expressions import split_generic

_TEMPLATES = ("template_function", "template_method", "template_type")
_CASTS = frozenset({"static_cast", "dynamic_cast", "const_cast", "reinterpret_cast"})
_TEST_BLOCKS = frozenset({"TEST_CASE", "SCENARIO", "TEMPLATE_TEST_CASE", "TEST_CASE_METHOD", "TEST_CASE_FIXTURE"})


def _scope(node: Node) -> None:
    """Catch2's `TEST_CASE("title") { }` is parsed as a call and then a block."""
    c.hide_statics(node)
    kept: list[Node] = []
    for child in node.children:
        if child.kind is Kind.BLOCK and kept and kept[-1].text_of(Slot.CALLEE) in _TEST_BLOCKS:
            test = joined(Kind.FUNCTION, [placed(child, Slot.BODY)], Trait.TEST)
            kept[-1].children.append(placed(test, Slot.ARGUMENT))
            kept[-1].end = child.end
        else:
            kept.append(child)
    node.children = kept


def _namespace(node: Node) -> None:
    if not node.get(Slot.NAME):
        for member in node.statements():
            mark(member, Trait.PRIVATE)


def _class(node: Node) -> list[Node] | None:
    body = node.get(Slot.BODY)
    if not body:
        return c.record(node)
    split_generic(node, Slot.NAME, _TEMPLATES)
    name, is_private = node.text_of(Slot.NAME), node.type == "class_specifier"
    for member in body.children:
        if member.type == "access_specifier":
            is_private = "private" in member.words
        elif is_private and not {"virtual", "friend", Trait.OVERRIDE} & set(member.words):
            mark(member, Trait.PRIVATE)
        if member.kind is Kind.FUNCTION and member.text_of(Slot.NAME) == name:
            mark(member, Trait.CONSTRUCTOR)
    body.children = [member for member in body.children if member.type != "access_specifier"]
    return None


def _introduced(node: Node) -> list[Node]:
    """What follows `template <…>` or `friend`."""
    declared = [child for child in node.children if child.slot is None and child.type != "requires_clause"]
    for child in declared[:1]:
        child.start = node.start
        mark(child, *node.words)
    return [child for child in declared if child.kind is not Kind.TYPE]


def _block(node: Node) -> None:
    """In a function, `Lock guard(mutex);` is parsed as a prototype whose parameter has the type `mutex`."""
    for child in node.children:
        if child.kind is Kind.FUNCTION and child.type == "declaration" and child.get(Slot.PARAMETER):
            arguments = [_as_argument(parameter) for parameter in child.all(Slot.PARAMETER)]
            value = declarators.construction(child.get(Slot.TYPE), arguments, wrap(arguments, Kind.OTHER))
            move(child, Slot.NAME, Slot.TARGET)
            child.kind, child.end = Kind.ASSIGN, max(child.end, value.end)
            child.children = [*child.all(Slot.TYPE), *child.all(Slot.TARGET), value]
            move(value, None, Slot.ARGUMENT)
            mark(child, Trait.DECLARATION, "=")
    c.block(node)


def _as_argument(parameter: Node) -> Node:
    parameter.kind = Kind.OTHER
    for part in descendants(parameter):
        part.kind = Kind.NAME if part.kind is Kind.TYPE else part.kind
        part.slot = None if part.slot in (Slot.TYPE, Slot.TARGET) else part.slot
    return parameter.children[0] if len(parameter.children) == 1 else parameter


def _qualified(node: Node) -> list[Node] | None:
    """The grammar nests `a::b::c` to the right, and a MEMBER nests to the left."""
    node.words = ()
    split_generic(node, Slot.NAME, _TEMPLATES)
    scope, name = node.get(Slot.OBJECT), node.get(Slot.NAME)
    if not scope or not name:
        return [placed(name, None)] if name else None
    if name.kind is not Kind.MEMBER:
        name.children, name.words = [], ()
        return None
    innermost = name
    while (inner := innermost.get(Slot.OBJECT)) and inner.kind is Kind.MEMBER:
        innermost.start, innermost = node.start, inner
    if inner:
        innermost.start = node.start
        outer = joined(Kind.MEMBER, [scope, leaf(inner, Kind.LABEL, Slot.NAME)])
        innermost.children[innermost.children.index(inner)] = placed(outer, Slot.OBJECT)
    return [placed(name, None)]


def _member(node: Node) -> None:
    node.words = ()
    split_generic(node, Slot.NAME, _TEMPLATES)


def _call(node: Node) -> None:
    split_generic(node, Slot.CALLEE, _TEMPLATES)
    target = node.get(Slot.CALLEE)
    if target and node.get(Slot.TYPE) and target.kind is Kind.NAME and target.text in _CASTS:
        node.kind, node.words = Kind.CAST, (target.text,)
        node.children.remove(target)
        move(node, Slot.ARGUMENT, Slot.VALUE)
    else:
        c.call(node)


def _handler(node: Node) -> None:
    caught = [part for parameter in node.all(Slot.PARAMETER) for part in parameter.children]
    bare = [placed(part.children[0], Slot.TYPE) if part.type == "derived_type" else part for part in caught]
    node.children = bare + node.all(Slot.BODY)


def _range_loop(node: Node) -> None:
    iterated = [child for child in node.children if child.slot not in (Slot.TYPE, Slot.TARGET)]
    binding = node.get(Slot.TARGET)
    while binding and binding.kind is Kind.OTHER and binding.get(Slot.TARGET):
        binding = binding.get(Slot.TARGET)
    node.children = [*node.all(Slot.TYPE), *([binding] if binding else []), *iterated]


def _lambda(node: Node) -> None:
    if signature := node.get(Slot.TARGET):
        position = node.children.index(signature)
        node.children[position : position + 1] = signature.children


def _condition(node: Node) -> list[Node]:
    node.slot = None
    move(node, Slot.VALUE, Slot.CONDITION)
    return node.children


def _function(node: Node) -> None:
    declarators.function_definition(node)
    if node.children and node.children[-1].kind is Kind.TRY:
        node.children[-1] = placed(wrap(node.children[-1:], Kind.BLOCK), Slot.BODY)


CPP = c.extend(
    Language(
        name="cpp",
        suffixes=(".cpp", ".cc", ".cxx", ".hpp", ".hh", ".hxx"),
        grammar="tree_sitter_cpp:language",
        test_names=c.C.test_names,
        kinds={
            Kind.FUNCTION: "lambda_expression",
            Kind.PARAMETER: "optional_parameter_declaration variadic_parameter_declaration",
            Kind.CLASS: "class_specifier",
            Kind.NAMESPACE: "namespace_definition",
            Kind.IMPORT: "using_declaration",
            Kind.LOOP: "for_range_loop",
            Kind.TRY: "try_statement",
            Kind.HANDLER: "catch_clause",
            Kind.RETURN: "co_return_statement",
            Kind.RAISE: "throw_statement",
            Kind.CALL: "new_expression",
            Kind.MEMBER: "qualified_identifier",
            Kind.UNARY: "delete_expression",
            Kind.AWAIT: "co_await_expression",
            Kind.YIELD: "co_yield_statement",
            Kind.SPREAD: "parameter_pack_expansion",
            Kind.LIST: "structured_binding_declarator",
            Kind.NAME: "namespace_identifier destructor_name operator_name",
            Kind.TYPE: "placeholder_type_specifier",
            Kind.SELF: "this",
            Kind.STRING: "raw_string_literal",
            Kind.NUMBER: "user_defined_literal",
        },
        slots={
            "scope": Slot.OBJECT,
            "indices": Slot.KEY,
            "default_value": Slot.VALUE,
            "new_expression.type": Slot.CALLEE,
            "class_specifier>base_class_clause": Slot.BASE,
            "struct_specifier>base_class_clause": Slot.BASE,
            "function_definition>field_initializer_list": Slot.SETUP,
            "function_declarator>trailing_return_type": Slot.TYPE,
            "abstract_function_declarator>trailing_return_type": Slot.TYPE,
            **{f"{template}.arguments": None for template in _TEMPLATES},
        },
        positions=dict.fromkeys(["reference_declarator", "variadic_declarator"], (Slot.TARGET,)),
        spliced="subscript_argument_list init_statement",
        dropped="raw_string_content raw_string_delimiter",
        modifiers="virtual_specifier explicit_function_specifier noexcept ref_qualifier default_method_clause"
        " delete_method_clause",
        refiners={
            "translation_unit declaration_list": _scope,
            "namespace_definition": _namespace,
            "class_specifier struct_specifier": _class,
            "base_class_clause": lambda node: [one for one in node.children if one.type != "access_specifier"],
            "template_declaration friend_declaration": _introduced,
            "function_definition": _function,
            "optional_parameter_declaration variadic_parameter_declaration": declarators.parameter,
            "trailing_return_type dependent_name": unwrap,
            "compound_statement": _block,
            "condition_clause": _condition,
            "qualified_identifier": _qualified,
            "field_expression": _member,
            "call_expression new_expression": _call,
            "catch_clause": _handler,
            "for_range_loop": _range_loop,
            "lambda_expression": _lambda,
        },
    )
)
