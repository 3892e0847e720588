"""SARIF 2.1.0, within the limits of GitHub's code scanning."""

import re
import zlib
from typing import Any
from urllib.parse import quote

import msgspec

from slopscan import __version__
from slopscan.findings import Finding, Level, Location, Skipped
from slopscan.report.report import Report
from slopscan.report.text import closing_line, skipped_line
from slopscan.rules.catalogue import all_rules
from slopscan.rules.checklist import items
from slopscan.wording import counted, printable, shortened

MOST_RESULTS = 25_000
MOST_COMPRESSED_BYTES = 9_000_000
_MOST_RELATED = 99
_MOST_DESCRIPTION = 1024
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {Level.ERROR: "error", Level.WARNING: "warning", Level.HINT: "note"}

Json = dict[str, Any]


def render_sarif(report: Report) -> str:
    most = MOST_RESULTS
    while True:
        log = msgspec.json.encode({"$schema": _SCHEMA, "version": "2.1.0", "runs": [_run(report, most)]})
        if len(zlib.compress(log)) <= MOST_COMPRESSED_BYTES:
            return log.decode() + "\n"
        most //= 2


def _run(report: Report, most: int) -> Json:
    findings = report.findings[:most]
    sources = report.sources(finding.path for finding in findings)
    rules = [_rule(name) for name in sorted({finding.rule for finding in findings})]
    return {
        "tool": {"driver": {"name": "slopscan", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "invocations": [_invocation(report, most)],
        "results": [_result(finding, sources[finding.path], report.prefix) for finding in findings],
    }


def _rule(name: str) -> Json:
    rule = all_rules()[name]
    return {
        "id": name,
        "shortDescription": {"text": shortened(rule.summary.partition(". ")[0], _MOST_DESCRIPTION)},
        "fullDescription": {"text": shortened(rule.summary, _MOST_DESCRIPTION)},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": _LEVELS[rule.level]},
        "properties": {"tags": ["maintainability", items()[rule.item].title]},
    }


def _result(finding: Finding, lines: list[str], prefix: str) -> Json:
    # A pull request shows an alert only if all of its lines are in the diff, so the region is the first line.
    region = {"startLine": finding.line, "startColumn": finding.column, "endLine": finding.line}
    region["endColumn"] = max(finding.column, len("".join(lines[finding.line - 1 : finding.line]))) + 1
    related = enumerate(finding.related[:_MOST_RELATED], 1)
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.level],
        "message": _message(f"{finding.message} {finding.remedy}"),
        "locations": [_location(prefix + finding.path, region=region)],
        "relatedLocations": [_related(number, place, prefix) for number, place in related],
        "partialFingerprints": {"primaryLocationLineHash": f"{finding.fingerprint}:1"},
    }


def _related(number: int, place: Location, prefix: str) -> Json:
    return {"id": number, **_location(prefix + place.path, region={"startLine": place.line, "endLine": place.end_line})}


def _invocation(report: Report, most: int) -> Json:
    skipped = sorted(report.result.skipped, key=lambda file: not file.failed)
    closing = _message(closing_line(report.result, report.hints))
    notices = [{"level": "warning" if report.scanned_nothing else "note", "message": closing}]
    for noun, total in (("more finding", len(report.findings)), ("more skipped file", len(skipped))):
        if total > most:
            text = f"Left out to stay within GitHub's limits: {counted(total - most, noun)}."
            notices.append({"level": "warning", "message": _message(text)})
    notices += [_skip_notice(file, report.prefix) for file in skipped[:most]]
    return {"executionSuccessful": not any(file.failed for file in skipped), "toolExecutionNotifications": notices}


def _skip_notice(file: Skipped, prefix: str) -> Json:
    return {
        "level": "error" if file.failed else "note",
        "message": _message(skipped_line(file)),
        "locations": [_location(prefix + file.path)],
    }


def _location(path: str, **details: Json) -> Json:
    return {"physicalLocation": {"artifactLocation": {"uri": quote(path, errors="surrogateescape")}, **details}}


def _message(text: str) -> Json:
    """Even in SARIF's plain text, `[a](b)` is a link and `{0}` a placeholder."""
    unlinked = re.sub(r"(\\*)([][])", r"\1\1\\\2", printable(text))
    return {"text": unlinked.replace("{", "{{").replace("}", "}}")}
