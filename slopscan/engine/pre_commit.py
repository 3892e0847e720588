"""The scope for a run by the pre-commit framework, which tells its hooks little of why they are run."""

import os

from msgspec.structs import replace

from slopscan.engine.scope import Scope, judging_settings, resolve_scope
from slopscan.errors import ScanError


def pre_commit_scope(root: str | None) -> Scope:
    staged = resolve_scope(root=root, staged=True)
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        checkout = staged.checkout
        if (tip := checkout.git.commit(end)) is None:
            raise ScanError(f"`{end}` is no commit, branch or tag here.")
        before, after = checkout.commit(checkout.git.merge_base(start, tip)), checkout.commit(tip)
        settings = judging_settings(before, after)
        return replace(staged, description=f"the change {start}...{end}", settings=settings, after=after, before=before)
    # Git sets this during a commit. With no commit and nothing staged it is `--all-files`, which must not pass idly.
    if "GIT_INDEX_FILE" in os.environ or staged.after.changed_from(staged.before or staged.after):
        return staged
    return resolve_scope(root=root, everything=True)
