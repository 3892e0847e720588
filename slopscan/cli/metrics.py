import argparse
import io
import sys

from rich.console import Console

from slopscan.cli.scanning import add_engine_arguments, progress_bar, write_report
from slopscan.engine.metrics import measure
from slopscan.engine.run import Options
from slopscan.engine.scope import resolve_scope
from slopscan.report.formats import to_json
from slopscan.report.metrics import print_metrics

_PIPED_WIDTH = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_engine_arguments(parser, ["text", "json"])
    parser.add_argument("--all", action="store_true", help="measure everything (the default without paths)")
    parser.add_argument("--top", metavar="N", type=int, default=10, help="rows in each table; JSON has them all")


def run(arguments: argparse.Namespace) -> int:
    scope = resolve_scope(arguments.paths, root=arguments.root, everything=True)
    with progress_bar() as progress:
        metrics = measure(scope, Options(jobs=arguments.jobs, cache=not arguments.no_cache, progress=progress))
    if arguments.format == "json":
        write_report(to_json(metrics), arguments.output)
    elif sys.stdout.isatty() and not arguments.output:
        print_metrics(Console(), metrics, arguments.top)
    else:
        tables = io.StringIO()
        print_metrics(Console(file=tables, width=_PIPED_WIDTH), metrics, arguments.top)
        write_report(tables.getvalue(), arguments.output)
    return 0
