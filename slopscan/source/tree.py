"""One version of a repository: each path with the id of its content."""

import hashlib
import stat
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from slopscan.source.git import Git
from slopscan.source.text import MAX_BYTES, decode

TOO_LARGE = f"larger than {MAX_BYTES // 1_000_000} MB"
_BATCH = 500


class Unreadable(Struct, frozen=True):
    reason: str


class Tree(Struct):
    git: Git
    ids: dict[str, str] = {}
    loose: dict[str, bytes | Unreadable] = {}
    """Content that git does not hold, or that was already read, by id."""
    absent: dict[str, str] = {}
    """Entries with no content here, such as submodules, each with the reason."""

    def contents(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        remaining = iter(paths)
        while batch := list(islice(remaining, _BATCH)):
            wanted = {self.ids[path]: path for path in batch if self.ids[path] not in self.loose}
            stored = dict(self._on_disk(wanted))
            stored |= self._stored(wanted.keys() - stored.keys())
            for path in batch:
                blob = self.ids[path]
                yield path, stored[blob] if blob in stored else self.loose[blob]

    def preload(self, paths: Iterable[str]) -> None:
        """Fetches files in one call to git, ahead of `read`."""
        self.loose.update({self.ids[path]: content for path, content in self.contents(paths)})

    def read(self, path: str) -> str | None:
        """The text of a file; None if it is missing or unreadable."""
        if path not in self.ids:
            return None
        self.preload([path])
        content = self.loose[self.ids[path]]
        return decode(content) if isinstance(content, bytes) else None

    def changed_from(self, other: "Tree") -> set[str]:
        return {path for path, _ in self.ids.items() ^ other.ids.items()}

    def _on_disk(self, paths: dict[str, str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        """Most blobs are also checked out, and hashing a file is far quicker than starting git."""
        for blob, path in paths.items():
            content = read_file(self.git.folder / path)
            if isinstance(content, bytes) and blob_id(content) == blob:
                yield blob, content

    def _stored(self, ids: set[str]) -> dict[str, bytes | Unreadable]:
        if not ids:
            return {}
        sizes = self.git.sizes(ids)
        blobs = self.git.blobs([blob for blob, size in sizes.items() if size <= MAX_BYTES])
        refused = {
            blob: Unreadable(TOO_LARGE if blob in sizes else "its content is not in this clone")
            for blob in ids - blobs.keys()
        }
        return {**blobs, **refused}


def read_file(path: Path) -> bytes | Unreadable | None:
    """None for what is no regular file. A link is left out, as its target is scanned in its own place."""
    try:
        details = path.lstat()
        if not stat.S_ISREG(details.st_mode):
            return None
        return Unreadable(TOO_LARGE) if details.st_size > MAX_BYTES else path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        return Unreadable(f"unreadable: {error.strerror}")


def blob_id(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
