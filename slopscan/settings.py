"""A repository's settings: `slopscan.toml`, else `[tool.slopscan]` in `pyproject.toml`."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from slopscan.errors import ScanError, suggestion
from slopscan.findings import Level


class Settings(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    exclude: tuple[str, ...] = ()
    select: tuple[str | int, ...] = ()
    ignore: tuple[str | int, ...] = ()
    levels: dict[str, Level] = {}
    thresholds: dict[str, Annotated[int, Meta(ge=1)]] = {}
    layers: tuple[str | tuple[str, ...], ...] = ()


def load_settings(read: Callable[[str], str | None]) -> Settings:
    """`read` gives the text of a file at the root, or None where there is none."""
    if (text := read("slopscan.toml")) is not None:
        return _convert(_parse(text, "slopscan.toml"), "slopscan.toml")
    text = read("pyproject.toml") or ""
    if "slopscan" not in text:
        return Settings()
    tools = _parse(text, "pyproject.toml").get("tool")
    table = tools.get("slopscan", {}) if isinstance(tools, dict) else {}
    return _convert(table, "[tool.slopscan] in pyproject.toml")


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
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = "it is saved as UTF-16; save it as UTF-8" if "\0" in text else error
        raise ScanError(f"{name} is not valid TOML: {cause}.") from error


def _convert(table: object, where: str) -> Settings:
    try:
        return msgspec.convert(table, Settings)
    except msgspec.ValidationError as error:
        if unknown := re.fullmatch(r"Object contains unknown field `(.*)`", str(error)):
            hint = suggestion(unknown[1], Settings.__struct_encode_fields__)
            raise ScanError(f"{where}: there is no setting `{unknown[1]}`.{hint}") from error
        raise ScanError(f"{where}: {str(error).replace('`$.', '`')}.") from error
