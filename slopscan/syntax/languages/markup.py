"""Pages and components whose script blocks are code. Only those are parsed, in place, so lines stay true."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from slopscan.syntax.languages.javascript import JAVASCRIPT, TYPESCRIPT

_SCRIPT = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<script\b((?:"[^"]*"|'[^']*'|[^'">])*+)(?<!/)>(.*?)(?:</script\s*>|\Z)""",
    re.DOTALL | re.IGNORECASE,
)
_OTHER_TYPE = re.compile(
    rb"""\b(type|lang)\s*=\s*["']?+(?!module|(text|application)/(java|ecma|type)script|[jt]s\b|typescript)""",
    re.IGNORECASE,
)
_FRONT_MATTER = re.compile(rb"\s*---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)
# The markup can reach every top-level name, so none is private.
_REFINERS = {names: refiner for names, refiner in JAVASCRIPT.refiners.items() if names != "program"}


def _scripts(data: bytes) -> Iterator[tuple[int, int]]:
    for match in _SCRIPT.finditer(data):
        if match[2] and not _OTHER_TYPE.search(match[1]):
            yield match.span(2)


def _astro(data: bytes) -> Iterator[tuple[int, int]]:
    front = _FRONT_MATTER.match(data)
    if front:
        yield front.span(1)
    yield from (span for span in _scripts(data) if not front or span[0] > front.end())


HTML = replace(JAVASCRIPT, suffixes=(".html", ".htm"), regions=_scripts, refiners=_REFINERS)
COMPONENT = replace(TYPESCRIPT, suffixes=(".vue", ".svelte"), regions=_scripts, refiners=_REFINERS)
ASTRO = replace(TYPESCRIPT, suffixes=(".astro",), regions=_astro, refiners=_REFINERS)
