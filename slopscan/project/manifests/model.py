"""One manifest, whatever its format."""

import re

from msgspec import Struct

from slopscan.findings import Location


class Dependency(Struct, frozen=True):
    name: str
    is_runtime: bool = False
    """Needed by the package's own code, as opposed to its tools, its extras or another dependency."""
    is_chosen: bool = True
    """False for one that a tool wrote down, or that lies in the same repository."""


class Manifest(Struct):
    name: str = ""
    version: str = ""
    dependencies: list[Dependency] = []
    is_primary: bool = True
    """Whether it is where a package lists what it needs, so that absence from it means something."""
    is_computed: bool = False
    """Its dependencies come from elsewhere."""
    includes: list[str] = []
    """Requirements files, relative to its folder."""
    fault: str = ""
    """Why it could not be read."""
    language: str = ""
    path: str = ""
    text: str = ""

    def place_of(self, name: str) -> Location:
        """The line that declares a dependency."""
        spelled = "[-_.]+".join(map(re.escape, re.split(r"[-_.]+", name.rpartition(":")[2])))
        mention = re.compile(rf"(?<![\w@/-]){spelled}(?![\w/-])", re.IGNORECASE)
        declaration = re.compile(
            rf"""(^\s*(require )?["']?|dependencies\W+|Id>){spelled}(\[.*\])?"""
            r"""("?\s*[:=<>~!;@]|\s+v|\.workspace|]|\s*$)"""
            rf"""|["']{spelled}(\[.*\])?\s*[=<>~!;@(]""",
            re.IGNORECASE,
        )
        lines = [(number, line) for number, line in enumerate(self.text.split("\n"), 1) if mention.search(line)]
        section = self.text.count("\n", 0, max(self.text.lower().find("dependencies"), 0))
        number, _ = min(lines, key=lambda one: (one[0] <= section, not declaration.search(one[1])), default=(1, ""))
        return Location(self.path, number, number)
