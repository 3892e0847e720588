import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from slopscan.findings import Level, Location
from slopscan.patterns import regex
from slopscan.rules.change import Change, Version
from slopscan.rules.rule import Hit, rule
from slopscan.source.roles import is_command_line
from slopscan.syntax.kinds import Kind

_LEFTOVER = regex(r".+(\.(bak|backup|orig|rej|old|tmp|swp)\d*|~)|nohup\.out|(debug|test|temp|tmp)_?output\.\w+")
_VERSION = r"backup|bak|old|orig|original|copy|new|fixed|final|updated|improved|enhanced|refactored|working|temp|tmp"
_VERSION += "|broken|clean|corrected|simple"
_AFTER = regex(rf"(.+?)(?:[ ._-](?i:{_VERSION})|(?<=[a-z])(?:{_VERSION.title()})| \(\d\))[ _-]?\d*")
_BEFORE = regex(rf"(?i:{_VERSION})[_-](.+)")
_ALWAYS_A_COPY = regex(r"(?i).+( copy( \d+)?|\.(backup|bak|old|orig)|[_-](bak|fixed[_-]?v?\d|final[_-]?v?\d))")
_THROWAWAY = regex(r"(?i)(scratch|untitled|te?mp|asdf)\d*|(quick|te?mp)[_-](test|fix|check|script)\w*")
_PROBE = regex(r"(?i)(debug|te?mp|scratch|repro(duce)?)[_-].+|.+[_-](debug|scratch|te?mp)|(verify|test)[_-]fix\w*")
_REPORT = regex(
    r"(?i)(.+[_-])?(implementation|refactor(ing)?|fix(es)?|changes?|completion|session|task|work|cleanup|final)"
    r"[_-](summary|report|complete|applied|made)|(?-i:[A-Z\d_-]+[_-](SUMMARY|COMPLETED?|FIX(ES|ED)?|DONE|PROGRESS))"
)
_KEPT_ON_PURPOSE = regex(r"(^|/)(_*fixtures_*|testdata|_*snapshots_*|templates?|migrations|\.github)/")
_MIN_SHARED_LINES = 0.4
_MIN_LINE_LENGTH = 8


@rule(Change, item=11, level=Level.WARNING, languages="")
def scratch_file(change: Change) -> Iterator[Hit]:
    """The change adds a backup, a second version of a file, a throwaway script or a report on its own work.

    ## Why it matters
    The next reader cannot tell which version is live, and reports on finished work go stale at once. Version
    control already keeps both the old text and the story.

    ## Not reported
    Files that existed before; fixtures and templates; modules that are about backups or debugging, told apart
    by sharing little with a neighbour, by not being scripts, or by being mentioned in another changed file.

    ## Example
    ```python
    # existing: prices.py
    def total(order):
        return order.subtotal
    # new: prices_fixed.py
    def total(order):
        return order.subtotal + order.tax
    ```
    Instead:
    ```python
    # before: prices.py
    def total(order):
        return order.subtotal
    # after: prices.py
    def total(order):
        return order.subtotal + order.tax
    ```
    """
    for file in change.files:
        new = file.after if file.before is None else None
        if new and not _KEPT_ON_PURPOSE.search(new.path) and (verdict := _judge(change, new)):
            what, remedy = verdict
            yield Hit(Location(new.path), f"`{PurePosixPath(new.path).name}` is {what}.", remedy, key=new.path)


def _judge(change: Change, new: Version) -> tuple[str, str] | None:
    path = PurePosixPath(new.path)
    if _LEFTOVER.fullmatch(path.name) or _ALWAYS_A_COPY.fullmatch(path.stem):
        return "a backup or leftover", "Delete it; version control keeps old versions."
    if original := _original(new, path):
        return f"a second version of `{original}`", f"Keep the right version in `{original}` and delete this file."
    if path.suffix in (".md", ".txt") and _REPORT.fullmatch(path.stem) and not _is_mentioned(change, path):
        return (
            "a report on the work done",
            "Delete it. Put the story in the commit message and lasting facts in the docs.",
        )
    is_scratch = _THROWAWAY.fullmatch(path.stem) or _PROBE.fullmatch(path.stem)
    if is_scratch and _is_script(new) and not _is_mentioned(change, path):
        return "a throwaway script", "Delete it, and turn any check worth keeping into a test."
    return None


def _original(new: Version, path: PurePosixPath) -> str | None:
    """The neighbour whose name it varies and whose text it largely repeats."""
    varied = _AFTER.fullmatch(path.stem) or _BEFORE.fullmatch(path.stem)
    original = str(path.with_name(varied[1] + path.suffix)) if varied and varied[1].strip(".") else ""
    if original not in new.repo.paths:
        return None
    ours, theirs = _telling_lines(new.text), _telling_lines(new.repo.read(original) or "")
    is_similar = len(ours & theirs) >= max(1, _MIN_SHARED_LINES * min(len(ours), len(theirs)))
    return original if is_similar or path.stem.lower().endswith(("fixed", "corrected", "refactored")) else None


def _telling_lines(text: str) -> set[str]:
    lines = map(str.strip, text.split("\n"))
    preamble = ("import ", "from ", "package ", "use ", "using ", "#", "//", "/*", "*")
    return {line for line in lines if len(line) >= _MIN_LINE_LENGTH and not line.startswith(preamble)}


def _is_script(new: Version) -> bool:
    if not new.unit:
        return False
    runs_on_load = any(node.kind in (Kind.CALL, Kind.AWAIT, Kind.LOOP) for node in new.unit.root.children)
    return is_command_line(new.text) or (runs_on_load and not re.search(r"(?m)^(export |module\.exports)", new.text))


def _is_mentioned(change: Change, path: PurePosixPath) -> bool:
    """Whether another changed file imports it, runs it or links to it."""
    mention = re.compile(rf"{re.escape(path.name)}|(import|from|require|mod)\b.*\b{re.escape(path.stem)}\b")
    others = (file.after for file in change.files if file.after and file.after.path != str(path))
    return any(path.stem in other.text and mention.search(other.text) for other in others)
