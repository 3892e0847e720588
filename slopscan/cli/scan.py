import argparse
import sys

from msgspec.structs import replace

from slopscan.cli.scanning import add_engine_arguments, progress_bar, write_report
from slopscan.engine.pre_commit import pre_commit_scope
from slopscan.engine.run import Options, gathered, scan_places
from slopscan.engine.scope import Scope, resolve_scope
from slopscan.errors import ScanError
from slopscan.findings import Level, Result
from slopscan.report.formats import FORMATS
from slopscan.report.report import Report
from slopscan.wording import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--all", action="store_true", help="report everything, not only what is new")
    scope.add_argument("--staged", action="store_true", help="judge the staged change")
    scope.add_argument("--base", metavar="REF", help="judge the change since the merge base with REF")
    scope.add_argument("--pre-commit", action="store_true", help="judge what the pre-commit framework is checking")
    add_engine_arguments(parser, list(FORMATS))
    parser.add_argument("--gate", action="store_true", help="exit 1 when a finding reaches --fail-on")
    parser.add_argument("--fail-on", choices=["error", "warning"], default="warning", help="default: warning")
    parser.add_argument("--hints", action="store_true", help="show hints too")
    parser.add_argument("--no-baseline", action="store_true", help="also report what the baseline holds")
    parser.add_argument("--fix", action="store_true", help="make the edits that cannot change behaviour")
    parser.add_argument("--diff", action="store_true", help="print those edits as a patch, and change nothing")
    for option, meaning in (("--select", "run only"), ("--ignore", "leave out")):
        text = f"{meaning} these rules or item numbers, separated by commas"
        parser.add_argument(option, metavar="R", type=_names, action="extend", default=[], help=text)


def run(arguments: argparse.Namespace) -> int:
    if arguments.diff and arguments.format != "text":
        raise ScanError(f"--diff prints a patch, so it cannot be combined with --format {arguments.format}.")
    scope = _scope(arguments)
    rules, cache = (arguments.select, arguments.ignore), not arguments.no_cache
    options = Options(*rules, arguments.jobs, cache, baseline=not arguments.no_baseline)
    with progress_bar() as progress:
        places = scan_places(scope, replace(options, progress=progress))
    if arguments.fix or arguments.diff:
        result = _fix(scope, options, places, arguments)
    else:
        result = gathered(scope, places)
        _show(result, scope, arguments)
    return _gate(result, Level(arguments.fail_on)) if arguments.gate else 0


def _fix(scope: Scope, options: Options, places: Result, arguments: argparse.Namespace) -> Result:
    """Returns what the gate judges. A preview fixes nothing, and no fix reaches the index or a commit."""
    from slopscan.cli.fixing import print_outcome, print_patch
    from slopscan.fix.run import Fixer

    fixer, result = Fixer(scope, options, places), gathered(scope, places)
    fixer.prepare()
    if arguments.diff:
        print_patch(fixer, result, arguments.output)
        return result
    fixer.write()
    needs_staging = arguments.staged or arguments.pre_commit
    print_outcome(fixer, needs_staging)
    _show(fixer.remaining, fixer.scope, arguments)
    return result if needs_staging else fixer.remaining


def _scope(arguments: argparse.Namespace) -> Scope:
    if arguments.pre_commit and not arguments.paths:
        return pre_commit_scope(arguments.root)
    staged = arguments.staged or arguments.pre_commit
    return resolve_scope(
        arguments.paths, root=arguments.root, everything=arguments.all, staged=staged, base=arguments.base
    )


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


def _show(result: Result, scope: Scope, arguments: argparse.Namespace) -> None:
    if arguments.format == "text" and not arguments.output and sys.stdout.isatty():
        from rich.console import Console

        from slopscan.report.terminal import print_result

        scope.after.preload({finding.path for finding in result.findings} & scope.after.ids.keys())
        print_result(Console(), result, arguments.hints, scope.after.read)
    else:
        write_report(FORMATS[arguments.format](Report(result, arguments.hints, scope)), arguments.output)


def _gate(result: Result, level: Level) -> int:
    if any(finding.level.reaches(level) for finding in result.findings):
        return 1
    if failed := [file.path for file in result.skipped if file.failed]:
        raise ScanError(f"The gate cannot pass, as the scan failed on {listed(failed)}.")
    return 0
