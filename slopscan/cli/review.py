import argparse

from slopscan.cli.scanning import progress_bar
from slopscan.engine.run import Options, run_scan
from slopscan.engine.scope import resolve_scope
from slopscan.report.text import closing_line
from slopscan.session.contract import Contract, read_contract
from slopscan.session.review import Review


def add_arguments(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--staged", action="store_true", help="review the staged change")
    scope.add_argument("--base", metavar="REF", help="review the change since the merge base with REF")
    parser.add_argument("--root", metavar="DIR", help="the repository (default: the enclosing one)")


def run(arguments: argparse.Namespace) -> int:
    scope = resolve_scope(root=arguments.root, staged=arguments.staged, base=arguments.base)
    with progress_bar() as progress:
        result = run_scan(scope, Options(progress=progress))
    touched = sorted(scope.after.changed_from(scope.before or scope.after))
    review = Review(read_contract(scope.checkout.root) or Contract({}), touched, [f"This covers {scope.description}."])
    print(review.render(result) if touched else closing_line(result, hints=False))
    return 0
