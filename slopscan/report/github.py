"""Workflow commands, which GitHub Actions shows as annotations."""

from slopscan.findings import Finding, Level
from slopscan.report.report import Report
from slopscan.report.text import closing_line, skipped_lines
from slopscan.wording import printable

_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.HINT: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def render_github(report: Report) -> str:
    skipped = report.result.skipped
    # A step shows only its first few annotations, so failures come first.
    lines = [_command("error", line) for line in skipped_lines([file for file in skipped if file.failed])]
    lines += [_annotation(finding, report.prefix) for finding in report.findings]
    lines += map(_plain, skipped_lines([file for file in skipped if not file.failed]))
    closing = closing_line(report.result, report.hints)
    lines.append(_command("notice", closing) if report.scanned_nothing else _plain(closing))
    return "".join(f"{line}\n" for line in lines)


def _annotation(finding: Finding, prefix: str) -> str:
    path = prefix + finding.path
    # The log shows the message without its properties.
    message = f"{path}:{finding.line}: {finding.message} {finding.remedy}"
    place = {"file": path, "line": str(finding.line), "col": str(finding.column)}
    return _command(_COMMANDS[finding.level], message, f"slopscan {finding.rule}", **place)


def _command(name: str, message: str, title: str = "slopscan", **place: str) -> str:
    properties = (f"{key}={printable(text).translate(_IN_PROPERTY)}" for key, text in {**place, "title": title}.items())
    return f"::{name} {','.join(properties)}::{printable(message).translate(_IN_MESSAGE)}"


def _plain(line: str) -> str:
    """The runner obeys its older `##[command]` syntax anywhere in a line that is not a command already."""
    return printable(line).replace("##[", r"##\x5b")
