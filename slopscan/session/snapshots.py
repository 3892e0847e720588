"""Records the working tree in the user's state folder, touching nothing in the repository."""

import time
from collections.abc import Sequence
from pathlib import Path
from zlib import crc32

from slopscan.findings import Result
from slopscan.folders import write_atomically
from slopscan.session.contract import NAME
from slopscan.session.conversation import Snapshot
from slopscan.source.checkout import Checkout
from slopscan.source.history import absorb_arrivals, count_moves
from slopscan.source.tree import Tree


class Snapshots:
    def __init__(self, root: Path, folder: Path) -> None:
        self.checkout = Checkout(root, known_repository=True)
        self.now = self.checkout.working_tree()
        self.now.ids.pop(NAME, None)
        self._blobs = folder / "blobs"

    def take(self, tree: Tree | None = None) -> Snapshot:
        """Of the working tree, or of `tree` as though it were."""
        git, tree = self.checkout.git, tree or self.now
        head = git.commit("HEAD")
        overlay = {path: tree.ids.get(path) for path in tree.changed_from(self.checkout.commit(head))}
        for blob in filter(None, overlay.values()):
            content = tree.loose.get(blob)
            if isinstance(content, bytes) and not (self._blobs / blob).exists():
                write_atomically(self._blobs / blob, content)
        inner = (path for path in self.now.absent if (self.checkout.root / path / ".git").exists())
        return Snapshot(head, overlay, {path: self._digest(path) for path in inner}, count_moves(git), time.time())

    def restore(self, snapshot: Snapshot) -> Tree:
        tree = self.checkout.commit(snapshot.commit)
        tree.absent, tree.loose = self.now.absent, dict(self.now.loose)
        for path, blob in snapshot.overlay.items():
            if blob is None:
                tree.ids.pop(path, None)
                continue
            tree.ids[path] = blob
            if blob not in tree.loose and blob.isalnum() and (self._blobs / blob).exists():
                tree.loose[blob] = (self._blobs / blob).read_bytes()
        tree.ids.pop(NAME, None)
        return tree

    def base_from(self, snapshot: Snapshot) -> Tree:
        """That tree, plus whatever has arrived through git since."""
        tree = self.restore(snapshot)
        absorb_arrivals(self.checkout, tree, self.now, snapshot.commit, snapshot.moves)
        return tree

    def scan(self, base: Tree, declared: tuple[str, ...] = (), select: Sequence[str] = ()) -> Result:
        from slopscan.engine.run import Options, run_scan
        from slopscan.engine.scope import Scope, judging_settings

        scope = Scope(self.checkout, "this turn", judging_settings(base, self.now), self.now, base, (), declared)
        return run_scan(scope, Options(select=select))

    def _digest(self, path: str) -> int:
        inner = Checkout(self.checkout.root / path, known_repository=True).working_tree()
        return crc32(repr(sorted(inner.ids.items())).encode())
