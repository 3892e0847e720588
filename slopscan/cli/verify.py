import argparse
from collections.abc import Iterator
from functools import partial

from slopscan.cli.hosting import add_host_arguments, attempt, project_of
from slopscan.errors import ScanError
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.target import Target
from slopscan.hosts.install.targets import targets_for
from slopscan.hosts.install.verification import verify
from slopscan.wording import listed


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_host_arguments(parser, "those installed")


def run(arguments: argparse.Namespace) -> int:
    project = project_of(arguments)
    targets = targets_for(arguments.host or HOST_NAMES, project)
    targets = [target for target in targets if arguments.host or target.is_installed]
    if not targets:
        mend = " --project`" if project else "`, or add --project to verify a project's hooks"
        print(f"FAILED: no hooks are installed there. Run `slopscan install{mend}.")
        return 1
    passed = [attempt(target.host.name, partial(_verify, target)) for target in targets]
    return 0 if all(passed) else 1


def _verify(target: Target) -> Iterator[str]:
    # A command that differs from ours is never run: a project's file may come from anyone.
    if faults := target.faults() if target.is_installed else ["missing: all hooks"]:
        raise ScanError(f"FAILED, {'; '.join(faults)}, in {target.path}. Run {target.command_line('install')}.")
    failed = []
    for event, failure in verify(target):
        failed += [event] if failure else []
        yield f"{event:<15}{f'FAILED: {failure}' if failure else 'ok'}"
    if failed:
        raise ScanError(f"{listed(failed, 7)} failed. `slopscan doctor` may name the cause.")
