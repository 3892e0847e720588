"""The cache: one SQLite file for each repository, holding each version of a file that was analysed."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from slopscan.facts.collector import FileFacts
from slopscan.folders import cache_folder

T = TypeVar("T")

MAX_CACHE_BYTES = 1_000_000_000
_SPARE_ENTRIES = 2000
_SCHEMA = """
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, key TEXT UNIQUE, record BLOB);
    CREATE VIRTUAL TABLE IF NOT EXISTS terms USING fts5(
        words, content='', detail=none, columnsize=0, tokenize=ascii);
    CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value BLOB);
"""
DAMAGE = (sqlite3.DatabaseError, zlib.error, msgspec.DecodeError)
_DECODER = msgspec.msgpack.Decoder(FileFacts)


class Packed(NamedTuple):
    """A file's facts as a worker hands them over."""

    record: bytes
    terms: str = ""

    @classmethod
    def of(cls, facts: FileFacts, terms: Iterable[str] = ()) -> "Packed":
        # Besides saving space, zlib's checksum exposes a damaged record.
        return cls(zlib.compress(msgspec.msgpack.encode(facts), 1), " ".join(terms))


class Store:
    def __init__(self, location: Path | str) -> None:
        self._database = sqlite3.connect(location, timeout=10)
        self._facts: dict[int, FileFacts] = {}
        self._holders: dict[str, list[int]] = {}
        self.is_bloated = False

    def close(self) -> None:
        self._database.close()

    def prepare(self) -> "Store":
        self._database.executescript(_SCHEMA)
        return self

    def numbers(self, keys: set[str]) -> dict[str, int]:
        """The row number of each key that is stored."""
        stored: dict[str, int] = dict(self._database.execute("SELECT key, id FROM files"))
        self.is_bloated = len(stored) > 3 * len(keys) + _SPARE_ENTRIES
        return {key: stored[key] for key in keys & stored.keys()}

    def add(self, entries: Iterable[tuple[str, Packed]]) -> None:
        with self._database as database:
            for key, (record, terms) in entries:
                added = database.execute("INSERT OR IGNORE INTO files VALUES (NULL, ?, ?)", (key, record))
                if added.rowcount and terms:
                    database.execute("INSERT INTO terms (rowid, words) VALUES (?, ?)", (added.lastrowid, terms))

    def hold(self, facts: FileFacts) -> int:
        """Numbers facts that must not outlive this run, such as those of a file that timed out."""
        number = min(self._facts.keys() | {0}) - 1
        self._facts[number] = facts
        return number

    def facts(self, number: int) -> FileFacts:
        if number not in self._facts:
            row = self._database.execute("SELECT record FROM files WHERE id = ?", (number,)).fetchone()
            self._facts[number] = _DECODER.decode(zlib.decompress(row[0] if row else b""))
        return self._facts[number]

    def holders(self, term: str) -> list[int]:
        if term not in self._holders:
            rows = self._database.execute("SELECT rowid FROM terms WHERE terms MATCH ?", (term,))
            self._holders[term] = [number for (number,) in rows]
        return self._holders[term]

    def recall(self, name: str) -> set[int]:
        row = self._database.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return msgspec.msgpack.decode(zlib.decompress(row[0]), type=set[int]) if row else set()

    def remember(self, name: str, values: set[int]) -> None:
        with self._database as database:
            value = zlib.compress(msgspec.msgpack.encode(values), 1)
            database.execute("INSERT OR REPLACE INTO notes VALUES (?, ?)", (name, value))


def with_store(identity: str | None, work: Callable[[Store], T]) -> T:
    """Runs `work` on the cache for `identity`; in memory for None, or when that cache lets it down."""
    if identity is not None:
        path = cache_folder() / f"{hashlib.sha256(os.fsencode(identity)).hexdigest()[:24]}.sqlite"
        try:
            return _on_disk(path, work)
        except (OSError, *DAMAGE) as error:
            if getattr(error, "sqlite_errorname", "") != "SQLITE_BUSY":
                with suppress(OSError):
                    path.unlink()
    with closing(Store(":memory:")) as store:
        return work(store.prepare())


def _on_disk(path: Path, work: Callable[[Store], T]) -> T:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    if not path.exists():
        _make_room(path.parent)
    with closing(Store(path)) as store:
        result = work(store.prepare())
    with suppress(OSError):
        if store.is_bloated:
            path.unlink()
        else:
            os.utime(path)
    return result


def _make_room(folder: Path) -> None:
    """Deletes the caches that were used least recently, down to the size bound."""
    caches = [(path.stat(), path) for path in folder.glob("*.sqlite")]
    total = 0
    for details, path in sorted(caches, key=lambda cache: -cache[0].st_mtime):
        total += details.st_size
        if total > MAX_CACHE_BYTES:
            path.unlink(missing_ok=True)
