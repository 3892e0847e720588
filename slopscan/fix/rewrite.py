"""Fixes the findings of one file, in memory."""

from codecs import BOM_UTF8
from collections.abc import Sequence

from slopscan.engine.analysis import parse_entry
from slopscan.engine.inventory import Entry
from slopscan.errors import ScanError
from slopscan.facts.collector import FileFacts
from slopscan.findings import Finding
from slopscan.fix.plan import plan
from slopscan.fix.ranges import edit_ranges
from slopscan.rules.catalogue import all_rules
from slopscan.rules.edits.lines import is_editable
from slopscan.rules.edits.model import Edit
from slopscan.rules.rule import Hit
from slopscan.source.text import decode
from slopscan.syntax.node import Node
from slopscan.syntax.queries import locate
from slopscan.syntax.unit import Unit

FIXING_RULES = frozenset({"banner", "restating-comment", "unreachable", "unused-import", "verbose-idiom"})


def rewrite(entry: Entry, content: bytes, findings: Sequence[Finding]) -> bytes:
    """Raises `ScanError` with the reason when the file is better left as it is."""
    unit = read_unit(entry, content)
    edits = plan(unit.source, edits_for(unit, findings))
    mark = BOM_UTF8 if content.startswith(BOM_UTF8) else b""
    if unit.language.group == "python":
        from slopscan.fix.python import edit_python

        fixed = mark + edit_python(content.removeprefix(mark), unit.source, edits)
    else:
        fixed = mark + edit_ranges(content.removeprefix(mark), unit.source, edits)
    if len(fixed) >= len(content):
        raise ScanError("its fixes could not be made")
    if not is_editable(read_unit(entry, fixed)):
        raise ScanError("it would no longer parse")
    return fixed


def read_unit(entry: Entry, content: bytes) -> Unit:
    return parse_entry(entry, decode(content), FileFacts(entry.role), {})


def edits_for(unit: Unit, findings: Sequence[Finding]) -> list[Edit]:
    """A finding does not carry its edit, so its rule is asked again."""
    edits = []
    for name in FIXING_RULES & {finding.rule for finding in findings}:
        wanted = {(one.line, one.column, one.message) for one in findings if one.rule == name}
        for hit in all_rules()[name].check(unit):
            if isinstance(hit, Hit) and isinstance(hit.at, Node) and hit.edit:
                at = locate(hit.at)
                edits += [hit.edit] if (at.line, at.column, hit.message) in wanted else []
    return edits
