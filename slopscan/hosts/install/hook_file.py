"""Hooks that are entries in a JSON file, which others write to as well."""

from typing import TYPE_CHECKING

from slopscan.errors import ScanError
from slopscan.hosts.install.document import Document, members
from slopscan.hosts.install.entries import Entry, compared, found_in, ours_in, pruning, with_only
from slopscan.hosts.install.launch import MANAGED, launch
from slopscan.hosts.install.target import Target
from slopscan.hosts.setup import Keys
from slopscan.session.events import Event
from slopscan.wording import counted, listed

if TYPE_CHECKING:
    from slopscan.hosts.install.ledger import Ledger


class HookFile(Target):
    def install(self, ledger: "Ledger") -> bool:
        from slopscan.hosts.install.ledger import Original, digest

        before = self.read()
        document = self._parsed(before)
        self._check_shape(document)
        is_first = not ours_in(document)
        for name, value in self.setup.required.items():
            document = document if name in document.value else document.adding((), value, name)
        wanted = list(self._wanted(self.on_windows).values())
        document = with_only(document, wanted)
        for keys, value in self.setup.extras.items():
            is_set = keys[-1] in (document.get(keys[:-1]) or ())
            document = document if is_set else document.adding(keys[:-1], value, str(keys[-1]))
        if any(compared(ours_in(document), wanted)):
            raise self._refusal("its layout defeats slopscan's editor")
        if _encoded(document) == before:
            return False
        if is_first:
            remainder = _encoded(self._remainder(document, before))
            ledger.originals[str(self.path)] = Original(before, digest(remainder))
        ledger.write(self.path, _encoded(document))
        return True

    def uninstall(self, ledger: "Ledger") -> None:
        from slopscan.hosts.install.ledger import digest

        original = ledger.originals.get(str(self.path))
        remainder = self._remainder(self._parsed(self.read()), original.content if original else None)
        content: bytes | None = _encoded(remainder)
        if original and original.remainder == digest(_encoded(remainder)):
            content = original.content
        elif not (original and original.content) and self._holds_nothing(remainder) and not self.path.is_symlink():
            content = None
        if content is None:
            ledger.delete(self.path.resolve() if self.path.is_symlink() else self.path)
        else:
            ledger.write(self.path, content)
        ledger.originals.pop(str(self.path), None)

    def faults(self) -> list[str]:
        document = self._parsed(self.read())
        present, wanted = ours_in(document), self._wanted(self.on_windows)
        missing, surplus = compared(present, list(wanted.values()))
        # A project's file may have been written on another platform.
        if self.in_project and not any(compared(present, list(self._wanted(not self.on_windows).values()))):
            missing, surplus = [], []
        stale = [found for found in surplus if found.entry not in wanted.values()]
        absent = [event for event, entry in wanted.items() if entry in missing]
        absent = [event for event in absent if not any(f"hook {event} " in found.text for found in stale)]
        absent_keys = [f"`{name}`" for name in self.setup.required if name not in document.value]
        faults = {
            f"missing: {listed([*absent, *absent_keys], 8)}": absent or absent_keys,
            f"stale: {counted(len(stale), 'hook')} edited, or from another version or Python": stale,
            f"doubled: {counted(len(surplus) - len(stale), 'hook')}": len(surplus) > len(stale),
        }
        return [fault for fault, holds in faults.items() if holds]

    def commands(self) -> dict[Event, list[list[str]]]:
        commands = {}
        for event, entry in self._wanted(self.on_windows).items():
            scripts = _scripts(entry.value)
            is_powershell = self.on_windows and scripts[-1] != launch(self.host, event, self.in_project, True).posix
            shell = ["powershell", "-NoProfile", "-Command", scripts[-1]] if is_powershell else ["sh", "-c", scripts[0]]
            commands[event] = [shell]
        return commands

    def handwritten(self) -> int:
        return sum("slopscan hook " in one.text and not one.is_ours for one in found_in(self._parsed(self.read())))

    def _wanted(self, on_windows: bool) -> dict[Event, Entry]:
        assert self.setup.entry
        return {
            hook.event: Entry(
                self.setup.list_keys(hook, self.in_project),
                self.setup.entry(hook, launch(self.host, hook.event, self.in_project, on_windows)),
            )
            for hook in self.setup.hooks
        }

    def _remainder(self, document: Document, original: bytes | None) -> Document:
        document = with_only(document, [])
        for keys, value in self.setup.extras.items():
            if document.get(keys) == value != self._parsed(original).get(keys):
                document = pruning(document, keys)
        return document

    def _holds_nothing(self, document: Document) -> bool:
        for name in self.setup.required.keys() & document.value.keys():
            document = document.removing((name,))
        return "".join(document.text.split()) == "{}"

    def _parsed(self, content: bytes | None) -> Document:
        text = (content or b"").decode(errors="surrogateescape")
        try:
            document = Document(text if text.strip("\ufeff \t\r\n") else "{}\n")
        except (ValueError, RecursionError) as error:
            raise self._refusal(
                "it is saved as UTF-16, not UTF-8" if "\0" in text else f"it is not JSON ({error})"
            ) from error
        if not isinstance(document.value, dict):
            raise self._refusal("it is not a JSON object")
        return document

    def _check_shape(self, document: Document) -> None:
        lists = [entry.list_keys for entry in self._wanted(self.on_windows).values()]
        shapes: dict[Keys, type] = {keys[:-1]: dict for keys in (*lists, *self.setup.extras)}
        for keys, shape in (shapes | dict.fromkeys(lists, list)).items():
            if not isinstance(document.get(keys), shape | None):
                name = ".".join(map(str, keys))
                raise self._refusal(f"`{name}` in it is not {'a list' if shape is list else 'an object'}")

    def _refusal(self, cause: str) -> ScanError:
        return ScanError(f"{self.path} is left as it is, because {cause}. Mend it, then run this again.")


def _encoded(document: Document) -> bytes:
    return document.text.encode(errors="surrogateescape")


def _scripts(value: object) -> list[str]:
    """The commands in an entry. One for Windows comes last."""
    if isinstance(value, str):
        return [value] if MANAGED.search(value) else []
    return [script for _, member in members(value) for script in _scripts(member)]
