"""Where slopscan keeps its own files, and how it writes one."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return platformdirs.user_cache_path("slopscan", appauthor=False)


def state_folder() -> Path:
    """Conversations, goals, statistics and the log. They can hold prompts and code, so only the user may enter."""
    folder = platformdirs.user_state_path("slopscan", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def user_settings_file() -> Path:
    return platformdirs.user_config_path("slopscan", appauthor=False) / "slopscan.toml"


def write_atomically(path: Path, content: bytes) -> None:
    """Readers see the old file or the new one. A symbolic link stays a link, and owner and permissions are kept."""
    target = path.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                _copy_access(target.stat(), draft)
            file.write(content)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _copy_access(original: os.stat_result, draft: Path) -> None:
    # Only root may give a file away, as it must in a container that works on the user's files.
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, original.st_uid, original.st_gid)
    draft.chmod(original.st_mode)


def shipped_folder(name: str) -> Path:
    """A folder of texts, which lies inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
