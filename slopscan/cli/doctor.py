import argparse
from pathlib import Path

from slopscan.cli.hosting import add_host_arguments, project_of, say
from slopscan.errors import ScanError
from slopscan.hosts import HOST_NAMES
from slopscan.hosts.install.diagnosis import general_problems, host_problems
from slopscan.hosts.install.target import Target
from slopscan.hosts.install.targets import default_hosts, target_for
from slopscan.session.workspace import Workspace


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_host_arguments(parser, "those installed, and those that `install` would choose")


def run(arguments: argparse.Namespace) -> int:
    project, workspace = project_of(arguments), Workspace(Path.cwd())
    has_project = workspace.is_repository and workspace.root != Path.home().resolve()
    scopes = [project] if project or not has_project else [None, workspace.root]
    try:
        expected = arguments.host or default_hosts(project)
    except ScanError:
        # Broken settings are reported below, among the general problems.
        expected = []
    healthy = []
    for name in dict.fromkeys(arguments.host or [*HOST_NAMES, *expected]):
        places = [target_for(name, scope) for scope in scopes]
        if name in expected or any(target.is_installed for target in places):
            healthy.append(_examine(name, places))
    general = list(general_problems(workspace.root))
    if not healthy:
        general.insert(0, "missing: no host was found, and no hooks. Run `slopscan install --host HOST`.")
    say("all hosts", general)
    return 0 if all(healthy) and not general else 1


def _examine(name: str, places: list[Target]) -> bool:
    problems = list(host_problems(places))
    say(name, problems or [f"ok: {target.path}" for target in places if target.is_installed])
    return not problems
