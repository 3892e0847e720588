import re
from collections.abc import Iterator

from slopscan.findings import Level, Location
from slopscan.rules.rule import Hit, rule
from slopscan.syntax.comments import Comment
from slopscan.syntax.kinds import Kind, Slot
from slopscan.syntax.node import Node
from slopscan.syntax.queries import called_name, quote
from slopscan.syntax.unit import Unit

_DIRECTIVES = {
    "python": re.compile(r"(?:^|#)\s*((?:type|pyright|ty): ?ignore)(?![\w-]| ?\[)(.*)"),
    "javascript": re.compile(r"^\s*(@ts-(?:ignore|nocheck))\b(.*)"),
}
_OTHER_DIRECTIVES = re.compile(r"(noqa|nosec|pylint|pragma|pyright|fmt|eslint)\b[^#]*")
_NO_REASON = frozenset("todo fixme fix later this the a it for now ignore type types error errors temporary".split())
_EXCUSE = re.compile(r"(eslint-disable|biome-ignore|deno-lint-ignore|oxlint-disable).*(any|ts-comment|ts-ignore)", re.I)
_DECLARATIONS = (".d.ts", ".d.mts", ".d.cts", ".pyi")
_ANY = re.compile(r"<?any(\[\])?>?")
_TYPING_CAST = re.compile(r"((typing|t|tp)\.)?cast\(\s*[\"']?((typing|t|tp)\.)?Any[\"']?\s*,")


@rule(Unit, item=12, level=Level.WARNING, languages="python javascript", one_per_file=True)
def type_escape(unit: Unit) -> Iterator[Hit]:
    """Code switches off the type checker with no reason given: `as any`, `as unknown as`, `@ts-ignore`,
    `@ts-nocheck`, a bare `# type: ignore` or `cast(Any, …)`.

    In tests, where a partial stand-in is common, it is a hint.

    ## Why it matters
    The mismatch that the checker found is still there, and so is every later one on that line.

    ## Not reported
    `@ts-expect-error`, a suppression with an error code or a reason, a cast with a comment that explains it, and
    declaration files.

    ## Example
    ```typescript
    export const name = (user: User) => (user as any).nickname;
    ```
    Instead:
    ```typescript
    export const name = (user: User & { nickname: string }) => user.nickname;
    ```
    """
    if unit.path.endswith(_DECLARATIONS):
        return
    for comment in unit.comments:
        if "ignore" in comment.text or "@ts-nocheck" in comment.text:
            yield from _directives(unit, comment)
    for cast, written in _casts(unit):
        if not _is_explained(unit, cast):
            yield _hit(unit, cast, cast, f"{quote(cast.text)} escapes the type checker through {written}", written)


def _hit(unit: Unit, node: Node, at: Node | Location, evidence: str, key: str) -> Hit:
    remedy = "Correct the type, or narrow the value with a check, so that the checker accepts the code as it is."
    if unit.is_test_code(node):
        return Hit(at, f"{evidence}. Could the test use a value of the right type?", remedy, Level.HINT, key=key)
    return Hit(at, f"{evidence}.", remedy, key=key)


def _directives(unit: Unit, comment: Comment) -> Iterator[Hit]:
    lines = [] if comment.documents else comment.text.split("\n")
    for offset, line in enumerate(lines):
        match = _DIRECTIVES[unit.language.group].search(line)
        if match and not _gives_reason(match[2]) and not (offset and _gives_reason(lines[offset - 1])):
            number = comment.node.line + offset
            extent = "this file" if match[1] == "@ts-nocheck" else "its line"
            evidence = f"`{match[1]}` hides every type error of {extent} and gives no reason"
            yield _hit(unit, comment.node, Location(unit.path, number, number), evidence, match[1])


def _gives_reason(text: str) -> bool:
    words = re.findall(r"[^\W\d]+", _OTHER_DIRECTIVES.sub("", text).lower())
    return sum(word not in _NO_REASON for word in words) >= 2


def _casts(unit: Unit) -> Iterator[tuple[Node, str]]:
    if unit.language.group == "python":
        for call in unit.nodes(Kind.CALL) if "cast(" in unit.source.text else ():
            if called_name(call) == "cast" and _TYPING_CAST.match(call.text):
                yield call, "`Any`"
        return
    for cast in unit.nodes(Kind.CAST):
        target = cast.text_of(Slot.TYPE) or (cast.children[0].text if cast.text.startswith("<") else "")
        if _ANY.fullmatch(target) and "satisfies" not in cast.words:
            yield cast, "`any`"
        elif target == "unknown" and cast.parent and cast.parent.kind is Kind.CAST:
            yield cast.parent, "`unknown`"


def _is_explained(unit: Unit, cast: Node) -> bool:
    comments = unit.comments_between(cast.line - 1, cast.end_line)
    near = (one.text for one in comments if not one.is_doc and (not one.is_trailing or one.node.line >= cast.line))
    about_types = r"(?i)\b(typ(es?|ed|ings?|escript)|cast\w*|ts|mypy|because|since|workaround|safe(ty)?)\b"
    return any(_EXCUSE.search(text) or (re.search(about_types, text) and _gives_reason(text)) for text in near)
