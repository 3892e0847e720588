"""Settings files as unchecked tables. The hooks that run before each tool call have no time to load msgspec."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from slopscan.errors import ScanError


class Table(NamedTuple):
    value: object
    where: str

    def strings(self, key: str) -> tuple[str, ...]:
        """The list under a dotted key."""
        found = self.value
        for part in key.split("."):
            found = found.get(part) if isinstance(found, dict) else None
        if found is None:
            return ()
        if not (isinstance(found, list) and all(isinstance(item, str) for item in found)):
            raise ScanError(f"{self.where}: `{key}` must be a list of strings.")
        return tuple(found)


def project_table(read: Callable[[str], str | None]) -> Table:
    """`read` gives the text of a file at the root, or None where there is none."""
    if (text := read("slopscan.toml")) is not None:
        return Table(_parse(text, "slopscan.toml"), "slopscan.toml")
    text = read("pyproject.toml") or ""
    tools = _parse(text, "pyproject.toml").get("tool") if "slopscan" in text else None
    return Table(tools.get("slopscan", {}) if isinstance(tools, dict) else {}, "[tool.slopscan] in pyproject.toml")


def user_table() -> Table:
    from slopscan.folders import user_settings_file

    path = user_settings_file()
    text = read_text(path)
    return Table(_parse(text, str(path)) if text else {}, str(path))


def read_text(path: Path) -> str | None:
    return path.read_text(encoding="utf-8-sig", errors="replace") if path.is_file() else None


@cache
def glob_matcher(globs: tuple[str, ...]) -> Callable[[str], bool]:
    """Tests a path against globs that are written as in `.gitignore`."""
    if not globs:
        return lambda _: False
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(globs).match_file
    except ValueError as error:
        raise ScanError(f"A glob in the settings is not valid: {error}") from error


def _parse(text: str, name: str) -> dict[str, object]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = "it is saved as UTF-16; save it as UTF-8" if "\0" in text else error
        raise ScanError(f"{name} is not valid TOML: {cause}.") from error
