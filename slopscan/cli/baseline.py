import argparse

from slopscan.cli.scanning import progress_bar
from slopscan.engine.baseline import NAME
from slopscan.engine.run import Options, record_baseline
from slopscan.engine.scope import resolve_scope
from slopscan.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prune", action="store_true", help="only drop what was fixed; accept nothing new")
    parser.add_argument("--root", metavar="DIR", help="the folder to scan (default: the enclosing repository)")


def run(arguments: argparse.Namespace) -> int:
    scope = resolve_scope(root=arguments.root, everything=True)
    with progress_bar() as progress:
        added, dropped, total = record_baseline(scope, Options(progress=progress), prune=arguments.prune)
    print(f"{NAME} holds {counted(total, 'place')}: {added:,} added, {dropped:,} dropped. Commit it.")
    return 0
