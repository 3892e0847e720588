"""Findings and names for the tests of formats."""

from msgspec.structs import replace

from slopscan.findings import Finding, Level
from tests.samples import parser

MARKUP = "<img src=x onerror=alert(1)>[a](b) **c** @d #1 `e &amp; {0} ##[error]"
CONTROLS = "\x1b[2J\x07\x9b\u202e"
HOSTILE_NAME = f"{MARKUP}{CONTROLS}\n::error::"
HOSTILE_FILES = {
    f"{HOSTILE_NAME}/copy.py": parser(extra=f"  # </script><!-- {MARKUP}{CONTROLS}"),
    f"{HOSTILE_NAME}/first.py": parser("cents"),
    f"{HOSTILE_NAME}.py": f'rate = 5 if plans["</script><script>alert(1)</script>{CONTROLS}"] else 5\n',
    f"vendor/{HOSTILE_NAME}.js": "x",
}

_PLAIN = Finding("identical-branches", 2, Level.WARNING, "a.py", 1, 1, 1, "It repeats.", "Drop it.", (), "f00d")


def finding(**fields):
    return replace(_PLAIN, **fields)
