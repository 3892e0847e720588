"""One tree, as the rules that span files see it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, KeysView
from typing import Any, TypeVar

from slopscan.facts.collector import Collector, FileFacts
from slopscan.facts.store import Store
from slopscan.memo import Memo
from slopscan.settings import Settings
from slopscan.source.roles import Role
from slopscan.source.tree import Tree

T = TypeVar("T")

_INDEX_IN_MEMORY_FROM = 150
"""With this many files in focus and look-ups made, loading every fact beats asking the stored index key by key."""


class Repository(Memo):
    """Rules start from the files in `focus` and reach the rest by key, so a small change costs little.

    For a change, each rule runs on the tree before and the tree after, and the engine reports the difference.
    """

    def __init__(self, tree: Tree, store: Store, numbers: dict[str, int], settings: Settings) -> None:
        super().__init__()
        self.tree = tree
        self.store = store
        self.settings = settings
        self.analysed = sorted(numbers)
        """The paths that have facts."""
        self.focus = self.analysed
        self.changed: frozenset[str] = frozenset()
        """Every path that differs between the two trees, of any type; empty unless a change is scanned."""
        self.other: Repository | None = None
        """The tree that this one is compared with."""
        self._numbers = numbers
        self._paths = {number: path for path, number in numbers.items()}
        self._facts: dict[tuple[str, str], list[Any]] = {}
        self._keyed: dict[tuple[str, str], dict[str, list[Any]]] = {}
        self._indexes: dict[str, dict[str, list[str]]] = {}
        self._lookups: Counter[str] = Counter()

    @property
    def paths(self) -> KeysView[str]:
        """Every file, analysed or not."""
        return self.tree.ids.keys()

    def read(self, path: str) -> str | None:
        """The text of a manifest or other small file."""
        return self.tree.read(path)

    def file(self, path: str) -> FileFacts | None:
        return self.store.facts(self._numbers[path]) if path in self._numbers else None

    def role(self, path: str) -> Role | None:
        file = self.file(path)
        return file.role if file else None

    def of(self, collector: Collector[T], path: str) -> list[T]:
        """The facts of one file; none for a path that was not analysed."""
        if (collector.name, path) not in self._facts:
            file = self.file(path)
            raw = file.facts.get(collector.name) if file else None
            self._facts[collector.name, path] = collector.decoder.decode(raw) if raw else []
        return self._facts[collector.name, path]

    def facts(self, collector: Collector[T], paths: Iterable[str] | None = None) -> list[T]:
        """The facts of the files in focus, or of `paths`."""
        return [fact for path in (self.focus if paths is None else paths) for fact in self.of(collector, path)]

    def paths_with(self, collector: Collector[T], key: str) -> list[str]:
        """Every file with a fact under `key`, sorted."""
        self._lookups[collector.name] += 1
        if min(len(self.focus), self._lookups[collector.name]) >= _INDEX_IN_MEMORY_FROM:
            return self._index(collector).get(key, [])
        holders = self.store.holders(collector.term(key))
        return sorted(self._paths[number] for number in holders if number in self._paths)

    def find(self, collector: Collector[T], key: str, paths: Iterable[str] | None = None) -> list[T]:
        """Every fact under `key`, anywhere or in `paths`."""
        holders = self.paths_with(collector, key) if paths is None else paths
        return [fact for path in holders for fact in self._by_key(collector, path).get(key, ())]

    def repeated_keys(self, collector: Collector[T]) -> set[str]:
        """The keys in focus that more than one fact has, anywhere."""
        keys = {key for fact in self.facts(collector) for key in collector.keys(fact)}
        if len(self.focus) < _INDEX_IN_MEMORY_FROM:
            return {key for key in keys if len(self.find(collector, key)) > 1}
        counts = Counter(key for fact in self.facts(collector, self.analysed) for key in collector.keys(fact))
        return {key for key in keys if counts[key] > 1}

    def changed_keys(self, collector: Collector[T]) -> list[str]:
        """The keys that some file gained or lost in the change. They lead to the untouched files it affects."""
        keys: set[str] = set()
        for path in self.changed if self.other else ():
            keys |= self._by_key(collector, path).keys() ^ (self.other or self)._by_key(collector, path).keys()
        return sorted(keys)

    def _by_key(self, collector: Collector[T], path: str) -> dict[str, list[T]]:
        if (collector.name, path) not in self._keyed:
            keyed = self._keyed[collector.name, path] = defaultdict(list)
            for fact in self.of(collector, path):
                for key in set(collector.keys(fact)):
                    keyed[key].append(fact)
        return self._keyed[collector.name, path]

    def _index(self, collector: Collector[T]) -> dict[str, list[str]]:
        if collector.name not in self._indexes:
            index = self._indexes[collector.name] = defaultdict(list)
            for path in self.analysed:
                for key in {key for fact in self.of(collector, path) for key in collector.keys(fact)}:
                    index[key].append(path)
        return self._indexes[collector.name]
