"""Recognises calls that go to a database or over HTTP."""

import re

from slopscan.rules.contracts.bindings import resolved
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, callee
from slopscan.syntax.unit import Unit

_HTTP_VERBS = frozenset("get post put patch delete head options request postform do send".split())
_HTTP_CLIENT = re.compile(r"(?i)(^|[._])(requests|httpx|axios|got|ky|https?|reqwest|ureq|api|\w*client|session)$")
_RUNS_SQL = re.compile(
    r"(?i)exec(ute)?(many|query|update|context)?|query\w*|fetch(row|val|_\w+)?|run|get|all|update|select|prepare"
)
_STATEMENT = re.compile(
    r"(?is)\s*(?:(select)\b.*?\bfrom|(insert)\s+(?:or \w+ )?into|(update)(?=\s+\S+\s+set\b)|(delete)\s+from)"
    r"\s+[\"`]?([\w.]*)"
)
_ORM_VERBS = {
    "select": r"objects\.(get|filter)|(prisma|db)\.\w+\.find(Unique|First|Many)\w*|\.query\.(get|filter(_by)?)"
    r"|(session|db)\.query|([rR]epo(sitory)?|[dD]ao)\.([fF]ind|[gG]et)\w+|^[A-Z]\w+\.find(One|ById|ByPk)"
    r"|\.find_one|^db\.(\(\)\.)?(First|Find)",
    "insert": r"objects\.create|prisma\.\w+\.create|\.insert(_one|One)|^db\.Create|[rR]epo(sitory)?\.(save|insert)",
    "update": r"prisma\.\w+\.update(Many)?|\.update(_one|One)|^db\.(Save|Updates?)",
    "delete": r"prisma\.\w+\.delete(Many)?|^db\.Delete|[rR]epo(sitory)?\.delete\w*",
}
_ORM = re.compile("|".join(f"(?P<{verb}>{pattern})$" for verb, pattern in _ORM_VERBS.items()))
_POSTS = re.compile(r"(?i)method\W+post\b|[\"']post[\"']|\bMethodPost\b")


def http_method(call: Node) -> str:
    """In lower case, or `request` where the call does not say; empty if it is no HTTP request."""
    owner, _, name = callee(call).rpartition(".")
    if name in ("fetch", "urlopen", "axios") and owner in ("", "window", "request", "urllib.request"):
        name = "request"
    elif name.lower().startswith(("postfor", "getfor")) and "rest" in owner.lower():
        return name.lower().partition("for")[0]
    elif name.lower() not in _HTTP_VERBS or not _HTTP_CLIENT.search(owner):
        return ""
    if name.lower() in ("request", "do", "send"):
        return "post" if _POSTS.search(call.text) else "request"
    return name.lower().removesuffix("form")


def database_access(unit: Unit, call: Node) -> tuple[str, str] | None:
    """The SQL verb of what a call does, and the table or model that it does it to."""
    if orm := _ORM.search(name := callee(call)):
        return orm.lastgroup or "", name.rpartition(".")[0]
    argument = call.get(Slot.ARGUMENT) if _RUNS_SQL.fullmatch(called_name(call)) else None
    if argument and argument.next and argument.text in ("ctx", "context.Background()", "r.Context()"):
        argument = argument.next
    strings = resolved(unit, argument).find(Kind.STRING) if argument else []
    statement = _STATEMENT.match(strings[0].unquoted) if strings else None
    return (next(filter(None, statement.groups())).lower(), statement[5]) if statement else None
