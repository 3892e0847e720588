import re
from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.residue.printing import is_print
from slopscan.rules.rule import EVERY_LANGUAGE, Hit, rule
from slopscan.source.roles import Role
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee, name_words, quote
from slopscan.syntax.unit import Unit

_TOOLS = {
    "python": "breakpoint pdb.set_trace ipdb.set_trace pudb.set_trace ic",
    "go": "spew.Dump runtime.Breakpoint",
    "rust": "dbg std.dbg",
    "java": "Thread.dumpStack",
    "csharp": "Debugger.Break Debugger.Launch System.Diagnostics.Debugger.Break",
    "ruby": "binding.pry binding.irb byebug debugger",
    "php": "var_dump dd xdebug_break",
    "elixir": "IO.inspect IEx.pry dbg",
    "lua": "debug.debug",
    "dart": "debugger",
    "powershell": "Wait-Debugger",
}
"""Calls that have no use but debugging."""
_WORTH_A_LOOK = re.compile(
    rb"console|e?print|p?print|fprintf|fmt\.F?[Pp]|System\.|Console|puts|pp?\b|echo|NSLog|IO\.|io\.write|(?i:write-)"
    rb"|breakpoint|i?pu?db|ic\b|spew|runtime|(std::)?dbg|Thread|[Dd]ebug|binding|byebug|var_dump|dd\b|xdebug|IEx|Wait-"
)
"""How the calls above and the printers begin; far cheaper than working out each call's name."""
_MARKED = regex(
    r"^(\\n|\W)*(DEBUG|DBG|XXX)\b(?! (mode|is|build|log))|(?i:^(\\n|\W)*(\[(debug|dbg)\b|debug ?(:|-|>))"
    r"|^\W*((got|made it|reached|i am|i'm|in) )?here\W*\d*\W*(\\n)?$|^(asdf\w*|wtf|test ?\d+|a{3,}|x{3,})\W*$)"
)
_TRACE = regex(r"(?i)^(?:\[\w+\])?\W*((entering|inside|exiting|leaving|in) (\w+)|(\w+)(\(\))? (was )?called)\b")
_ANNOUNCES = regex(r"[^\x00-\x7f]|[A-Z][a-z]+ing |  |.* (completed|started|finished|exited)\b")
_ON_REQUEST = regex(
    r"(?i)debug|dbg|verbos|trac(e|ing)|(\b|_|is)dev(\b|_|elop|mode)"
    r"|\benv|_env|log_?level|logging|quiet|diag"
)
_OUTPUT_WORDS = frozenset("print println pprint printer log logger logging dump reporter repl console cli".split())
_OUTPUT_VERBS = frozenset(
    "show display report write output main usage help echo say warn info emit list prompt summary describe status "
    "inspect test demo run".split()
)
"""These tell of printing only at the start of a function's own name: `list_users`, but not `UserList`."""
_COMMENTED = regex(r"(?i)\W*(temp(orary)? |for )?debug(ging)?( (log|print|output|only|line)\w*)?\W*")
_FAILURE = regex(r"(?i)^(e|ex|exc|msg|message|line|text)$|err|exception|warn|fail")


@rule(Unit, item=11, level=Level.WARNING, languages=EVERY_LANGUAGE)
def debug_output(unit: Unit) -> Iterator[Hit]:
    """A breakpoint, or a print that was added to watch the code run, is still there.

    ## Why it matters
    It clutters or corrupts the program's output, can leak data, and a breakpoint stops the program dead.

    ## Not reported
    A program's own output and messages for its user; logging; output behind a debug or verbose switch; functions
    whose name says that they print; examples. In tests and command-line programs only breakpoints and prints marked
    as debugging count. A line that may be a server's progress message is a hint.

    ## Example
    ```python
    def total(order):
        print("DEBUG: order is", order)
        return order.subtotal + order.tax
    ```
    Instead:
    ```python
    def total(order):
        return order.subtotal + order.tax
    ```
    """
    if unit.role is Role.EXAMPLE or "debug" in unit.path.lower():
        return
    for node in _suspects(unit):
        if not _is_wanted(unit, node):
            is_status = _reads_as_status(unit, node)
            yield Hit(
                node,
                f"Is {quote(node.text)} left over from debugging?"
                if is_status
                else f"{quote(node.text)} is left over from debugging.",
                "Remove it. If the information matters in production, send it to the project's logger.",
                level=Level.HINT if is_status else None,
            )


def _reads_as_status(unit: Unit, node: Node) -> bool:
    """Outside a browser, `console.log("Starting the worker:", id)` may be all the log that a program has."""
    text = next((part.unquoted for part in node.walk() if part.kind is Kind.STRING), "")
    if not callee(node).startswith("console.") or unit.nodes(Kind.MARKUP) or _MARKED.search(text) or _TRACE.match(text):
        return False
    return bool(_ANNOUNCES.match(text) or node.find(Kind.TERNARY))


def _suspects(unit: Unit) -> Iterator[Node]:
    tools = _TOOLS.get(unit.language.group, "").split()
    for call in unit.nodes(Kind.CALL):
        if not _WORTH_A_LOOK.match(unit.source.data, call.start):
            continue
        if callee(call) in tools or (is_print(call) and _is_probe(unit, call)):
            yield call
    if unit.language.group in ("cpp", "objc"):
        yield from filter(_is_marked_stream, unit.nodes(Kind.BINARY))
    if unit.language.group == "javascript" and b"debugger" in unit.source.data:
        yield from (node for node in unit.nodes(Kind.OTHER) if "debugger" in node.words)


def _is_marked_stream(node: Node) -> bool:
    streamed = node.is_statement and re.match(r'(?:std::)?c(?:out|err)\s*<<\s*"([^"]*)', node.text)
    return bool(streamed and _MARKED.search(streamed[1]))


def _is_probe(unit: Unit, call: Node) -> bool:
    arguments = call.all(Slot.ARGUMENT)
    text = next((part.unquoted for part in call.walk() if part.kind is Kind.STRING), "")
    notes = unit.comments_between(call.line - 1, call.line)
    if _MARKED.search(text) or any(note.subject is call and _COMMENTED.fullmatch(note.text) for note in notes):
        return True
    function = unit.function_around(call)
    if unit.role is not Role.SOURCE or not function or unit.is_test_code(call) or call.enclosing(Kind.HANDLER):
        return False
    if _is_for_printing(function):
        return False
    traced = _TRACE.match(text)
    if traced and function.name in traced.groups():
        return True
    values = [one for one in arguments if one.kind is not Kind.STRING] + [
        part for one in arguments if one.kind is Kind.STRING for part in one.children
    ]
    if any(_FAILURE.search(value.text) for value in values) or any(one.kind is Kind.PAIR for one in arguments):
        return False
    return _shows_variable(unit, function, call, text, values)


def _is_for_printing(function: Function) -> bool:
    words = name_words(function.name or function.qualified_name)
    return not _OUTPUT_VERBS.isdisjoint(words[:1]) or not _OUTPUT_WORDS.isdisjoint(name_words(function.qualified_name))


def _shows_variable(unit: Unit, function: Function, call: Node, text: str, values: list[Node]) -> bool:
    """Whether it prints a value under the value's own name, or with no words at all."""
    in_browser = callee(call).startswith("console.") and bool(unit.nodes(Kind.MARKUP))
    if in_browser or re.search(r"\{[\w.]+=\}|^\W*(\{\w*:#?\?\}|%[+#]v)(\\n)?$", text):
        return bool(values) or not in_browser or not _FAILURE.search(text)
    label = re.match(r"([\w.]+)\s*(?:[:=]|$)", text)
    if label and any(value.text == label[1] for value in values):
        return True
    if callee(call) in ("console.log", "console.debug") and text.rstrip().endswith(":"):
        return any(not set(name_words(text)).isdisjoint(name_words(value.text)) for value in values)
    is_bare = not text and len(values) == 1 and values[0].kind is Kind.NAME and values[0].text in function.local_names
    returns = any(node.kind is Kind.RETURN and node.children and not node.contains(call) for node in function.own_nodes)
    return is_bare and returns and sum(map(is_print, function.own_nodes)) == 1


def _is_wanted(unit: Unit, node: Node) -> bool:
    """Whether it runs only when someone asks for diagnostics."""
    if unit.language.group == "rust" and unit.is_test_code(node):
        return True  # The test runner shows it only for a test that fails.
    for outer in node.ancestors():
        if outer.kind in (Kind.IF, Kind.BINARY, Kind.TERNARY):
            switch = outer.text_of(Slot.CONDITION) or outer.text_of(Slot.LEFT)
        elif outer.kind in (Kind.FUNCTION, Kind.CLASS):
            definition = unit.definitions[outer]
            if {"log", "logger", "breakpoint", "pdb", "dump"} & set(name_words(definition.name)):
                return True
            guards = (one.text_of(Slot.CONDITION) for one in definition.statements[:2] if one.end <= node.start)
            switch = " ".join([definition.name, *guards])
        else:
            continue
        if _ON_REQUEST.search(switch):
            return True
    return any(
        re.match(r"#\s*if.*DEBUG", line.strip()) for line in unit.source.lines[max(0, node.line - 6) : node.line]
    )
