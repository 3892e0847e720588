import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from slopscan.findings import Level, Location
from slopscan.rules.change import Change
from slopscan.rules.rule import Hit, rule
from slopscan.rules.scope.touched import touched_paths
from slopscan.source.roles import Role, role_from_path
from slopscan.syntax.queries import name_words
from slopscan.wording import listed

_TEST_WORDS = frozenset({"test", "tests", "spec", "it", "cy"})


@rule(Change, item=37, level=Level.WARNING, languages="")
def out_of_scope_file(change: Change) -> Iterator[Hit]:
    """A change touches a file that is not among the `files` declared in `.scope.json`.

    An entry is a path, a folder or a glob.

    ## Why it matters
    Edits that nobody asked for must still be reviewed, and they break things that the task never concerned.

    ## Not reported
    Lock files and the tests of declared files. Nothing is reported when no files are declared, or under
    `--staged` or `--base`.

    ## Example
    ```python
    # new: .scope.json
    {"files": ["cart.py"]}
    # new: billing.py
    RATE = 2
    ```
    Instead:
    ```python
    # new: .scope.json
    {"files": ["cart.py"]}
    # new: cart.py
    RATE = 2
    ```
    """
    if not change.declared:
        return
    entries = [entry.replace("\\", "/").removeprefix("./").rstrip("/") for entry in change.declared]
    touched = touched_paths(change)
    inside = {path for path, names in touched.items() if any(_covers(one, name) for one in entries for name in names)}
    subjects = {_subject(path) for path in (*entries, *inside)} - {()}
    for path in sorted(touched.keys() - inside):
        if role_from_path(path) is not Role.TEST or not _tests_any(change, path, subjects):
            yield Hit(
                Location(path),
                f"{path} was changed, but the declared scope is {listed(entries)}.",
                "Undo the edit. If the task needs it, add the file to `files` in `.scope.json` and tell the user why.",
            )


def _covers(entry: str, path: str) -> bool:
    if entry == "." or f"{path}/".startswith(f"{entry}/"):
        return True
    return "*" in entry and (fnmatchcase(path, entry) or fnmatchcase(path, entry.replace("**/", "")))


def _subject(path: str) -> tuple[str, ...]:
    """The words that name a module, and its tests."""
    file = PurePosixPath(path)
    stem = file.name.partition(".")[0]
    name = file.parent.name if stem in ("__init__", "index", "mod") else stem
    return tuple(word for word in name_words(name) if word not in _TEST_WORDS)


def _tests_any(change: Change, path: str, subjects: set[tuple[str, ...]]) -> bool:
    text = change.after.read(path) or ""
    imports = " ".join(re.findall(r"(?m)^.*\b(?:import|from|require|use|include)\b.*", text))
    mentioned = f" {' '.join((*_subject(path), '', *name_words(imports)))} "
    return any(f" {' '.join(subject)} " in mentioned for subject in subjects)
