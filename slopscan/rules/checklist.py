"""The 40 items, read from the files in `checklist/items/`."""

import re
from functools import cache

from msgspec import Struct

from slopscan.folders import shipped_folder


class Item(Struct, frozen=True):
    number: int
    title: str
    text: str
    """Markdown: the fault, what it costs, the fix, an example and the question."""

    @property
    def question(self) -> str:
        """What a reviewer asks where no rule can decide."""
        return " ".join(self.text.partition("**Ask:**")[2].split())


@cache
def items() -> dict[int, Item]:
    found = {}
    for path in sorted((shipped_folder("checklist") / "items").glob("*.md")):
        heading, _, text = path.read_text(encoding="utf-8").partition("\n")
        number, title = re.split(r"\. ", heading.removeprefix("# "), maxsplit=1)
        found[int(number)] = Item(int(number), title, text.strip())
    return found
