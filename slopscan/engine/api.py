"""`slopscan.scan`."""

import os
from collections.abc import Sequence

from slopscan.engine.run import Options, run_scan
from slopscan.engine.scope import resolve_scope
from slopscan.findings import Result


def scan(
    paths: Sequence[str | os.PathLike[str]] | str | os.PathLike[str] = (),
    *,
    root: str | os.PathLike[str] | None = None,
    all: bool = False,
    staged: bool = False,
    base: str | None = None,
    select: Sequence[str | int] | str = (),
    ignore: Sequence[str | int] | str = (),
    jobs: int | None = None,
    cache: bool = True,
) -> Result:
    """Scans as the command line does with the options of the same names. The findings include hints.

    Raises `ScanError` when the scan cannot be done. Except on Linux, workers start by importing the main
    module, so a script must call this under `if __name__ == "__main__":`.
    """
    targets = [paths] if isinstance(paths, str | os.PathLike) else paths
    scope = resolve_scope(targets, root=root, everything=all, staged=staged, base=base)
    rules = [[given] if isinstance(given, str) else given for given in (select, ignore)]
    return run_scan(scope, Options(rules[0], rules[1], jobs, cache))
