"""The one error that users see, and help for wording it."""

from collections.abc import Iterable


class ScanError(Exception):
    """The work could not be done. The message names the cause; the command line exits 2."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence naming the likeliest intended word, with a leading space, or nothing."""
    from difflib import get_close_matches

    return "".join(f" Did you mean `{match}`?" for match in get_close_matches(typed, list(known), n=1))
