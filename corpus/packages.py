"""The pinned packages, and fetching them. Nothing in them is ever installed or run."""

import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec
import platformdirs

from slopscan.errors import ScanError, suggestion

_DOWNLOADERS = {
    "wheel": [sys.executable, "-m", "unearth", "--only-binary", "--download", "."],
    # Unlike `pip download`, unearth does not run an sdist's build code to read its metadata.
    "sdist": [sys.executable, "-m", "unearth", "--no-binary", "--download", "."],
    "npm": ["npm", "pack", "--silent", "--ignore-scripts"],
    "deb": ["apt-get", "download"],
}
_BUILD_OUTPUT = ("dist", "build")


class Package(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    source: Literal["wheel", "sdist", "npm", "deb"]
    pin: str
    kind: Literal["mature", "agent"]
    language: str
    keep: str = ""
    previous: str = ""
    """The pin of an earlier release, to replay the step from it as a change."""
    held_out: bool = False
    """Set aside for measuring. Rules are never tuned on it."""

    def fetch(self) -> Path:
        """The folder that holds it, which is filled on first use."""
        folder = platformdirs.user_cache_path("slopscan-corpus") / ("held-out" * self.held_out) / self.name
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                self._unpack(Path(scratch)).rename(folder)
        return folder

    def _unpack(self, scratch: Path) -> Path:
        done = subprocess.run([*_DOWNLOADERS[self.source], self.pin], cwd=scratch, capture_output=True, text=True)
        if done.returncode:
            raise ScanError(f"Cannot download {self.pin}: {done.stderr.strip()}")
        archive = next(scratch.iterdir())
        unpacked = scratch / "unpacked"
        if self.source == "deb":
            subprocess.run(["dpkg-deb", "--extract", archive, unpacked], check=True)
        elif self.source == "wheel":
            shutil.unpack_archive(archive, unpacked, "zip")
        else:
            shutil.unpack_archive(archive, unpacked, filter="data")
            unpacked = next(unpacked.iterdir())
            for name in _BUILD_OUTPUT:
                shutil.rmtree(unpacked / name, ignore_errors=True)
        return unpacked / self.keep


def packages(names: Sequence[str] = (), held_out: bool = False) -> list[Package]:
    """The named packages, or else those for tuning or those set aside."""
    table = tomllib.loads(Path(__file__).with_name("packages.toml").read_text(encoding="utf-8"))
    known = {name: msgspec.convert({"name": name, **entry}, Package) for name, entry in table.items()}
    for name in set(names) - known.keys():
        raise ScanError(f"There is no package `{name}` in the corpus.{suggestion(name, known)}")
    return [known[name] for name in names] or [one for one in known.values() if one.held_out == held_out]
