"""The C# grammar skips every branch of an `#if` but the first. It reads them all if the directives are left out."""

import re
from collections.abc import Iterator
from itertools import pairwise

_DIRECTIVE = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b.*", re.MULTILINE)
_COMMENT = re.compile(rb"(?<!:)//.*")


def with_every_branch(data: bytes) -> list[tuple[int, int]]:
    """The spans to parse. Branches that split a statement between them keep their directives."""
    edges = [0, *(edge for span in sorted(_needless_directives(data)) for edge in span), len(data)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _needless_directives(data: bytes) -> Iterator[tuple[int, int]]:
    opened: list[list[tuple[int, int]]] = []
    for directive in _DIRECTIVE.finditer(data):
        if directive[1] == b"if":
            opened.append([])
        if opened:
            opened[-1].append(directive.span())
        if opened and directive[1] == b"endif":
            spans = opened.pop()
            if all(_is_whole(data[above[1] : below[0]]) for above, below in pairwise(spans)):
                yield from spans


def _is_whole(branch: bytes) -> bool:
    code = _COMMENT.sub(b"", _DIRECTIVE.sub(b"", branch)).rstrip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return is_balanced and code[-1:] in b";}" and not code.lstrip().startswith((b"=", b".", b"{"))
