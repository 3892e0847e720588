"""Finds, adds and removes our entries in a host's JSON, among whatever else it holds."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from slopscan.hosts.install.document import Document, members
from slopscan.hosts.install.launch import MANAGED
from slopscan.hosts.setup import Json, Keys


class Entry(NamedTuple):
    list_keys: Keys
    value: Json


class Found(NamedTuple):
    entry: Entry
    """As if it were alone in its group."""
    keys: Keys
    """What to remove: the group, or only the handler where the group has others."""
    text: str

    @property
    def is_ours(self) -> bool:
        return bool(MANAGED.search(self.text))


def found_in(document: Document) -> Iterator[Found]:
    top: Keys = ("hooks",) if "hooks" in document.value else ()
    hooks = document.get(top)
    lists = [(top, hooks)] if isinstance(hooks, list) else [((*top, key), value) for key, value in members(hooks)]
    for list_keys, entries in lists:
        for index, entry in members(entries):
            if isinstance(index, int) and isinstance(entry, dict):
                yield from _handlers(Entry(list_keys, entry), (*list_keys, index))


def ours_in(document: Document) -> list[Found]:
    return [found for found in found_in(document) if found.is_ours]


def with_only(document: Document, wanted: list[Entry]) -> Document:
    """An entry that is right is not touched, and an outdated one is replaced where it stands.

    Codex ties its trust in a hook, ours or another's, to that hook's position.
    """
    while True:
        missing, surplus = compared(ours_in(document), wanted)
        if not surplus:
            break
        old = surplus[0]
        is_alone = old.keys[:-1] == old.entry.list_keys
        new = next((entry for entry in missing if is_alone and entry.list_keys == old.entry.list_keys), None)
        document = document.replacing(old.keys, new.value) if new else pruning(document, old.keys)
    for entry in missing:
        document = document.adding(entry.list_keys, entry.value)
    return document


def compared(present: list[Found], wanted: list[Entry]) -> tuple[list[Entry], list[Found]]:
    """What is missing, and what is outdated or there twice."""
    missing, surplus = list(wanted), []
    for found in present:
        if found.entry in missing:
            missing.remove(found.entry)
        else:
            surplus.append(found)
    return missing, surplus


def pruning(document: Document, keys: Keys) -> Document:
    """Removes a value, and each list or object that this leaves with nothing in it."""
    document = document.removing(keys)
    return pruning(document, keys[:-1]) if keys[:-1] and document.is_bare(keys[:-1]) else document


def _handlers(entry: Entry, keys: Keys) -> Iterator[Found]:
    handlers = entry.value.get("hooks")
    if not isinstance(handlers, list) or len(handlers) == 1:
        yield Found(entry, keys, json.dumps(entry.value))
        return
    for index, handler in enumerate(handlers):
        alone = entry._replace(value={**entry.value, "hooks": [handler]})
        yield Found(alone, (*keys, "hooks", index), json.dumps(handler))
