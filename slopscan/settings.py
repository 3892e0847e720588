"""A repository's settings (`slopscan.toml`, else `[tool.slopscan]` in `pyproject.toml`), and the user's own."""

import re
import tomllib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from slopscan.errors import ScanError, suggestion
from slopscan.findings import Level
from slopscan.folders import user_settings_file


class ProjectGate(Struct, frozen=True, forbid_unknown_fields=True):
    deny: tuple[str, ...] = ()


class Settings(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    exclude: tuple[str, ...] = ()
    select: tuple[str | int, ...] = ()
    ignore: tuple[str | int, ...] = ()
    levels: dict[str, Level] = {}
    thresholds: dict[str, Annotated[int, Meta(ge=1)]] = {}
    layers: tuple[str | tuple[str, ...], ...] = ()
    protected: tuple[str, ...] = ()
    hosts: tuple[str, ...] = ()
    required_version: str = ""
    doctrine: str = ""
    review: Literal["always", "findings"] | None = None
    gate: ProjectGate = ProjectGate()


class UserGate(ProjectGate, frozen=True):
    allow: tuple[str, ...] = ()
    ask: tuple[str, ...] = ()


class Evaluator(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    command: str = ""
    api: Literal["anthropic", "openai"] | None = None
    model: str = ""
    base_url: str = ""


class UserSettings(Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    """Whatever loosens the gate, or names a command or an endpoint, is never read from a repository."""

    review: Literal["always", "findings"] = "always"
    gate: UserGate = UserGate()
    evaluator: Evaluator = Evaluator()


S = TypeVar("S", Settings, UserSettings)


def load_settings(read: Callable[[str], str | None]) -> Settings:
    """`read` gives the text of a file at the root, or None where there is none."""
    if (text := read("slopscan.toml")) is not None:
        return _convert(_parse(text, "slopscan.toml"), Settings, "slopscan.toml")
    text = read("pyproject.toml") or ""
    if "slopscan" not in text:
        return Settings()
    tools = _parse(text, "pyproject.toml").get("tool")
    table = tools.get("slopscan", {}) if isinstance(tools, dict) else {}
    return _convert(table, Settings, "[tool.slopscan] in pyproject.toml")


def settings_on_disk(root: Path) -> Settings:
    return load_settings(lambda name: read_text(root / name))


def load_user_settings() -> UserSettings:
    path = user_settings_file()
    return _convert(_parse(read_text(path) or "", str(path)), UserSettings, str(path))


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
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        cause = "it is saved as UTF-16; save it as UTF-8" if "\0" in text else error
        raise ScanError(f"{name} is not valid TOML: {cause}.") from error


def _convert(table: object, shape: type[S], where: str) -> S:
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        if unknown := re.fullmatch(r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?", str(error)):
            name = ".".join(filter(None, (unknown[2], unknown[1])))
            is_personal = shape is Settings and name in ("gate.allow", "gate.ask", "evaluator")
            hint = f" Only {user_settings_file()} may set it." if is_personal else ""
            hint = hint or suggestion(name, shape.__struct_encode_fields__)
            raise ScanError(f"{where}: there is no setting `{name}`.{hint}") from error
        raise ScanError(f"{where}: {str(error).replace('`$.', '`')}.") from error
