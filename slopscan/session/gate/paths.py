"""What a path in a command means. Paths are judged as text, so that either system's can be judged anywhere."""

import posixpath
import re
from pathlib import Path

from slopscan.session.gate.command import DOWNLOAD, UNKNOWN

_DRIVE = r"(/[a-z]:|/c|/mnt/c)"
_SYSTEM = rf"""(?x) / | /(bin|boot|dev|etc|home|lib|lib32|lib64|opt|proc|sbin|srv|sys|var|var/lib)
    | /usr(/(bin|include|lib|lib64|sbin|share))? | /(Applications|Library|System|Users|Volumes|private(/etc|/var)?)
    | (?i: {_DRIVE} (/(windows(/system32)?|program\ files(\ \(x86\))?|programdata|users))? )"""
_PERSONAL = rf"/root|/usr/local|/(home|Users)/[^/]+|(?i:{_DRIVE}/users/[^/]+)"
"""Ruinous to delete, but routine to take ownership of."""
_BLOCK_DEVICE = r"""(?x) /dev/( (sd|hd|vd|xvd)[a-z]+\d* | nvme\d+n\d+(p\d+)? | mmcblk\d+(p\d+)? | r?disk\d+(s\d+)*
    | md\d+ | dm-\d+ | (mapper|disk)/.+ ) | (?i:/physicaldrive\d+)"""


def home() -> str:
    return Path.home().as_posix()


def absolute(path: str, folder: str) -> str:
    """A drive is written `/C:`. UNKNOWN if the place cannot be told."""
    path = re.sub(r"^(?=[A-Za-z]:)", "/", path.replace("\\", "/"))
    joined = posixpath.join(folder, path)
    if not path or UNKNOWN in joined or DOWNLOAD in joined:
        return UNKNOWN
    return posixpath.normpath(re.sub("^/+", "/", joined))


def is_system(path: str, folder: str) -> bool:
    """Whether it is the root or a system folder, or everything in one."""
    return re.fullmatch(_SYSTEM, _swept(path, folder)) is not None


def is_vital(path: str, folder: str) -> bool:
    """As `is_system`, and homes too."""
    place = _swept(path, folder)
    return is_system(path, folder) or place == absolute(home(), "/") or re.fullmatch(_PERSONAL, place) is not None


def is_block_device(path: str, folder: str) -> bool:
    return re.fullmatch(_BLOCK_DEVICE, absolute(path, folder)) is not None


def _swept(path: str, folder: str) -> str:
    return re.sub(r"(/(\*+|\.\*|\*\.\*|\.\[[!^]\.\]\*))+$", "", absolute(path, folder)) or "/"
