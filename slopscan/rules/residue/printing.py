"""The calls with which each language writes straight to the console."""

from slopscan.patterns import regex
from slopscan.syntax.node import Node
from slopscan.syntax.queries import callee

_PRINTERS = regex(
    r"console\.(log|debug|dir|info|trace|table)|(pprint\.)?pprint|e?print(ln)?|f?printf|fmt\.F?[Pp]rint(ln|f)?"
    r"|System\.(out|err)\.print(ln|f)?|(System\.)?Console\.(Error\.)?Write(Line)?|puts|pp?|echo|NSLog|debugPrint"
    r"|IO\.puts|io\.write|(?i:Write-(Host|Output))"
)


def is_print(call: Node) -> bool:
    return _PRINTERS.fullmatch(callee(call)) is not None
