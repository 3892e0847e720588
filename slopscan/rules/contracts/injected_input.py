import re
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.contracts.request_data import Trace
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, name_words, quote
from slopscan.syntax.unit import Unit

_SIGNS_OF_A_SERVER = tuple(
    "req. request. ctx. event. .route( @app. @router. @api. searchParams net/http http.Request .Context .Ctx"
    " @Request @Path @Query @Form @Param @Body Path< Query< Json< Form< fastapi flask".split()
)
_SIGNS_OF_A_SHELL = ("child_process", "shell=True", "os.system", "os.popen", "create_subprocess_shell")
_FREE_TEXT = frozenset("url message msg comment title body prompt query text content description summary".split())
_OPENS_BROWSER = regex(r"(xdg-open|open|start)\b")
"""The address is then nearly always one that the program made itself."""
_HOLDS_SQL = regex(r"(?i)[\"'`]\s*(select|insert|update|delete|with|drop|alter|create|truncate|from)\s")
_RUNS_SQL = regex(
    r"(?i)execute(many|script|_?query|update|_sql)?|exec(context)?|query(row)?(context|x)?|query(_as|_one|_row|for\w+)"
    r"|raw(sql)?|prepare(statement)?|create(native)?query|read_sql(_query)?|\$(query|execute)rawunsafe|sql_query"
    r"|fetch(row|val|_all|_one)?|all|get|run|update|select"
)
_RUNS_FRAGMENT = frozenset({"whereRaw", "orderByRaw", "havingRaw", "Where"})
_SQL = regex(
    r"(?is)\W*(select\b.*\bfrom\b|insert\s+(or \w+ )?into\b|update\s.*\bset\b|delete\s+from\b|with\s+\w+\s+as\b"
    r"|(drop|alter|create|truncate)\s+table\b|from\s+\w+\s+(\w+\s+)?where\b)"
)
_SHELLS = {
    "python": regex(r"os\.(system|popen)|(subprocess\.)?get(status)?output|(asyncio\.)?create_subprocess_shell"),
    "javascript": regex(r"((child_process|childProcess|cp|shell)\.)?exec(Sync|Async|Promise)?"),
}
_EVALUATORS = {
    "python": regex(r"eval|exec"),
    "javascript": regex(r"eval|Function|vm\.runIn\w+"),
    "java": regex(r"\w*[eE]ngine\.eval"),
}
_STARTS_PROCESS = frozenset(
    "run call check_call check_output Popen spawn spawnSync execFile execFileSync exec Command CommandContext"
    " ProcessBuilder command arg args".split()
)
_SHELL_OPTION = regex(r"shell\s*[=:]\s*[Tt]rue")
_SHELL_NAME = regex(r"[\"'/]((ba|z|da)?sh|cmd(\.exe)?)[\"']")
_REMEDIES = {
    "SQL": "Put a placeholder in the statement and pass the value as a bound parameter; pick names from a fixed list.",
    "a shell line": "Run the program without a shell, and pass the value as one item of its argument list.",
    "code": "Parse the value as data, or look it up in a table of allowed operations.",
}


@rule(Unit, item=25, level=Level.ERROR, languages=MAIN_LANGUAGES)
def injected_input(unit: Unit) -> Iterator[Hit]:
    """Request data is formatted into SQL, a shell line or code that is evaluated.

    It is a warning when a parameter that holds free text, such as a message or a URL, is formatted into a shell line.

    ## Why it matters
    Whoever sends the request can end the quoted value and go on with commands of their own.

    ## Not reported
    Bound parameters, tagged templates and argument lists; values that are numbers, looked up in a table, tested
    against a list or pattern, or passed through a function that may clean them; data that reaches the statement
    through another function; tests.

    ## Example
    ```python
    def find_user():
        name = request.args["name"]
        return db.execute(f"SELECT id FROM users WHERE name = '{name}'")
    ```
    Instead:
    ```python
    def find_user():
        return db.execute("SELECT id FROM users WHERE name = ?", [request.args["name"]])
    ```
    """
    if unit.is_test_code(unit.root):
        return
    if any(sign in unit.source.text for sign in _SIGNS_OF_A_SERVER):
        yield from _request_data(unit)
    if unit.role is not Role.EXAMPLE and any(sign in unit.source.text for sign in _SIGNS_OF_A_SHELL):
        yield from _free_text(unit)


def _free_text(unit: Unit) -> Iterator[Hit]:
    for call in unit.nodes(Kind.CALL):
        arguments = call.all(Slot.ARGUMENT)
        line = _shell_line(unit.language.group, call, arguments) if arguments else None
        trace = Trace(unit, line) if line else None
        if not trace or trace.origin or not trace.literals:
            continue
        if any(_OPENS_BROWSER.match(literal.unquoted) for literal in trace.literals):
            continue
        texts = (name for name in trace.arguments if not _FREE_TEXT.isdisjoint(name_words(name.text)[-1:]))
        if text := next(texts, None):
            message = (
                f"`{text.text}` goes unescaped into a shell line, where a quote or `$(…)` in it runs as a command."
            )
            yield Hit(call, message, _REMEDIES["a shell line"], Level.WARNING)


def _request_data(unit: Unit) -> Iterator[Hit]:
    has_sql = _HOLDS_SQL.search(unit.source.text)
    for call in unit.nodes(Kind.CALL):
        for what, argument, needs_statement in _interpreted(unit, call):
            trace = Trace(unit, argument) if has_sql or not needs_statement else None
            if trace and trace.origin and (not needs_statement or _is_statement(trace)) and not unit.is_test_code(call):
                source = f"{quote(trace.origin.text)} (line {trace.origin.line})"
                message = f"Request data from {source} becomes part of {what} that `{called_name(call)}` runs."
                yield Hit(call, message, _REMEDIES[what])
                break


def _interpreted(unit: Unit, call: Node) -> Iterator[tuple[str, Node, bool]]:
    """What an argument is run as, the argument, and whether only its text can confirm that."""
    name, group, arguments = called_name(call), unit.language.group, call.all(Slot.ARGUMENT)
    # A tagged template or a macro binds its values by itself.
    if not arguments or arguments[0].end == call.end or "!" in call.words:
        return
    first = arguments[0]
    if group in _EVALUATORS and _EVALUATORS[group].fullmatch(callee(call)):
        yield "code", arguments[-1] if name == "Function" else first, False
    elif line := _shell_line(group, call, arguments):
        yield "a shell line", line, False
    elif name in _RUNS_FRAGMENT and (first.kind in (Kind.STRING, Kind.BINARY) or called_name(first) == "Sprintf"):
        yield "SQL", first, False
    elif _RUNS_SQL.fullmatch(name):
        yield "SQL", first, True
        if group == "go" and len(arguments) > 1 and re.search(r"ctx|[cC]ontext|^&", first.text):
            yield "SQL", arguments[1], True


def _shell_line(group: str, call: Node, arguments: list[Node]) -> Node | None:
    if group in _SHELLS and _SHELLS[group].fullmatch(callee(call)):
        return arguments[0]
    if called_name(call) not in _STARTS_PROCESS:
        return None
    if _SHELL_NAME.search(call.text):
        flags = (string for string in call.find(Kind.STRING) if string.unquoted in ("-c", "/c", "/C"))
        flag = next(flags, None)
        if flag and flag.parent and called_name(flag.parent) == "arg":
            return arguments[0] if flag.parent.parent is call.get(Slot.CALLEE) else None
        return flag.next if flag and flag.index >= arguments[0].index else None
    is_one_line = call.text_of(Slot.CALLEE).endswith("getRuntime().exec") or _SHELL_OPTION.search(call.text)
    return arguments[0] if is_one_line and arguments[0].kind is not Kind.LIST else None


def _is_statement(trace: Trace) -> bool:
    pieces = [literal.unquoted for literal in sorted(trace.literals, key=lambda literal: literal.start)]
    return any(_SQL.match(" ".join(pieces[start:])) for start in range(len(pieces)))
