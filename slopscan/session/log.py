"""The log of hook failures, which `slopscan doctor` reads. A hook fails open, so this is the only trace."""

import time
from contextlib import suppress
from pathlib import Path

from slopscan.wording import printable

_MAX_BYTES = 500_000
_STAMP = "%Y-%m-%dT%H:%M:%S"
_NOTE = "(note)"


def log_file() -> Path:
    from slopscan.folders import state_folder

    return state_folder() / "hooks.log"


def log_failure(where: str, cause: object) -> None:
    described = f"{type(cause).__name__}: {cause}" if isinstance(cause, BaseException) else str(cause)
    # The cause may be a broken installation or a missing home, and then there is no log either.
    with suppress(OSError, ImportError, RuntimeError):
        path = log_file()
        if path.exists() and path.stat().st_size > _MAX_BYTES:
            path.replace(path.with_suffix(".old"))
        with path.open("a", encoding="utf-8") as log:
            log.write(f"{time.strftime(_STAMP)} {printable(f'{where}: {described}')}\n")


def log_note(where: str, cause: str) -> None:
    """For what is worth a trace, but is nothing to mend."""
    log_failure(f"{_NOTE} {where}", cause)


def recent_failures(days: int) -> list[str]:
    since = time.strftime(_STAMP, time.localtime(time.time() - days * 86_400))
    lines = log_file().read_text(encoding="utf-8", errors="replace").splitlines() if log_file().exists() else []
    return [line for line in lines if line >= since and not line.partition(" ")[2].startswith(_NOTE)]
