"""One turn of a conversation: where it started, and what it has changed since."""

from functools import cached_property

from msgspec.structs import replace

from slopscan.findings import Result
from slopscan.session.contract import Contract, is_held_by, read_contract
from slopscan.session.conversation import Conversation, Origin, Phase, Snapshot
from slopscan.session.snapshots import Snapshots
from slopscan.source.history import absorb
from slopscan.source.tree import Tree


class Turn:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self.state = conversation.state
        self.snapshots = Snapshots(conversation.workspace.root, conversation.folder)

    @cached_property
    def now(self) -> Snapshot:
        return self.snapshots.take()

    @cached_property
    def base(self) -> Tree:
        self.state.base = self.state.base or replace(self.now, overlay={})
        return self.snapshots.base_from(self.state.base)

    @cached_property
    def touched(self) -> list[str]:
        return sorted(self.snapshots.now.changed_from(self.base))

    @property
    def touched_inner_repositories(self) -> list[str]:
        before = self.state.base.nested if self.state.base else self.now.nested
        return sorted(path for path, digest in self.now.nested.items() if before.get(path) != digest)

    def begin(self, origin: Origin, phase: Phase, start: Snapshot | None = None) -> None:
        state = self.state
        state.base, state.origin, state.phase = start or self.now, origin, phase
        state.last_stop, state.raised, state.pending = None, {}, []

    def resume(self) -> None:
        """Carries an unreviewed turn into the next, less what the user changed after it was aborted."""
        if self.state.last_stop:
            tree, now = self.base, self.snapshots.now
            absorb(tree, self.snapshots.restore(self.state.last_stop), now, now)
            self.state.base = replace(self.snapshots.take(tree), nested=self.state.last_stop.nested)
            self.state.last_stop = None

    def scan(self) -> Result:
        return self.snapshots.scan(self.base, contract_of(self.conversation).declared)


def contract_of(conversation: Conversation) -> Contract:
    """The file's, if it is this conversation's and readable, else the copy last seen. The prompt is always ours."""
    workspace, saved = conversation.workspace, conversation.state.contract
    on_disk = read_contract(workspace.root) if is_held_by(workspace, conversation.identity) else None
    contract = on_disk or Contract(saved)
    contract.fields["prompt"] = saved.get("prompt", contract.fields["prompt"])
    conversation.state.contract = contract.fields
    return contract
