"""Every output format by name."""

from collections.abc import Callable

import msgspec

from slopscan.patterns import regex
from slopscan.report.github import render_github
from slopscan.report.markdown import render_markdown
from slopscan.report.report import Report
from slopscan.report.sarif import render_sarif
from slopscan.report.text import render_text

_STEERING = regex(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""What JSON may leave unescaped, although a terminal acts on it."""


def to_json(value: object) -> str:
    text = msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
    return _STEERING.sub(lambda found: rf"\u{ord(found[0]):04x}", text) + "\n"


def _render_html(report: Report) -> str:
    # Jinja and Pygments take longer to import than a small scan takes to run.
    from slopscan.report.html.page import render_page

    return render_page(report)


FORMATS: dict[str, Callable[[Report], str]] = {
    "text": lambda report: render_text(report.result, report.hints),
    "json": lambda report: to_json(report.result),
    "sarif": render_sarif,
    "github": render_github,
    "markdown": render_markdown,
    "html": _render_html,
}
