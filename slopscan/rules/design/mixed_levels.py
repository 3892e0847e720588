from collections.abc import Iterator
from itertools import chain

from slopscan.findings import Level
from slopscan.patterns import regex
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.syntax.definitions import Function
from slopscan.syntax.kinds import Kind
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee, quote
from slopscan.syntax.unit import Unit

_MIN_LINES = 8
_ACCESS = regex(
    r"fetch|open|(.*\.)?(urlopen|read_text|read_to_string|readFile(Sync)?|ReadFile|readAllLines|readString|File\.open"
    r"|os\.Open|execute(Query)?|[qQ]uery(Row|Context)?|query_map|fetchall|fetch_all|openConnection|openStream)"
    r"|(.*\.)?(requests|httpx|axios|http|reqwest|blocking|session|\w*[cC]lient)\.([gG]et|[pP]ost|request|send|Do)"
)
_PARSING = regex(r"(.*\.)?(parse(Int|Float|Double|Long)|Parse(Int|Float)|Atoi|[sS]plit|strptime|fromisoformat|findall)")
_DISPLAY = regex(r"print(ln)?|console\.(log|table|print)|fmt\.Print\w*|System\.out\.print\w*|(.*\.)?createElement")
_PRINTS = regex(r"rint(ln!?|f|!)?\(|console\.")
_HTML = regex(r"</(div|p|li|ul|td|tr|table|h[1-6]|span|b|a|body|html)>")
_LAYOUT = regex(r":[<>^]\d|:,?\.\df|:\.\d\}|%-?\d+[sd]|%\d*\.\df|pad(End|Start)|[lr]just|toFixed|\\t|[=-]{5}|\" \* \d")
_ENTRY_POINT = regex(r"(?i)_*(main|run|cli|cmd|execute|handle$)|.*(command|cmd)$")


def _presentation(function: Function, calls: list[Node]) -> Node | None:
    """Rows of markup, or of output that is laid out. A spinner, an error notice or a progress line is neither."""
    markup = (node for node in function.node.walk() if node.kind is Kind.STRING and _HTML.search(node.text))
    output = (call for call in calls if _DISPLAY.fullmatch(callee(call)) and _LAYOUT.search(call.text))
    return next((node for node in chain(markup, output) if _is_repeated(node)), None)


def _is_repeated(node: Node) -> bool:
    around = node.enclosing(Kind.LOOP, Kind.COMPREHENSION, Kind.FUNCTION)
    if around and around.kind is Kind.FUNCTION:
        return around.parent is not None and called_name(around.parent) in ("map", "forEach", "for_each")
    return around is not None


def _has_presentation(text: str) -> bool:
    return bool(_HTML.search(text)) or bool(_PRINTS.search(text))


@rule(Unit, item=33, level=Level.HINT, languages=MAIN_LANGUAGES)
def mixed_levels(unit: Unit) -> Iterator[Hit]:
    """One function reads from storage or the network, picks the records apart, and lays them out for display.

    ## Why it matters
    None of the three can be tested, reused or changed without the other two.

    ## Not reported
    Entry points, tests, short functions, progress messages, decoding in one call such as `json.loads`, and
    components, which `god-component` judges.

    ## Example
    ```python
    def sales_report(url):
        response = requests.get(url, timeout=10)
        totals = {}
        for line in response.text.splitlines():
            region, amount = line.split(",")
            totals[region] = totals.get(region, 0) + float(amount)
        rows = [f"<tr><td>{region}</td><td>{total}</td></tr>" for region, total in totals.items()]
        return "".join(rows)
    ```
    Instead:
    ```python
    def sales_report(url):
        return render_totals(parse_sales(download(url)))
    ```
    """
    for function in unit.functions if _has_presentation(unit.source.text) else ():
        node = function.node
        if isinstance(function.parent, Function) or not _has_presentation(node.text) or not function.name:
            continue
        if _ENTRY_POINT.match(function.name) or any(name.endswith("command") for name in function.decorators):
            continue
        if unit.is_test_code(node) or unit.count_source_lines(node) < _MIN_LINES or node.find(Kind.MARKUP):
            continue
        calls = node.find(Kind.CALL)
        shown = _presentation(function, calls)
        access = shown and next((call for call in calls if _ACCESS.fullmatch(callee(call))), None)
        parsing = access and next((one for one in calls if _PARSING.fullmatch(callee(one)) and _is_repeated(one)), None)
        if shown and access and parsing:
            yield Hit(
                node,
                f"{function.title} reads data ({quote(callee(access))}), parses it ({quote(callee(parsing))}) and "
                f"lays it out (line {shown.line}). Are these three jobs?",
                "Move the reading, the parsing and the presentation into a function each.",
            )
