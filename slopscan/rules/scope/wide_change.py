from collections import Counter
from collections.abc import Iterator

from slopscan.findings import Level, Location
from slopscan.rules.change import Change, FileChange
from slopscan.rules.rule import Hit, rule
from slopscan.source.roles import Role, role_from_path
from slopscan.syntax.languages import is_code
from slopscan.wording import counted, listed

_MIN_FOLDERS = 4


@rule(Change, item=37, level=Level.HINT, languages="", threshold=15)
def wide_change(change: Change) -> Iterator[Hit]:
    """A change edits many existing source files, spread over four or more folders.

    ## Why it matters
    A change that does several things cannot be reviewed, or reverted, one thing at a time.

    ## Not reported
    New, deleted and merely moved files, tests, examples and anything that is not code do not count.

    ## Example
    With the threshold at 4:
    ```python
    # existing: slopscan.toml
    thresholds = { wide-change = 4 }
    # before: cart/rates.py
    RATE = 1
    # before: mail/retries.py
    RETRIES = 1
    # before: search/pages.py
    PAGE = 10
    # before: users/names.py
    LENGTH = 20
    # after: cart/rates.py
    RATE = 2
    # after: mail/retries.py
    RETRIES = 3
    # after: search/pages.py
    PAGE = 50
    # after: users/names.py
    LENGTH = 40
    ```
    Instead:
    ```python
    # before: cart/rates.py
    RATE = 1
    # after: cart/rates.py
    RATE = 2
    ```
    """
    paths = sorted(file.after.path for file in change.files if file.after and _is_edited_source(file))
    folders = Counter(path.rpartition("/")[0] or "." for path in paths)
    if len(paths) >= change.after.settings.thresholds["wide-change"] and len(folders) >= _MIN_FOLDERS:
        where = listed(folder for folder, _ in folders.most_common())
        yield Hit(
            Location(paths[0]),
            f"This change edits {counted(len(paths), 'source file')} in {where}. Does one task need them all?",
            "Undo the edits that the task does not need, or make them a change of their own.",
        )


def _is_edited_source(file: FileChange) -> bool:
    if not file.before or not file.after or not is_code(path := file.after.path):
        return False
    is_edited = file.before.repo.tree.ids[file.before.path] != file.after.repo.tree.ids[path]
    return is_edited and role_from_path(path) in (Role.SOURCE, Role.CLI)
