"""A repository's settings (`slopscan.toml`, else `[tool.slopscan]` in `pyproject.toml`), and the user's own."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from slopscan.errors import ScanError, suggestion
from slopscan.findings import Level
from slopscan.folders import user_settings_file
from slopscan.settings_files import glob_matcher, project_table, read_text, user_table

__all__ = [
    "Evaluator",
    "Settings",
    "UserSettings",
    "glob_matcher",
    "load_settings",
    "load_user_settings",
    "read_text",
    "settings_on_disk",
]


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
    return _convert(*project_table(read), Settings)


def settings_on_disk(root: Path) -> Settings:
    return load_settings(lambda name: read_text(root / name))


def load_user_settings() -> UserSettings:
    return _convert(*user_table(), UserSettings)


def _convert(table: object, where: str, shape: type[S]) -> S:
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
