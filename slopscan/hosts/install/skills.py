"""Copies the shipped skills to where a host finds them. A record in each copy says which files are ours."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import msgspec

from slopscan.folders import shipped_folder
from slopscan.hosts.install.ledger import Ledger, digest

_RECORD = ".slopscan.json"


def install_skills(home: Path, ledger: Ledger) -> Iterator[str]:
    """Yields a sentence for each thing of the user's own that is in the way."""
    shipped = _shipped()
    for folder in _copies(home):
        if folder.name not in shipped:
            yield from _update(folder, {}, ledger)
    for name, files in shipped.items():
        if _is_foreign(home / name):
            yield f"Kept {home / name}, which slopscan did not write, instead of its own `{name}` skill."
        else:
            yield from _update(home / name, files, ledger)


def uninstall_skills(home: Path, ledger: Ledger) -> Iterator[str]:
    for folder in _copies(home):
        yield from _update(folder, {}, ledger)


def outdated_skills(home: Path) -> list[str]:
    return [
        name
        for name, files in _shipped().items()
        if not _is_foreign(home / name)
        and (_recorded(home / name) != _digests(files) or not all((home / name / file).exists() for file in files))
    ]


def _update(folder: Path, files: dict[str, bytes], ledger: Ledger) -> Iterator[str]:
    recorded, wanted = _recorded(folder), _digests(files)
    for name in sorted(recorded.keys() | files.keys()):
        path = folder / name
        present = _digest(path.read_bytes()) if path.exists() else None
        if present not in (None, recorded.get(name), wanted.get(name)):
            yield f"Kept {path}, which was edited."
        elif name not in files:
            ledger.delete(path)
        elif present != wanted[name]:
            ledger.write(path, files[name])
    if not files:
        ledger.delete(folder / _RECORD)
        with suppress(OSError):
            folder.rmdir()
    elif recorded != wanted:
        ledger.write(folder / _RECORD, f"{json.dumps(wanted, indent=2)}\n".encode())


def _shipped() -> dict[str, dict[str, bytes]]:
    folders = sorted(page.parent for page in shipped_folder("skills").glob("*/SKILL.md"))
    return {
        folder.name: {
            path.relative_to(folder).as_posix(): path.read_bytes()
            for path in sorted(folder.rglob("*"))
            if path.is_file()
        }
        for folder in folders
    }


def _copies(home: Path) -> list[Path]:
    return sorted(record.parent for record in home.glob(f"*/{_RECORD}"))


def _is_foreign(folder: Path) -> bool:
    return (folder.exists() or folder.is_symlink()) and not (folder / _RECORD).exists()


def _recorded(folder: Path) -> dict[str, str]:
    """A project's record comes from whoever wrote the project, so it may name nothing outside its folder."""
    try:
        record = msgspec.json.decode((folder / _RECORD).read_bytes(), type=dict[str, str])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}
    return {name: value for name, value in record.items() if (folder / name).resolve().is_relative_to(folder.resolve())}


def _digests(files: dict[str, bytes]) -> dict[str, str]:
    return {name: _digest(content) for name, content in files.items()}


def _digest(content: bytes) -> str:
    """Git may change line endings on checkout, which is no edit."""
    return digest(content.replace(b"\r\n", b"\n"))
