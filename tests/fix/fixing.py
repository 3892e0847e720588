"""Fixes a scratch repository in this process."""

from slopscan.engine.run import Options, scan_places
from slopscan.engine.scope import resolve_scope
from slopscan.fix.rewrite import FIXING_RULES
from slopscan.fix.run import Fixer

SLOPPY = "import os\nimport sys\n\n\ndef main(cart):\n    # Validate the cart\n    validate_cart(cart, sys.argv)\n"
CLEAN = "import sys\n\n\ndef main(cart):\n    validate_cart(cart, sys.argv)\n"


def prepared(repo, *paths, **scope):
    """Takes everything unless a scope is given."""
    resolved = resolve_scope(paths, root=repo.root, **(scope or {"everything": True}))
    options = Options(select=sorted(FIXING_RULES), jobs=1)
    fixer = Fixer(resolved, options, scan_places(resolved, options))
    fixer.prepare()
    return fixer


def fix(repo, *paths, **scope):
    fixer = prepared(repo, *paths, **scope)
    fixer.write()
    return fixer


def read(repo, path):
    return (repo.root / path).read_bytes()
