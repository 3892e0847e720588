"""One host through one scenario. It runs as the first process of a namespace, so all that it starts ends with it."""

import os
import pty
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from corpus.hosts.model import Reply, ScriptedModel
from corpus.hosts.programs import PROGRAMS, SERVER_PORT, Program
from corpus.hosts.scenarios import PROMPT, SCENARIOS, Action, Run, Scenario, Write
from slopscan.folders import write_atomically
from slopscan.session.log import recent_failures
from slopscan.source.git import Git

_HOST_SECONDS = 120
_QUIET_SECONDS = 8
"""How long a server must leave the model alone before the agent counts as let go."""


def main(host: str, scenario_name: str, modules: Path, scratch: Path) -> int:
    if os.getpid() != 1 or not Path.home().is_relative_to(scratch):
        sys.exit("A trial needs its own namespace and home. Run `python -m corpus hosts`.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    program, scenario, root = PROGRAMS[host], SCENARIOS[scenario_name], scratch / "repository"
    _prepare(host, scenario, root)
    model = ScriptedModel(program.stream, [_reply(program, step.action, root) for step in scenario.steps])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    ended = _drive(program, modules, root, model, len(scenario.steps))
    (scratch / "requests.jsonl").write_text("\n".join(model.requests), encoding="utf-8")
    checks = [("the host ended without an error", ended), *_checks(scenario, model.requests, root)]
    for claim, holds in checks:
        print(f"  {'ok' if holds else 'FAILED':<8}{claim}")
    return 0 if all(holds for _, holds in checks) else 1


def _prepare(host: str, scenario: Scenario, root: Path) -> None:
    for folder, files in ((root, scenario.files), (Path.home(), PROGRAMS[host].home_files | scenario.home_files)):
        for name, text in files.items():
            write_atomically(folder / name, text.encode())
    git, slopscan = Git(root), [sys.executable, "-m", "slopscan"]
    git.run("init", "--quiet")
    for options in scenario.install:
        subprocess.run(
            [*slopscan, "install", "--host", host, *options], cwd=root, check=True, stdout=subprocess.DEVNULL
        )
    git.run("add", "--all")
    git.run("-c", "user.name=Trial", "-c", "user.email=trial@example.com", "commit", "--message", "Start")
    if scenario.typed:
        _, terminal = pty.openpty()
        subprocess.run([*slopscan, *scenario.typed], cwd=root, check=True, stdin=terminal, stdout=subprocess.DEVNULL)


def _reply(program: Program, action: Action, root: Path) -> Reply:
    if isinstance(action, Write):
        return program.write(str(root / action.path), action.text)
    return program.run(action.command) if isinstance(action, Run) else action.text


def _drive(program: Program, modules: Path, root: Path, model: ScriptedModel, steps: int) -> bool:
    executable = str(min(modules.glob(program.executable), key=lambda path: len(str(path))))
    start = ["node", executable] if executable.endswith(".js") else [executable]
    variables = {name: value.replace("{url}", model.url) for name, value in program.variables.items()}
    with (root.parent / "host.log").open("wb") as log:

        def launch(words: list[str]) -> subprocess.Popen[bytes]:
            command = [*start, *(word.replace("{url}", model.url) for word in words)]
            environment = {**os.environ, **variables}
            return subprocess.Popen(
                command, cwd=root, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

        if program.server:
            launch(program.server)
            _wait_until(_is_listening)
        host = launch([*program.arguments, PROMPT])
        _wait_until(lambda: host.poll() is not None)
        if program.server and host.poll() == 0:
            _wait_until(lambda: len(model.requests) >= steps)
            time.sleep(_QUIET_SECONDS)
        return host.poll() == 0


def _is_listening() -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", SERVER_PORT)) == 0


def _wait_until(holds: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _HOST_SECONDS
    while not holds() and time.monotonic() < deadline:
        time.sleep(0.1)


def _checks(scenario: Scenario, requests: list[str], root: Path) -> Iterator[tuple[str, bool]]:
    """Each request repeats the conversation so far, so a text is new when it occurs more often than before."""
    padded = ["", *requests, *[""] * len(scenario.steps)]
    for number, step in enumerate(scenario.steps, 1):
        for text in step.told:
            yield f"request {number} brings: {text}", padded[number].count(text) > padded[number - 1].count(text)
    for name, exists in scenario.exists.items():
        yield f"{name} was {'written' if exists else 'not written'}", (root / name).exists() == exists
    yield f"let go after {len(scenario.steps)} requests (saw {len(requests)})", len(requests) == len(scenario.steps)
    failures = recent_failures(1)
    yield " ".join(["no hook logged a failure", *failures]), not failures


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], Path(sys.argv[3]), Path(sys.argv[4])))
