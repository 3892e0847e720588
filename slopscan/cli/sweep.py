import argparse
import shlex

from slopscan.cli.scanning import add_engine_arguments, progress_bar, write_report
from slopscan.engine.run import Options, run_scan
from slopscan.engine.scope import resolve_scope
from slopscan.report.formats import to_json
from slopscan.report.sweep import render_sweep


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_engine_arguments(parser, ["text", "json"])
    parser.add_argument("--top", metavar="N", type=int, default=3, help="findings shown in each category")
    parser.add_argument("--hints", action="store_true", help="count hints too")
    parser.add_argument("--goal", action="store_true", help="keep the agent working until a rescan is clean")


def run(arguments: argparse.Namespace) -> int:
    scope = resolve_scope(arguments.paths, root=arguments.root, everything=True)
    with progress_bar() as progress:
        result = run_scan(
            scope, Options(jobs=arguments.jobs, cache=not arguments.no_cache, progress=progress, baseline=False)
        )
    scan = ["slopscan", "--all", "--no-baseline"]
    given = [*arguments.paths, *(["--root", arguments.root] if arguments.root else []), *["--hints"] * arguments.hints]
    text = render_sweep(result, arguments.hints, arguments.top, shlex.join([*scan, *given]))
    if arguments.goal:
        from slopscan.session.goal.keeping import set_goal
        from slopscan.session.workspace import Workspace

        root = scope.checkout.root
        check = shlex.join([*scan, "--gate", "--root", str(root), *(f"./{path}" for path in scope.paths)])
        goal = set_goal(Workspace(root), "A rescan finds no errors or warnings, and behaviour is unchanged.", check)
        text += f"\nGOAL_ACTIVE: {goal.condition}\n"
    write_report(to_json(result) if arguments.format == "json" else text, arguments.output)
    return 0
