"""Writes and deletes the installer's files, and remembers what was there before."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

import msgspec

from slopscan.errors import ScanError
from slopscan.folders import state_folder, write_atomically
from slopscan.session.conversation import locked


class Original(msgspec.Struct, frozen=True):
    content: bytes | None
    """None where there was no file."""
    remainder: str
    """The digest of what removing our entries leaves, as long as nobody else edits the file."""


class Ledger(msgspec.Struct):
    originals: dict[str, Original] = {}
    folders: set[str] = set()
    """Those that the installer created."""

    def write(self, path: Path, content: bytes) -> None:
        self.folders.update(str(folder) for folder in path.parents if not folder.exists())
        write_atomically(path, content)
        if path.read_bytes() != content:
            raise ScanError(f"{path} changed while it was being written. Close the program that uses it, and retry.")

    def delete(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        for folder in path.parents:
            if str(folder) not in self.folders or folder.is_symlink() or not folder.is_dir() or any(folder.iterdir()):
                break
            folder.rmdir()
            self.folders.remove(str(folder))


@contextmanager
def opened_ledger() -> Iterator[Ledger]:
    """Also keeps two installers from editing a file at once."""
    try:
        file = state_folder() / "install" / "ledger.json"
        with locked(file.parent):
            ledger = _loaded(file)
            try:
                yield ledger
            finally:
                write_atomically(file, msgspec.json.encode(ledger))
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.Error) as error:
        raise ScanError(f"Cannot write to slopscan's state folder, which hooks need too: {error}.") from error


def _loaded(file: Path) -> Ledger:
    try:
        return msgspec.json.decode(file.read_bytes(), type=Ledger)
    except (FileNotFoundError, msgspec.DecodeError):
        # Entries carry their own marker. Without a ledger, only empty folders and lists may differ afterwards.
        return Ledger()


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()
