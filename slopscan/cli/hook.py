from typing import TYPE_CHECKING

from slopscan.hosts import HOST_NAMES
from slopscan.session.events import Event
from slopscan.session.log import log_failure

if TYPE_CHECKING:
    import argparse


def add_arguments(parser: "argparse.ArgumentParser") -> None:
    """Only for `--help`; see `answer`."""
    parser.add_argument("event", choices=[event.value for event in Event])
    parser.add_argument("--host", choices=HOST_NAMES, required=True)
    parser.add_argument("--project", action="store_true", help="the entry lies in a project's hook file")
    parser.add_argument("--managed", action="store_true", help="marks an entry that `slopscan install` wrote")


def answer(words: list[str]) -> int:
    """Exits 0 whatever goes wrong, mistakes in `words` included."""
    try:
        from slopscan.hosts.exchange import Exchange

        parts = [part for word in words for part in word.split("=", 1)]
        host = parts.pop(parts.index("--host") + 1)
        event = next(Event(part) for part in parts if not part.startswith("--"))
        return Exchange(event, host, "--project" in parts).run()
    except Exception as error:
        log_failure(f"slopscan hook {' '.join(words)}", error)
        return 0
