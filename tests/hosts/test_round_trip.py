"""Install and uninstall against settings files of every shape and layout, made from a seed."""

import json
import random

import pytest

from slopscan.hosts.install.document import Document
from slopscan.hosts.install.ledger import Ledger
from slopscan.hosts.install.targets import target_for

HOSTS = ("claude-code", "cursor", "gemini", "devin", "kiro", "codex", "copilot", "windsurf")
GAPS = ("", "", " ", "\n", "\n  ", "\r\n\t", " // a, b] \n", "// c\r", "/* } , */", '\n// "x\n  ')
SCALARS = (1.5, None, True, "é \u2028 \\", "http://x/*y*/", ",]", "slopscan hook stop --host cursor", [], {})


def written(value, rng, gaps):
    if not isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    is_object = isinstance(value, dict)
    items = [
        rng.choice(gaps)
        + (f"{json.dumps(item)}{rng.choice(gaps)}:{rng.choice(gaps)}" if is_object else "")
        + written(value[item] if is_object else item, rng, gaps)
        + rng.choice(gaps)
        for item in value
    ]
    inside = ",".join(items) + ("," if items and rng.random() < 0.3 else "") + rng.choice(gaps)
    return f"{{{inside}}}" if is_object else f"[{inside}]"


def settings_for(target, rng):
    value = {f"key{number}": rng.choice(SCALARS) for number in range(rng.randrange(3))}
    if rng.random() < 0.4:
        value |= target.setup.required | {"env": rng.choice(({}, {"A": "1"}, {"CLAUDE_CODE_STOP_HOOK_BLOCK_CAP": "3"}))}
    for hook in rng.sample(target.setup.hooks, rng.randrange(4)):
        *path, last = target.setup.list_keys(hook, target.in_project)
        parent = value.setdefault(path[0], {}) if path else value
        foreign = ({"command": rng.choice(SCALARS)}, {"hooks": [{"command": "a"}, {"command": "b"}]}, {"hooks": []})
        parent[last] = rng.sample(foreign, rng.randrange(3))
    gaps = rng.sample(GAPS, rng.randrange(1, 5))
    return (rng.choice(("", "\ufeff")) + rng.choice(gaps) + written(value, rng, gaps) + rng.choice(gaps)).encode()


def is_subsequence(part, whole):
    remaining = iter(whole)
    return all(byte in remaining for byte in part)


@pytest.fixture(params=range(120))
def case(request, tmp_path):
    rng = random.Random(request.param)
    target = target_for(rng.choice(HOSTS), rng.choice((None, tmp_path)))
    original = settings_for(target, rng)
    target.path.parent.mkdir(parents=True)
    target.path.write_bytes(original)
    return target, original, Ledger()


def test_any_settings_file_comes_back_byte_for_byte(case):
    target, original, ledger = case
    assert target.install(ledger)
    installed = target.path.read_bytes()
    assert is_subsequence(original, installed)
    assert target.faults() == []
    assert not target.install(ledger)
    target.uninstall(ledger)
    assert target.path.read_bytes() == original

    target.install(ledger)
    target.path.write_bytes(Document(installed.decode()).adding((), "kept", "later").text.encode())
    target.uninstall(ledger)
    before, after = (Document(content.decode()).value for content in (original, target.path.read_bytes()))
    assert not target.is_installed
    assert filled(after) == filled(target.setup.required | before | {"later": "kept"})


def filled(value):
    """Without empty lists and objects, which mean nothing to a host."""
    if not isinstance(value, dict):
        return value
    return {key: filled(member) for key, member in value.items() if filled(member) not in ([], {})}


@pytest.mark.parametrize("text", ["[1, // one\n 2]", "[1 // one\n ,2]"])
def test_removing_the_last_item_keeps_the_line_break_that_ends_a_comment(text):
    assert Document(text).removing((1,)).text == "[1 // one\n ]"
