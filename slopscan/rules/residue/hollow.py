"""Tells code that works something out from code that only goes through the motions."""

from collections.abc import Sequence
from enum import Enum, auto

from slopscan.patterns import regex
from slopscan.rules.residue.printing import is_print
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.languages import language_of
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, is_logging, unwrapped


class Worth(Enum):
    EMPTY = auto()
    """Null, false, zero, an empty collection, or a name handed back."""
    CANNED = auto()
    """Literals or random numbers."""
    COMPUTED = auto()


_WRAPPERS = frozenset(
    "resolve of ok new from into vec json jsonify dumps stringify dict list set tuple str float int round floor "
    "to_string to_owned toString toFixed asList listOf mapOf setOf arrayOf mutableListOf emptyList emptyMap empty "
    "singletonList completedFuture successful success value just default make format status send body build array "
    "now utcnow today time isoformat toISOString uuid4 hex unit range".split()
)
_RANDOM = regex(r"(?i)(^|\.)(random|rand|mt_rand|arc4random\w*)(\.|$)")
_PAUSE = regex(r"(?i)\b(u?sleep|delay(ed)?|setTimeout)\b")
_COMPUTING = frozenset({Kind.TERNARY, Kind.FUNCTION, Kind.IF, Kind.SWITCH, Kind.INDEX, Kind.LOOP})
_COMPUTING |= {Kind.SELF, Kind.ERROR, Kind.MARKUP, Kind.SPREAD, Kind.TRY, Kind.RAISE}
_NOTHING = regex(r"(?i)|false|\$false|no|-1|0(\.0*)?[a-z]?\d*|:?(ok|noreply|error)")
_SUCCESS = regex(
    r"(?i)\b(success(ful(ly)?)?|succeeded|ok|done|completed?|connected|started|sent|saved|created|updated|deleted"
    r"|uploaded|processed|passed|verified|approved|healthy)\b"
)
_FAILURE = regex(r"(?i)\b(not|no|false|fail\w*|error|would|cannot|skip\w*|todo)\b")
_NOT_WORDING = regex(r"\\n|\b[Oo]k\(|\{:ok,")
_ANNOUNCERS = regex(r"(?i)(^|\.)(alert|toast|notify|flash|json|send|success|set(status|message|success))(\.|$)")


def worth(values: Sequence[Node]) -> Worth:
    parts = [part for value in values for part in value.walk()]
    if any(map(_computes, parts)):
        return Worth.COMPUTED
    return Worth.CANNED if any(_is_something(part) or is_random(part) for part in parts) else Worth.EMPTY


def is_random(node: Node) -> bool:
    return node.kind is Kind.CALL and _RANDOM.search(callee(node)) is not None


def yielded(statement: Node) -> list[Node]:
    """The values that a statement returns or assigns."""
    return statement.all(Slot.VALUE) if statement.kind in (Kind.RETURN, Kind.ASSIGN) else []


def expression(statement: Node) -> Node:
    """The statement without an implicit `return`, `await` or cast around it."""
    is_tail = statement.kind is Kind.RETURN and "implicit" in statement.words and statement.children
    return unwrapped(statement.children[0] if is_tail else statement)


def is_idle(statement: Node) -> bool:
    """Whether it only passes, logs, waits or marks a name as unused."""
    node = expression(statement)
    if node.kind is Kind.ASSIGN:
        return node.text_of(Slot.TARGET) == "_" and not node.find(Kind.CALL)
    if node.kind is Kind.CALL:
        return is_logging(node) or is_print(node) or is_pause(node) or callee(node) == ":"
    return node.kind in (Kind.NOOP, Kind.NAME) and statement.kind is not Kind.RETURN


def is_guard(statement: Node) -> bool:
    """An `if` that only turns bad input away."""
    body = statement.statements() if statement.kind is Kind.IF and not statement.get(Slot.ELSE) else ()
    return len(body) == 1 and body[0].kind is Kind.RAISE


def main_path(statements: Sequence[Node]) -> list[Node]:
    """The statements, with each `try` replaced by the ones that it guards."""
    return [one for outer in statements for one in (outer.statements() if outer.kind is Kind.TRY else (outer,))]


def claims_success(statement: Node) -> bool:
    """Whether it tells the user or the caller that all went well."""
    node = expression(statement)
    values = yielded(statement) if statement.kind is Kind.RETURN else []
    if values and values[0].text in ("true", "True", "YES", "$true"):
        return True
    announces = node.kind is Kind.CALL and (is_logging(node) or is_print(node) or _ANNOUNCERS.search(callee(node)))
    if not announces and not (values and worth(values) is Worth.CANNED):
        return False
    text = _NOT_WORDING.sub(" ", statement.text)
    return bool(_SUCCESS.search(text)) and not _FAILURE.search(text)


def is_pause(statement: Node) -> bool:
    call = expression(statement)
    name = callee(call)
    return bool(_PAUSE.search(name) or (name == "Promise" and _PAUSE.search(call.text)))


def _computes(node: Node) -> bool:
    if node.kind is Kind.CALL:
        name = called_name(node)
        builds = "new" in node.words or name in _WRAPPERS or _is_constructor(node, name)
        return not builds and not is_random(node)
    if node.kind is Kind.BINARY:
        return not any(map(is_random, node.walk())) and _mixes_names(node)
    if node.kind is Kind.COMPREHENSION:
        return not (node.children and any(map(is_random, node.children[0].walk())))
    return node.kind in _COMPUTING


def _mixes_names(operation: Node) -> bool:
    """Joining a name to a piece of text works nothing out; any other operation on a name does."""
    is_text = operation.operator in ("+", ".", "..") and any(part.kind is Kind.STRING for part in operation.children)
    return not is_text and any(part.kind in (Kind.NAME, Kind.MEMBER, Kind.CALL) for part in operation.children)


def _is_constructor(call: Node, name: str) -> bool:
    # Where functions are capitalised too, a capital says nothing.
    if (language := language_of(call.source.path)) and language.group in ("go", "csharp", "powershell"):
        return name in ("Ok", "FromResult", "Now", "Sprintf", "NewGuid", "ToString", "Empty")
    return name[:1].isupper()


def _is_something(node: Node) -> bool:
    return node.kind in (Kind.STRING, Kind.NUMBER, Kind.BOOLEAN) and not _NOTHING.fullmatch(node.unquoted)
