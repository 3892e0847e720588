from collections.abc import Iterator

from corpus.packages import Package
from slopscan.source.checkout import Checkout
from slopscan.source.roles import NOT_WRITTEN_HERE, origin_from_text, role_from_path
from slopscan.syntax.languages import TEXT, language_of
from slopscan.syntax.unit import Unit


def units_of(package: Package) -> Iterator[Unit]:
    """Each file of the package that people wrote, parsed."""
    tree = Checkout(package.fetch()).working_tree()
    for path in sorted(tree.ids):
        language, role = language_of(path) or TEXT, role_from_path(path)
        text = tree.read(path) if language is not TEXT and role not in NOT_WRITTEN_HERE else None
        if text and not origin_from_text(path, text):
            yield Unit(path, text, language, role)
