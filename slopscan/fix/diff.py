"""Fixes as a patch that `git apply` takes."""

import io
from collections.abc import Iterator, Mapping
from difflib import diff_bytes, unified_diff

from slopscan.fix.run import FixedFile


def patch_lines(files: Mapping[str, FixedFile]) -> Iterator[bytes]:
    for path, file in sorted(files.items()):
        versions = io.BytesIO(file.before).readlines(), io.BytesIO(file.after).readlines()
        for line in diff_bytes(unified_diff, *versions, _label(f"a/{path}"), _label(f"b/{path}")):
            yield from [line] if line.endswith(b"\n") else [line + b"\n", b"\\ No newline at end of file\n"]


def _label(path: str) -> bytes:
    """Quoted as git does, where the name could be misread."""
    if path.isprintable() and not set(path) & set(' "\\'):
        return path.encode()
    plain = set(range(0x20, 0x7F)) - set(b'"\\')
    return b'"%b"' % b"".join(b"%c" % byte if byte in plain else b"\\%03o" % byte for byte in path.encode())
