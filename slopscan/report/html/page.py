"""Fills the template, and puts the styles, scripts and data inside it."""

import base64
import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from slopscan import __version__
from slopscan.findings import Finding, Level, Location, Result
from slopscan.patterns import regex
from slopscan.report.html.comparison import compare
from slopscan.report.html.excerpts import excerpt, listing
from slopscan.report.report import Report
from slopscan.report.text import closing_line
from slopscan.rules.catalogue import all_rules
from slopscan.rules.checklist import items
from slopscan.wording import counted, printable

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("page.css", "overview.css", "findings.css")
_SCRIPTS = ("dom.js", "squarify.js", "folders.js", "treemap.js", "items.js", "code.js", "findings.js", "main.js")
_MODULE_SYNTAX = regex(r"^import .*\n|^export ", re.MULTILINE)
_DUPLICATION = 2
_MOST_COMPARED_LINES = 150


def render_page(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(_ASSETS), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(printable=printable, counted=counted, grouped="{:,}".format)
    # Inline modules cannot import one another, so they are joined into one.
    script = _MODULE_SYNTAX.sub("", _joined(_SCRIPTS))
    return environment.get_template("page.html.jinja").render(
        report=report,
        name=report.scope.checkout.root.name,
        version=__version__,
        closing=closing_line(report.result, hints=True),
        figures=_figures(report.result),
        data=_data(report),
        style=_joined(_STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _joined(names: tuple[str, ...]) -> str:
    return "\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names)


def _figures(result: Result) -> dict[str, Any]:
    serious = [finding for finding in result.findings if finding.level is not Level.HINT]
    return {
        "levels": Counter(finding.level.value for finding in result.findings),
        "rate": 1000 * len(serious) / max(1, result.summary.lines),
        "files": len({finding.path for finding in serious}),
        "clones": sum(map(_is_clone, result.findings)),
    }


def _data(report: Report) -> dict[str, Any]:
    findings = sorted(report.result.findings, key=lambda finding: finding.level.rank)
    paths = {finding.path for finding in findings}
    sources = report.sources(paths | {finding.related[0].path for finding in findings if _is_clone(finding)})
    return {
        "items": {finding.item: items()[finding.item].title for finding in findings},
        "rules": {name: all_rules()[name].summary for name in sorted({finding.rule for finding in findings})},
        "findings": [_entry(finding, sources) for finding in findings],
    }


def _entry(finding: Finding, sources: dict[str, list[str]]) -> dict[str, Any]:
    place, source = Location(finding.path, finding.line, finding.end_line), sources[finding.path]
    entry = {
        "rule": finding.rule,
        "item": finding.item,
        "level": finding.level,
        "path": printable(finding.path),
        "line": finding.line,
        "length": finding.end_line - finding.line + 1,
        "fileLength": len(source),
        "message": printable(finding.message),
        "remedy": printable(finding.remedy),
        "related": [printable(str(other)) for other in finding.related],
    }
    if not _is_clone(finding):
        return entry | {"excerpt": excerpt(place, source)}
    sides = (listing(side, sources[side.path], _MOST_COMPARED_LINES) for side in (place, finding.related[0]))
    return entry | {"comparison": compare(*sides)}


def _is_clone(finding: Finding) -> bool:
    """Whether its first related place is what it repeats."""
    return finding.item == _DUPLICATION and bool(finding.related)
