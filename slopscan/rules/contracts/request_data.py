"""Follows a value back through one function, to see whether a client of a web server chose its text."""

import re
from collections.abc import Iterator

from slopscan.patterns import regex
from slopscan.rules.contracts.bindings import Binding, bindings_of
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, dotted, named_argument
from slopscan.syntax.unit import Unit

_REQUEST = regex(
    r"(self\.|ctx\.|c\.)?(req|request)\.(args|form|values|json|data|GET|POST|COOKIES|query|params?|body|headers"
    r"|cookies|(query|path)_params|get_json|match_info|formData|nextUrl|query_string"
    r"|get(Parameter|Header|QueryString|PathInfo))"
    r"|ctx\.(query|params)|event\.(queryStringParameters|pathParameters)|(.*\.)?searchParams\.get"
    r"|\w+\.(URL\.(Query|Path|RawQuery)|(Post)?FormValue|PathValue|(Post)?Form\.Get|Header\.Get)"
    r"|(c|ctx)\.((Default)?(Query|PostForm)|Params?|QueryParam|GetHeader)|mux\.Vars|chi\.URLParam"
)
_ROUTE = regex(r"@\w+\.(route|get|post|put|patch|delete)\(\s*[\"'](/|[\"'])")
_FROM_REQUEST = regex(r"@(Request(Param|Header|Body)|PathVariable|(Query|Path|Form)Param|Query|Param|Body)\b")
_EXTRACTOR = regex(r"(?:\w+::)*(?:Path|Query|Json|Form)<(.*)>")
_TEXT_TYPE = regex(r"((Optional|Option|Annotated)[\[<]|(Hash)?Map<String, ?)?(str|[sS]tring|dict|any)\b.*")
_KEEPS_TEXT = frozenset(
    "get Get getlist strip lstrip rstrip trim TrimSpace lower upper toLowerCase toUpperCase ToLower ToUpper"
    " to_lowercase to_uppercase toString to_string to_owned as_str clone cloned into_inner unwrap unwrap_or"
    " unwrap_or_default decode split items keys".split()
)
_BUILDS_TEXT = frozenset(
    "format formatted Sprintf Sprint concat append join Join str String StringBuilder text dedent loads unquote"
    " decodeURIComponent".split()
)
_APPENDS = frozenset({"append", "push", "push_str", "WriteString"})
_CHECKS = regex(r"(?i)valid|check|assert|ensure|verify|allow|safe|match")
_TESTS_PRESENCE = frozenset("len isinstance isEmpty isBlank is_empty is_some is_none get trim strip".split())
_CARRYING_SLOTS: dict[Kind, tuple[Slot | None, ...]] = {
    Kind.INDEX: (Slot.OBJECT,),
    Kind.TERNARY: (Slot.BODY, Slot.ELSE),
    Kind.LIST: (None,),
    **dict.fromkeys((Kind.AWAIT, Kind.CAST, Kind.PAIR), (Slot.VALUE,)),
}
_MAX_STEPS = 300


class Trace:
    """The literal text that an expression is built from, and the request data that goes into it unchecked."""

    def __init__(self, unit: Unit, expression: Node) -> None:
        self.unit = unit
        self.use = expression
        self.literals: list[Node] = []
        self.origin: Node | None = None
        self.arguments: list[Node] = []
        """The mentions of its function's parameters that go into it unchecked."""
        pending = [(expression, "")]
        seen: set[tuple[Node, str]] = set()
        while pending and len(seen) < _MAX_STEPS:
            step = pending.pop()
            if step not in seen:
                seen.add(step)
                pending += self._parts(*step)

    def _parts(self, node: Node, field: str) -> list[tuple[Node, str]]:
        """`field` is the member that was read from the node on the way here."""
        if node.kind is Kind.STRING:
            self.literals.append(node)
            return [*((child, "") for child in node.children), *self._captured(node)]
        if node.kind in (Kind.NAME, Kind.MEMBER, Kind.INDEX, Kind.CALL) and self._is_checked(node.text):
            return []
        if node.kind is Kind.NAME:
            return self._values(node, field)
        if node.kind is Kind.MEMBER and _REQUEST.fullmatch(dotted(node)):
            self.origin = node
            return []
        if node.kind is Kind.MEMBER:
            member = node.text_of(Slot.NAME)
            kept = field if member in _KEEPS_TEXT else member
            return [(whole, kept) for whole in node.all(Slot.OBJECT) if member not in ("length", "size")]
        if node.kind is Kind.OTHER and (access := re.fullmatch(r"&?\w+\.(\w+)", node.text)):
            return [(child, access[1]) for child in node.children[:1]]
        return [(part, field) for part in _operands(node)]

    def _values(self, name: Node, field: str) -> list[tuple[Node, str]]:
        reaching = list(_reaching(bindings_of(self.unit, name), name))
        for site, _ in reaching:
            if site.kind is Kind.PARAMETER and _is_request_text(self.unit, site, field):
                self.origin = site.get(Slot.TARGET)
            elif site.kind is Kind.PARAMETER and not field:
                self.arguments.append(name)
        scope = name.enclosing(Kind.FUNCTION)
        calls = [call for call in scope.find(Kind.CALL) if call.stop <= name.index] if scope else []
        appends = {f"{name.text}.{method}" for method in _APPENDS}
        added = [part for call in calls if call.text_of(Slot.CALLEE) in appends for part in call.all(Slot.ARGUMENT)]
        chained = [call for call in calls if call.is_statement and call.text.startswith(f"{name.text}.append(")]
        return [(value, field) for value in (*(value for _, value in reaching if value), *added, *chained)]

    def _captured(self, string: Node) -> list[tuple[Node, str]]:
        """The variables that Rust's `format!("{name}")` reads from its scope."""
        is_template = self.unit.language.group == "rust" and string.parent and called_name(string.parent) == "format"
        scope = string.enclosing(Kind.FUNCTION) if is_template else None
        earlier = {name.text: name for name in scope.find(Kind.NAME) if name.index < string.index} if scope else {}
        return [(earlier[name], "") for name in re.findall(r"\{(\w+)\}", string.text) if name in earlier]

    def _is_checked(self, text: str) -> bool:
        scope = self.use.enclosing(Kind.FUNCTION)
        earlier = self.unit.source.nodes[scope.index : self.use.stop] if scope else []
        size = len(text.encode())
        same = (node for node in earlier if node.end - node.start == size and node.text == text)
        return any(_is_examined(node, self.use) for node in same)


def _operands(node: Node) -> list[Node]:
    if node.kind is Kind.CALL:
        name = called_name(node)
        if named_argument(node, "type"):
            return []
        if name in _BUILDS_TEXT:
            return node.children
        return node.all(Slot.CALLEE) if name in _KEEPS_TEXT or _REQUEST.fullmatch(callee(node)) else []
    if node.kind is Kind.BINARY:
        return node.children if node.operator in ("+", "%", "||", "??") else []
    if node.kind is Kind.UNARY:
        return node.children if node.operator in ("&", "*", "?") else []
    return [child for child in node.children if child.slot in _CARRYING_SLOTS.get(node.kind, ())]


def _reaching(bindings: list[Binding], use: Node) -> Iterator[Binding]:
    """The latest first, back to the one that always overwrites the name."""
    for binding in reversed(bindings):
        site = binding.site
        is_own_value = binding.value is not None and binding.value.contains(use)
        if site.index <= use.index and not is_own_value:
            yield binding
            if site.operator == "=" and site.parent and site.parent.contains(use):
                return


def _is_examined(node: Node, use: Node) -> bool:
    """Whether this mention tests what the value says before `use`, and not only that it is there."""
    user = node.parent
    while user and (user.kind in (Kind.MEMBER, Kind.UNARY) or called_name(user) in _KEEPS_TEXT):
        user = user.parent
    if not user or user.kind is Kind.SWITCH:
        return bool(user)
    if user.kind is Kind.BINARY:
        return node.slot is Slot.LEFT and _narrows(user, use)
    if user.kind is Kind.INDEX:
        return node.slot is Slot.KEY
    if user.kind is not Kind.CALL or called_name(user) in _TESTS_PRESENCE or user.contains(use):
        return False
    in_condition = any(outer.slot is Slot.CONDITION for outer in (user, *user.ancestors()))
    return in_condition or bool(_CHECKS.search(called_name(user))) or called_name(user) in ("Atoi", "ParseInt")


def _narrows(comparison: Node, use: Node) -> bool:
    """Whether the comparison leaves the value only a few spellings where it is used."""
    if comparison.operator in ("in", "not in"):
        return True
    choice = comparison.enclosing(Kind.IF, Kind.TERNARY)
    branch = choice.get(Slot.BODY) if choice else None
    if not branch or not re.match(r"[\"']\w", comparison.text_of(Slot.RIGHT)):
        return False
    is_taken = branch.contains(use) or use.contains(branch) or bool(choice and choice.kind is Kind.TERNARY)
    return comparison.operator == ("==" if is_taken else "!=")


def _is_request_text(unit: Unit, parameter: Node, field: str) -> bool:
    declared = parameter.text_of(Slot.TYPE)
    decorators = parameter.parent.all(Slot.DECORATOR) if parameter.parent else []
    route = next((one.text for one in decorators if _ROUTE.match(one.text)), "")
    if re.search(r"Depends|Security|pattern|regex|Pattern|Pipe", parameter.text):
        return False
    if extractor := _EXTRACTOR.fullmatch(declared):
        declared = extractor[1]
    elif route:
        name = parameter.text_of(Slot.TARGET)
        if not declared or f":{name}>" in route:
            return bool(re.search(rf"[<{{](string:|path:)?{re.escape(name)}[>}}]", route))
    elif not _FROM_REQUEST.search(parameter.text):
        return False
    members = (member for model in unit.classes if model.name == declared for member in model.fields)
    declared = next((one.text_of(Slot.TYPE) for one in members if one.text_of(Slot.TARGET) == field), declared)
    return _TEXT_TYPE.fullmatch(declared) is not None
