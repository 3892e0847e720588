"""Reads the annotated fixtures in `tests/fixtures/RULE/`.

The files directly in a rule's folder are one repository, and so is each folder in it. A folder that holds
`before/` and `after/` is a change. Markers are comments at the end of a line, removed before the scan:

    want: RULE [hint] ["part of the message"]    a finding starts on this line
    near-miss                                    this looks like a finding, but is none

`want-next:` expects the finding on the next line. A file that cannot hold comments has its markers in
`NAME.want`, on the same lines. A name ending in `.fixture` loses that ending, which hides manifests from tools.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

FIXTURES = Path(__file__).parent / "fixtures"
_MARKER = re.compile(
    r"[ \t]*(?:#|//|--|<!--|\{?/\*) (?:(want|want-next): ([\w-]+)( hint)?(?: \"(.*)\")?|near-miss\b).*"
)


@dataclass(frozen=True)
class Want:
    path: str
    line: int
    rule: str
    is_hint: bool
    phrase: str


@dataclass
class Case:
    rule: str
    name: str
    files: dict[str, bytes] = field(default_factory=dict)
    before: dict[str, bytes] | None = None
    wants: list[Want] = field(default_factory=list)
    near_misses: set[str] = field(default_factory=set)

    def read(self, folder, paths):
        files = {}
        for path in filter(Path.is_file, sorted(paths)):
            name = path.relative_to(folder).as_posix().removesuffix(".fixture")
            lines = path.read_text(encoding="utf-8").split("\n")
            self._note_markers(name.removesuffix(".want"), lines)
            if not name.endswith(".want"):
                files[name] = "\n".join(_MARKER.sub("", line) for line in lines).encode()
        return files

    def _note_markers(self, name, lines):
        for number, marker in enumerate(map(_MARKER.search, lines), 1):
            if marker and marker[1]:
                line = number + (marker[1] == "want-next")
                self.wants.append(Want(name, line, marker[2], bool(marker[3]), marker[4] or ""))
            elif marker:
                self.near_misses.add(name)


def cases_of(rule):
    folder = FIXTURES / rule
    if any(path.is_file() for path in folder.glob("*")):
        case = Case(rule, rule)
        case.files = case.read(folder, folder.iterdir())
        yield case
    for inner in filter(Path.is_dir, sorted(folder.glob("*"))):
        case = Case(rule, f"{rule}/{inner.name}")
        if (inner / "after").is_dir():
            case.before = case.read(inner / "before", (inner / "before").rglob("*"))
            inner = inner / "after"
        case.files = case.read(inner, inner.rglob("*"))
        yield case
