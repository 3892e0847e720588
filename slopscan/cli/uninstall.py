import argparse
from collections.abc import Iterator
from functools import partial

from slopscan.cli.hosting import add_host_arguments, attempt, project_of
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.git_hook import GitHook
from slopscan.hosts.install.ledger import Ledger, opened_ledger
from slopscan.hosts.install.skills import uninstall_skills
from slopscan.hosts.install.target import Target
from slopscan.hosts.install.targets import repository_root, targets_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_host_arguments(parser, "all")
    parser.add_argument("--git-hook", action="store_true", help="remove the pre-commit hook, and only the hosts named")


def run(arguments: argparse.Namespace) -> int:
    project = project_of(arguments)
    git_hook = GitHook(repository_root("--git-hook")) if arguments.git_hook else None
    targets = targets_for(arguments.host or ([] if git_hook else HOST_NAMES), project)
    everyone = targets_for(HOST_NAMES, project)
    with opened_ledger() as ledger:
        removed: list[Target | GitHook] = []
        done = [attempt(one.host.name, partial(_remove, one, ledger, removed)) for one in targets]
        for home in dict.fromkeys(target.skills for target in targets):
            done.append(
                attempt("skills", partial(_remove_skills, [one for one in everyone if one.skills == home], ledger))
            )
        if git_hook:
            done.append(attempt("git", partial(_remove, git_hook, ledger, removed)))
    if all(done) and not removed:
        print("No hooks were installed there.")
    return 0 if all(done) else 2


def _remove(hooks: Target | GitHook, ledger: Ledger, removed: list[Target | GitHook]) -> Iterator[str]:
    if hooks.is_installed:
        hooks.uninstall(ledger)
        removed.append(hooks)
        yield f"Removed from {hooks.path}"


def _remove_skills(sharers: list[Target], ledger: Ledger) -> Iterator[str]:
    """Several hosts read one folder of skills, which stays until the last of them goes."""
    if not any(target.is_installed for target in sharers):
        yield from uninstall_skills(sharers[0].skills, ledger)
