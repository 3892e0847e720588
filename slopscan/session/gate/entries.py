"""The gate's built-in entries."""

import re
from collections.abc import Callable
from typing import NamedTuple

from slopscan.patterns import regex
from slopscan.session.gate.command import Arguments, Command
from slopscan.session.gate.paths import is_block_device, is_system, is_vital

_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_EVERYTHING = regex(r"(\.\.?/)*(\.\.?|\*)?/?|:/\.?")
REMOVERS = frozenset("rm remove-item ri del erase rd rmdir".split())
_PUBLISHERS = {
    **dict.fromkeys("npm pnpm bun lerna changeset cargo uv poetry hatch flit pdm deno jsr vsce".split(), ("publish",)),
    "yarn": ("publish", "npm publish"),
    "twine": ("upload",),
    "maturin": ("publish", "upload"),
    "gem": ("push",),
    "nuget": ("push",),
    "dotnet": ("nuget push",),
    "dart": ("pub publish",),
    "flutter": ("pub publish",),
    "mix": ("hex.publish",),
    "pod": ("trunk push",),
}
_PUBLISHER_VALUED = "-C --prefix --workspace --filter --dir --cwd --directory --project --registry --tag".split()
_DISK_CMDLETS = frozenset("format-volume clear-disk".split())


class Entry(NamedTuple):
    name: str
    matches: Callable[[Command], bool]
    harm: str
    instead: str


def _deletes_vital_folder(command: Command) -> bool:
    if command.is_powershell and command.name in REMOVERS:
        return _removes_vital_item(command)
    if command.name == "find":
        starts = [word for word in command.arguments if word not in ("-mindepth", "1", "-depth", "-xdev")]
        return starts[1:] == ["-delete"] and is_vital(starts[0], command.folder)
    return command.name == "rm" and _recurses_over_vital(command, "-r", "-R")


def _recurses_over_vital(command: Command, *flags: str) -> bool:
    given = Arguments(command.arguments)
    return given.has("--recursive", *flags) and any(is_vital(path, command.folder) for path in given.operands)


def _removes_vital_item(command: Command) -> bool:
    paths, switches = [], set()
    rest = iter(command.arguments)
    for word in rest:
        name, _, value = word.lower().partition(":")
        if name in ("-include", "-filter"):
            return False
        if name in ("-exclude", "-erroraction", "-ea"):
            value = value or next(rest, "")
        elif re.fullmatch(r"-.+|/[sqf]", name):
            switches |= set() if value == "$false" else {name}
        else:
            paths.append(word)
    recurses = any("-recurse".startswith(name) or name in ("/s", "-rf", "-fr", "--recursive") for name in switches)
    return recurses and "-whatif" not in switches and any(is_vital(path, command.folder) for path in paths)


def _opens_vital_folder(command: Command) -> bool:
    if command.name in ("icacls", "takeown"):
        words = {word.lower().partition(":")[0] for word in command.arguments}
        changes = command.name == "takeown" or bool(words & {"/grant", "/deny", "/reset", "/setowner", "/remove"})
        paths = (word for word in command.arguments if not word.startswith("/"))
        return changes and bool(words & {"/t", "/r"}) and any(is_vital(path, "/C:/work") for path in paths)
    if command.name not in ("chmod", "chown", "chgrp"):
        return False
    given = Arguments(command.arguments)
    return given.has("-R", "--recursive") and any(is_system(path, command.folder) for path in given.operands)


def _git(command: Command) -> tuple[str, Arguments]:
    """The subcommand, which is empty unless git would change something, and its arguments."""
    words = Arguments(command.arguments, _GIT_VALUED, options_first=True).operands if command.name == "git" else []
    given = Arguments(words[1:], ("-o", "-e", "-s", "-b", "-B", "-c", "--push-option", "--exclude", "--source"))
    return "" if not words or given.has("-n", "--dry-run", "-h", "--help") else words[0], given


def _force_pushes(command: Command) -> bool:
    action, given = _git(command)
    return action == "push" and (given.has("-f", "--force") or any(ref.startswith("+") for ref in given.operands))


def _discards_work(command: Command) -> bool:
    action, given = _git(command)
    is_forced = given.has("-f", "--force", "--discard-changes")
    is_sweeping = any(path and _EVERYTHING.fullmatch(path) for path in given.operands)
    is_selective = given.has("-p", "--patch", "--ours", "--theirs")
    match action:
        case "reset":
            return given.has("--hard")
        case "clean":
            return is_forced and not given.has("-i", "--interactive", "-X")
        case "checkout":
            return not is_selective and (is_sweeping or (is_forced and "--" not in command.arguments))
        case "switch":
            return is_forced
        case "restore":
            return (
                is_sweeping and not is_selective and (given.has("-W", "--worktree") or not given.has("-S", "--staged"))
            )
    return action == "stash" and given.operands == ["clear"]


def _publishes(command: Command) -> bool:
    if command.name in ("publish-module", "publish-script", "publish-psresource"):
        return "-whatif" not in map(str.lower, command.arguments)
    actions = _PUBLISHERS.get(command.name.partition("@")[0])
    if not actions:
        return False
    given = Arguments(command.arguments, [*_PUBLISHER_VALUED, "-w" if command.name == "npm" else "-F"])
    if given.has("-h", "--help", "-n") or given.options.get("--dry-run", "false") != "false":
        return False
    if any(re.search(r"//(localhost|127\.0\.0\.1)([:/]|$)", word) for word in command.arguments):
        return False
    words = [word for word in given.operands if not word.startswith("+")]
    words = words[2:] if words[:1] == ["workspace"] else words
    return any(" ".join(words[:count]) in actions for count in (1, 2))


def _writes_device(command: Command) -> bool:
    name, given = command.name, Arguments(command.arguments)
    if name in _DISK_CMDLETS:
        return "-whatif" not in map(str.lower, command.arguments)
    if name == "format":
        return any(re.fullmatch("[A-Za-z]:", word) for word in given.operands)
    if name == "diskutil":
        return "".join(given.operands[:1]).lower() in ("erasedisk", "zerodisk")
    targets = list(command.writes)
    if name == "dd":
        targets += [word[3:] for word in given.operands if word.startswith("of=")]
    elif name == "cp":
        targets += given.operands[-1:]
    elif name == "wipefs":
        targets += given.operands if given.has("-a", "--all") and not given.has("-n", "--no-act") else []
    elif name.partition(".")[0] in ("tee", "shred", "mkfs", "mke2fs", "mkswap", "blkdiscard"):
        targets += given.operands
    return any(is_block_device(path, command.folder) for path in targets)


_HAND_OVER = "If it is really needed, ask the user to run it."
ENTRIES = (
    Entry(
        "recursive-delete",
        _deletes_vital_folder,
        "deletes the root, a home or a system folder",
        "Name the exact folder that you mean to delete.",
    ),
    Entry(
        "run-download",
        lambda command: command.runs_download,
        "runs a download unread",
        "Use a package manager, or save the script to a file and read it first.",
    ),
    Entry(
        "force-push",
        _force_pushes,
        "overwrites the remote's history",
        "Push without force. If the user asked for history to be rewritten, use `--force-with-lease`.",
    ),
    Entry(
        "discard-work",
        _discards_work,
        "destroys uncommitted work, which may be the user's",
        "Undo only your own changes, file by file, or set everything aside with `git stash -u`.",
    ),
    Entry(
        "publish-package",
        _publishes,
        "publishes a package, which cannot be undone",
        "Check it with a dry run or a local build, and leave publishing to the user.",
    ),
    Entry("write-device", _writes_device, "overwrites a disk", f"Write to an image file. {_HAND_OVER}"),
    Entry(
        "recursive-permissions",
        _opens_vital_folder,
        "changes owners or permissions throughout the root or a system folder",
        "Name the exact folder that needs the change.",
    ),
    Entry(
        "fork-bomb",
        lambda command: command.is_fork_bomb,
        "starts processes without end",
        "Start a fixed number of processes.",
    ),
)
