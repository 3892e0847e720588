"""Bytes to text."""

import io

MAX_BYTES = 2_000_000
"""Larger files are data or build output: Django's and the JDK's largest written sources are under 1 MB."""


def decode(data: bytes) -> str:
    """Drops a BOM, makes every line end `\\n` and replaces bytes that are not UTF-8."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
