"""Where slopscan keeps its own files."""

from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return platformdirs.user_cache_path("slopscan", appauthor=False)


def shipped_folder(name: str) -> Path:
    """A folder of texts, which lies inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
