"""`.scope.json`: the request in the user's words, and the agent's reading of it."""

import json
from pathlib import Path
from typing import Any

from slopscan.folders import write_atomically
from slopscan.session.switches import is_on
from slopscan.session.workspace import Workspace
from slopscan.settings_files import glob_matcher, read_text
from slopscan.source.git import Git

NAME = ".scope.json"
_RESETS = ("/new", "new task:")


class Contract:
    """Keys that the agent added, and values of a type that was not asked for, are kept as they are."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self.fields: dict[str, Any] = {"prompt": "", "intent": "", "files": [], "acceptance": [], **fields}

    def strings(self, key: str) -> list[str]:
        value = self.fields.get(key)
        return [str(item) for item in (value if isinstance(value, list) else [value]) if item]

    @property
    def declared(self) -> tuple[str, ...]:
        undeclared = set(self.strings("undeclared"))
        return tuple(entry.removeprefix("./") for entry in self.strings("files") if entry not in undeclared)

    def declares(self, path: str) -> bool:
        return path in self.declared or glob_matcher(self.declared)(path)

    def note_edit(self, path: str) -> None:
        for key in ("files",) if self.declares(path) else ("undeclared", "files"):
            if path not in self.strings(key):
                self.fields[key] = [*self.strings(key), path]


def starts_new_task(prompt: str) -> bool:
    words = prompt.lstrip(' \t\n"').lower()
    return words.startswith(_RESETS) and not (words.startswith("/new") and words[4:5].isalnum())


def read_contract(root: Path) -> Contract | None:
    """None when there is none, or when it is not a JSON object."""
    try:
        fields = json.loads(read_text(root / NAME) or "null")
    except ValueError:
        return None
    return Contract(fields) if isinstance(fields, dict) else None


def is_held_by(workspace: Workspace, conversation: str) -> bool:
    """The file belongs to the conversation that was last prompted. Any other keeps a copy of its own."""
    return read_text(workspace.state / "holder") in (None, conversation)


def write_contract(workspace: Workspace, conversation: str, contract: Contract) -> None:
    path = workspace.root / NAME
    if not is_held_by(workspace, conversation) or not (workspace.state / "holder").exists() or not path.exists():
        _hide_from_git(workspace.root)
        write_atomically(workspace.state / "holder", conversation.encode(errors="replace"))
    # A link here came with the repository, and could point at any of the user's files.
    if path.is_symlink():
        path.unlink()
    fields = contract.fields if is_on("INTENT_PRECOMPILE_ENFORCE") else contract.fields | {"prompt": ""}
    # Some hosts refuse an agent's edit to a file that has changed since it was read.
    if (present := read_contract(workspace.root)) is None or present.fields != fields:
        text = json.dumps(fields, indent=2, ensure_ascii=False)
        write_atomically(path, f"{text}\n".encode(errors="backslashreplace"))


def _hide_from_git(root: Path) -> None:
    """It holds the prompt, which may hold secrets."""
    exclude = root / Git(root).run("rev-parse", "--git-path", "info/exclude").decode().rstrip("\n")
    content = exclude.read_bytes() if exclude.exists() else b""
    line = f"/{NAME}".encode()
    if line not in content.splitlines():
        write_atomically(exclude, content + b"\n" * (content[-1:] not in b"\n") + line + b"\n")
