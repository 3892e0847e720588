"""Prints the neutral tree of a file, for those who write a language or a rule: `python -m slopscan.syntax FILE`."""

import sys
from pathlib import Path

from slopscan.source.text import decode
from slopscan.syntax.kinds import Kind
from slopscan.syntax.languages import TEXT, language_of
from slopscan.syntax.node import Node
from slopscan.syntax.unit import Unit


def outline(node: Node) -> str:
    """One line: `slot:kind[words](children)`, with its text in place of a leaf's children."""
    slot = f"{node.slot}:" if node.slot else ""
    kind = f"?{node.type}" if node.kind is Kind.OTHER else node.kind
    words = f"[{' '.join(node.words)}]" if node.words else ""
    inside = ", ".join(map(outline, node.children)) if node.children or node.kind is Kind.BLOCK else node.text
    return f"{slot}{kind}{words}({inside})"


if __name__ == "__main__":
    path = sys.argv[1]
    unit = Unit(path, decode(Path(path).read_bytes()), language_of(path) or TEXT)
    print("\n".join(outline(statement) for statement in unit.root.children))
