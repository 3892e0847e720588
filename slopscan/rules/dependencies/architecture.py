from collections.abc import Iterator
from itertools import pairwise
from posixpath import dirname

from slopscan.facts.repository import Repository
from slopscan.findings import Level
from slopscan.project.imports.facts import IMPORTS, SURFACES
from slopscan.project.resolution.graph import LoadGraph
from slopscan.rules.change import Change
from slopscan.rules.rule import MAIN_LANGUAGES, Hit, rule
from slopscan.settings import glob_matcher
from slopscan.source.roles import Role
from slopscan.wording import listed


@rule(Repository, item=9, level=Level.ERROR, languages=MAIN_LANGUAGES, needs=[IMPORTS, SURFACES])
def layer_violation(repo: Repository) -> Iterator[Hit]:
    """An import points up the `layers` in the settings, which are listed from the top down.

    ## Why it matters
    The lower layer can no longer be used, tested or understood without the one above it.

    ## Not reported
    Imports that are lazy or only for types, tests, and files that are in no layer. A file is in the first layer
    that matches it.

    ## Example
    ```python
    # file: slopscan.toml
    layers = ["web/", "store/"]
    # file: web/money.py
    CENTS = 100
    # file: store/orders.py
    from web.money import CENTS
    ```
    Instead:
    ```python
    # file: slopscan.toml
    layers = ["web/", "store/"]
    # file: store/money.py
    CENTS = 100
    # file: web/pages.py
    from store.money import CENTS
    ```
    """
    layers = [(layer,) if isinstance(layer, str) else layer for layer in repo.settings.layers]

    def depth(path: str) -> int | None:
        return next((position for position, globs in enumerate(layers) if glob_matcher(globs)(path)), None)

    for path in repo.focus if layers else ():
        own = depth(path)
        if not own or repo.role(path) is Role.TEST:
            continue
        above = {
            one.at: (one, at) for file, one in repo.once(LoadGraph).edges(path) if (at := depth(file)) in range(own)
        }
        for one, other in above.values():
            lower, upper = (listed(f"`{glob}`" for glob in layers[position or 0]) for position in (own, other))
            message = f"This file is in the layer {lower} and imports `{one.module}` from {upper}, which is above it."
            remedy = "Move what is needed down to this layer, or have the upper layer pass it in."
            yield Hit(one.at, message, remedy, key=one.module)


@rule(Change, item=9, level=Level.WARNING, languages="python javascript go", needs=[IMPORTS, SURFACES])
def import_cycle(change: Change) -> Iterator[Hit]:
    """The change adds an import that closes a cycle between modules as they load.

    ## Why it matters
    One module of the cycle runs before the other has defined its names, so whether the program starts depends on
    which is imported first. Go refuses to compile it.

    ## Not reported
    Imports that are lazy or only for types, modules that were in one cycle already, and Rust and Java, where no
    module runs as it loads. A Python module that takes a name from its own package is a hint.

    ## Example
    ```python
    # existing: orders.py
    from prices import total
    # before: prices.py
    def total(order): return sum(order)
    # after: prices.py
    import orders
    def total(order): return sum(order)
    ```
    Instead:
    ```python
    # existing: orders.py
    from prices import total
    # new: prices.py
    def total(order): return sum(order)
    ```
    """
    before, after = change.before.once(LoadGraph), change.after.once(LoadGraph)
    renamed = {file.after.path: file.before.path for file in change.files if file.after and file.before}
    reported: set[str] = set()
    for path in change.after.focus:
        known = before.successors(renamed.get(path, path))
        for file, one in after.successors(path).items():
            was = renamed.get(file, file)
            if was in known or {path, file} <= reported or not (cycle := after.route(file, path)):
                continue
            if before.route(was, renamed.get(path, path)) and before.route(renamed.get(path, path), was):
                continue
            reported.update(cycle)
            steps = " -> ".join(dirname(step) or "." if one.language == "go" else step for step in (path, *cycle))
            remedy = "Move what both sides need into a module that imports neither."
            if _passes_own_package([path, *cycle]):
                message = f"Has the package bound every name in time? `{one.module}` closes a cycle: {steps}."
                yield Hit(one.at, message, remedy, Level.HINT, key=one.module)
            else:
                yield Hit(one.at, f"Importing `{one.module}` closes a cycle: {steps}.", remedy, key=one.module)


def _passes_own_package(cycle: list[str]) -> bool:
    """A package's `__init__.py` always runs before its modules, so such a cycle starts at one place only."""
    return any(
        file.endswith("/__init__.py") and importer.startswith(f"{dirname(file)}/") for importer, file in pairwise(cycle)
    )
