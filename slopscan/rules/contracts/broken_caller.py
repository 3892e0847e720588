from collections.abc import Iterator

from slopscan.findings import Level
from slopscan.project.imports.facts import IMPORTS, SURFACES, file_keys
from slopscan.project.resolution.faults import Fault, faults_in, former_home
from slopscan.rules.change import Change
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule


@rule(Change, item=13, level=Level.ERROR, languages=MAIN_LANGUAGES, needs=[IMPORTS, SURFACES])
def broken_caller(change: Change) -> Iterator[Hit]:
    """The change removed, moved or renamed a definition or a file that other code still imports.

    ## Why it matters
    The importer fails as soon as it loads, and as it is not in the diff, no reviewer sees it.

    ## Not reported
    Names that are still re-exported, imports that are guarded against failure or were broken already, and modules
    that make names at run time. Methods, and uses that need no import, are not followed.

    ## Example
    ```python
    # before: money.py
    def to_cents(amount): return round(amount * 100)
    # after: money.py
    def as_cents(amount): return round(amount * 100)
    # existing: refund.py
    from money import to_cents
    ```
    Instead:
    ```python
    # before: money.py
    def to_cents(amount): return round(amount * 100)
    # after: money.py
    def as_cents(amount): return round(amount * 100)
    # before: refund.py
    from money import to_cents
    # after: refund.py
    from money import as_cents
    ```
    """
    after = change.after
    importers = {path for key in _lost_keys(change) for path in after.paths_with(IMPORTS, key)}
    for path in sorted(importers.union(after.focus)):
        for fault in faults_in(after, path):
            if home := former_home(change.before, after, fault):
                yield _describe(change, fault, home)


def _lost_keys(change: Change) -> set[str]:
    """The keys of the imports that may rely on something that the change took away."""
    keys: set[str] = set()
    for path in change.after.changed & change.before.paths:
        old, new = (next(iter(side.of(SURFACES, path)), None) for side in (change.before, change.after))
        if path not in change.after.paths:
            keys |= file_keys(path) | (old.names if old else set())
        elif old and new:
            keys |= old.names - new.names
            if set(old.stars) - set(new.stars) or old.is_open != new.is_open:
                keys |= file_keys(path)
    return keys


def _describe(change: Change, fault: Fault, home: str) -> Hit:
    if fault.wanted is None:
        message = f"This still imports `{fault.source.module}`, but the change removed or moved {home}."
        return Hit(fault.at, message, "Import from where that code lives now, or restore the file.", key=fault.key)
    name = fault.wanted.name
    successors = (new for new, old in change.origins.items() if (old[0], old[2]) == (home, name))
    remedy = "Move this code to what replaces it, or restore the definition."
    if successor := next(successors, None):
        remedy = f"Use `{successor[2]}` ({successor[0]}:{successor[1]}), which it has become."
    return Hit(fault.at, f"This still uses `{name}`, which the change took out of {home}.", remedy, key=fault.key)
