"""Real payloads, damaged from a seed: whatever arrives, a hook gives an answer that its host can take."""

import io
import json
import random
import sys
from pathlib import Path

import pytest

from slopscan.cli.hook import answer
from slopscan.hosts import HOST_NAMES, host_named
from slopscan.hosts.setup import Sample
from slopscan.session.events import SILENCE, Answer, Event

RECORDED = Path(__file__).parent / "payloads"
JUNK = (None, True, 7, -1e300, "", "{", "\0\ud800", "x" * 5000, [], [None], [{}], {}, {"command": 3, "path": []})
QUICK = (Event.PRE_EDIT, Event.PRE_SHELL, Event.POST_TOOL)


def damaged(value, rng):
    if rng.random() < 0.08:
        return rng.choice(JUNK)
    if isinstance(value, dict):
        return {key: damaged(member, rng) for key, member in value.items() if rng.random() > 0.05}
    return [damaged(item, rng) for item in value] if isinstance(value, list) else value


def encoded(payload, rng):
    data = json.dumps(payload).encode()
    return rng.choice([data] * 12 + [b"\xef\xbb\xbf" + data, data[: len(data) // 2], data.decode().encode("utf-16")])


def shape(stdout):
    def blanked(value):
        if isinstance(value, dict):
            return {key: blanked(member) for key, member in value.items()}
        return value if value in ("deny", "block", "allow", True) else type(value)

    return blanked(json.loads(stdout)) if stdout.startswith("{") else bool(stdout)


@pytest.mark.parametrize("name", HOST_NAMES)
def test_no_payload_makes_a_hook_fail_or_give_an_invalid_answer(repo, monkeypatch, capfd, name):
    repo.commit({"slopscan.toml": 'protected = ["greet.py"]\ngate.deny = ["echo original"]'})
    monkeypatch.chdir(repo.root)
    rng, host, root = random.Random(name), host_named(name), str(repo.root)
    files = sorted(RECORDED.glob(f"{name}/*.json"))
    recorded = [json.loads(file.read_text().replace("/home/user/project", root)) for file in files]
    denials = 0
    for event in (*Event, *Event, *QUICK * 15):
        tool = "Bash" if event is Event.PRE_SHELL else "Write"
        own = host.setup.payload(Sample(event, root, "Go", tool, {"command": "echo original", "file_path": "greet.py"}))
        payload = damaged(rng.choice([own, rng.choice(recorded or [own])]), rng)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(encoded(payload, rng))))
        status = answer([event, "--host", name])
        out, err = capfd.readouterr()

        possible = [SILENCE, Answer(context="R"), Answer(follow_up="R")]
        if event in (Event.PRE_EDIT, Event.PRE_SHELL):
            possible = [SILENCE, Answer(deny="R")]
        seen = payload if isinstance(payload, dict) else {}
        replies = [host.write(event, one, seen) for one in possible]
        assert (status, shape(out), bool(err)) in [(one.status, shape(one.stdout), bool(one.stderr)) for one in replies]
        denials += "slopscan: " in out + err
    assert denials
