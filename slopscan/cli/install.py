import argparse
from collections.abc import Iterator
from functools import partial

from slopscan.cli.hosting import add_host_arguments, attempt, project_of
from slopscan.errors import ScanError
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.git_hook import GitHook
from slopscan.hosts.install.ledger import Ledger, opened_ledger
from slopscan.hosts.install.skills import install_skills
from slopscan.hosts.install.target import Target
from slopscan.hosts.install.targets import default_hosts, repository_root, targets_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_host_arguments(parser, "those in the `hosts` setting, else those found")
    parser.add_argument("--git-hook", action="store_true", help="add a pre-commit hook, and no host but those named")


def run(arguments: argparse.Namespace) -> int:
    project = project_of(arguments)
    git_hook = GitHook(repository_root("--git-hook")) if arguments.git_hook else None
    targets = targets_for(arguments.host or ([] if git_hook else default_hosts(project)), project)
    if not (targets or git_hook):
        raise ScanError(f"No agent host was found. Name one with --host: {', '.join(HOST_NAMES)}.")
    with opened_ledger() as ledger:
        done = [attempt(target.host.name, partial(_install, target, ledger)) for target in targets]
        if any(done):
            print(f"Restart the host to load its hooks. `slopscan verify{' --project' if project else ''}` tries them.")
        if git_hook:
            done.append(attempt("git", lambda: [f"{_outcome(git_hook.install(ledger))} {git_hook.path}"]))
    return 0 if all(done) else 2


def _install(target: Target, ledger: Ledger) -> Iterator[str]:
    yield f"{_outcome(target.install(ledger))} {target.path}"
    yield from install_skills(target.skills, ledger)
    yield f"Skills are in {target.skills}"
    yield from filter(None, (target.setup.project_trust if target.in_project else "", target.setup.trust))


def _outcome(has_changed: bool) -> str:
    return "Installed in" if has_changed else "Up to date in"
