"""Drives the real agent hosts against a scripted model, after a real `slopscan install`."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import platformdirs

from corpus.hosts.programs import PROGRAMS
from corpus.hosts.scenarios import SCENARIOS
from slopscan.errors import ScanError

_TOOLS = ("unshare", "ip", "node", "npm", "git")
_NAMESPACE = ["unshare", "--map-root-user", "--net", "--pid", "--kill-child", "--mount-proc"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", action="append", choices=list(PROGRAMS), help="may be repeated (default: all)")
    parser.add_argument("--scenario", action="append", choices=list(SCENARIOS), help="may be repeated (default: all)")
    parser.add_argument("--keep", action="store_true", help="keep each trial's folder, as is done for one that fails")


def run(arguments: argparse.Namespace) -> int:
    if arguments.packages or arguments.held_out:
        raise ScanError("`hosts` uses no packages. Choose with --host and --scenario.")
    if missing := [tool for tool in _TOOLS if not shutil.which(tool)]:
        raise ScanError(f"This needs Linux, and on the PATH: {', '.join(missing)}.")
    trials = [
        (host, name)
        for name in arguments.scenario or SCENARIOS
        for host in arguments.host or PROGRAMS
        if host in (SCENARIOS[name].hosts or PROGRAMS)
    ]
    if not trials:
        raise ScanError("None of those scenarios is for those hosts.")
    modules = _fetch()
    passed = [_attempt(host, name, modules, arguments.keep) for host, name in trials]
    print(f"{sum(passed)} of {len(passed)} trials passed.")
    return 0 if all(passed) else 1


def _fetch() -> Path:
    folder = platformdirs.user_cache_path("slopscan-corpus") / "agent-hosts"
    modules, pins = folder / "node_modules", {program.package: program.version for program in PROGRAMS.values()}
    manifests = {modules / package / "package.json": version for package, version in pins.items()}
    if not all(path.exists() and json.loads(path.read_bytes())["version"] == pin for path, pin in manifests.items()):
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "package.json").write_text(json.dumps({"private": True, "dependencies": pins}))
        if subprocess.run(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], cwd=folder).returncode:
            raise ScanError(f"npm could not install the hosts into {folder}.")
    return modules


def _attempt(host: str, scenario: str, modules: Path, keep: bool) -> bool:
    print(f"{host} {PROGRAMS[host].version}, {scenario}", flush=True)
    scratch = Path(tempfile.mkdtemp(prefix=f"slopscan-{host}-"))
    home = scratch / "home"
    (home / "tmp").mkdir(parents=True)
    own = [] if SCENARIOS[scenario].hides_slopscan else [Path(sys.executable).parent]
    folders = [*own, *(Path(str(shutil.which(tool))).parent for tool in _TOOLS), os.defpath]
    environment = {
        "PATH": os.pathsep.join(dict.fromkeys(map(str, folders))),
        "SHELL": "/bin/bash",
        "HOME": str(home),
        "TMPDIR": str(home / "tmp"),
    }
    command = [*_NAMESPACE, sys.executable, "-m", "corpus.hosts.trial", host, scenario, str(modules), str(scratch)]
    failed = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment).returncode
    if failed or keep:
        print(f"  The home, the repository, the model's requests and the host's output are in {scratch}")
    else:
        shutil.rmtree(scratch)
    return not failed
