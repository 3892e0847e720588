"""Every output format by name."""

from collections.abc import Callable

import msgspec

from slopscan.findings import Result
from slopscan.report.text import render_text


def to_json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode() + "\n"


FORMATS: dict[str, Callable[[Result, bool], str]] = {
    "text": render_text,
    "json": lambda result, _: to_json(result),
}
"""Each takes the result and whether to show hints."""
