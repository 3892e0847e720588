"""Whatever breaks costs as little as it can, and is said."""

import multiprocessing
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace

from slopscan.cli import main, scan
from slopscan.engine import analysis, workers
from slopscan.facts import store
from slopscan.folders import cache_folder
from slopscan.rules.catalogue import all_rules
from slopscan.syntax import build, unit
from tests.samples import TWO_WAYS, parser

FILES = {f"m{n:02}.py": TWO_WAYS for n in range(40)}


def crash():
    os.kill(os.getpid(), signal.SIGKILL)


def hang():
    """Holds the interpreter's lock, as a grammar does."""
    re.match(r"(a*)*b", "a" * 100)


def gorge():
    return bytearray(3_000_000_000)


def refuse():
    raise ImportError("no such grammar")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [(crash, "crashed"), (hang, "ran for more"), (gorge, "MemoryError"), (refuse, "no such grammar")],
)
def test_a_parser_that_fails_costs_one_file(repo, monkeypatch, capsys, fault, cause):
    with monkeypatch.context() as patch:
        patch.setattr(workers, "FILE_SECONDS", 2)
        patch.setattr(
            unit, "parse", lambda source, language: fault() if "17" in source.path else build.parse(source, language)
        )
        repo.write(FILES)
        assert main(["--all", "--root", str(repo.root), "--select=2", "--gate", "--fail-on=error"]) == 2
    output = capsys.readouterr().out
    assert re.search(f"Not fully scanned: m17.py: .*{cause}", output)
    assert "39 warnings" in output
    assert len(repo.found(all=True)) == 40


def test_a_rule_that_raises_spares_the_others(repo, monkeypatch):
    def broken(_):
        raise KeyError("oops")

    rules = [replace(all_rules()["deep-nesting"], check=broken), all_rules()["identical-branches"]]
    monkeypatch.setattr(analysis, "_rules_for", lambda _: rules)
    result = repo.write({"a.py": TWO_WAYS}).scan(all=True, select="2")
    assert len(result.findings) == 1
    assert [(file.reason, file.failed) for file in result.skipped] == [("rule `broken` failed: KeyError('oops')", True)]


def test_workers_also_start_by_spawning(repo, monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none=False: "spawn")
    assert len(repo.write(FILES).found(all=True, jobs=2)) == 40


def test_a_rescan_parses_only_what_changed(repo, monkeypatch):
    repo.write(FILES).found(all=True)
    monkeypatch.setattr(unit, "parse", lambda *_: refuse())
    assert list(repo.write({"m03.py": "x = 1\n"}).skipped(all=True)) == ["m03.py"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"rubbish" * 999,
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"\x78\x01", b"\x78\x02"),
    ],
    ids=["overwritten", "truncated", "flipped"],
)
def test_a_damaged_cache_gives_the_right_findings(repo, damage):
    expected = repo.write({**FILES, "a.py": parser(), "b.py": parser("cents")}).found(all=True)
    (cache,) = cache_folder().iterdir()
    cache.write_bytes(damage(cache.read_bytes()))
    assert repo.found(all=True) == repo.found(all=True) == expected


def test_a_cache_that_cannot_be_written(repo, isolated_user):
    (isolated_user / ".cache").write_text("A file stands where the folder should be.")
    assert len(repo.write(FILES).found(all=True)) == 40


def test_a_cache_on_a_full_disk(repo, monkeypatch):
    monkeypatch.setattr(store, "_SCHEMA", store._SCHEMA + "PRAGMA max_page_count = 1;")
    monkeypatch.setattr(store.Store, "prepare", _only_limited_on_disk(store.Store.prepare))
    assert len(repo.write(FILES).found(all=True)) == 40


def _only_limited_on_disk(prepare):
    def prepared(self):
        prepare(self)
        if not self._database.execute("PRAGMA database_list").fetchone()[2]:
            self._database.execute("PRAGMA max_page_count = 100000")
        return self

    return prepared


def test_the_cache_is_bounded(repo, monkeypatch):
    repo.write(FILES).found(all=True)
    (first,) = cache_folder().iterdir()
    monkeypatch.setattr(store, "MAX_CACHE_BYTES", 1)
    repo.write({"slopscan.toml": "thresholds.deep-nesting = 9"}).found(all=True)
    assert not first.exists()


def test_eight_scans_at_once(repo):
    repo.write({**FILES, "a.py": parser(), "b.py": parser("cents")})
    with ThreadPoolExecutor(8) as pool:
        outputs = set(pool.map(lambda _: repo.run("--all", "--select=2").stdout, range(8)))
    assert outputs == {repo.run("--all", "--select=2", "--no-cache").stdout}
    assert "1 error and 40 warnings" in outputs.pop()


def test_a_fault_of_our_own_is_not_taken_for_findings(repo, monkeypatch, capsys):
    monkeypatch.setattr(scan, "scan_places", lambda *_: refuse())
    assert main(["--all", "--gate", "--root", str(repo.root)]) == 2
    assert "was not done" in capsys.readouterr().err


INTERRUPTED = """
import os, signal, sys
from slopscan.cli import main
from slopscan.facts import store

def interrupted(entries):
    yield from entries[:100]
    {}

add = store.Store.add
store.Store.add = lambda self, entries: add(self, interrupted(entries))
sys.exit(main(["--all", "--jobs=2"]))
"""


@pytest.mark.parametrize(
    ("ending", "status"), [("os.killpg(0, signal.SIGINT)", 130), ("os.kill(os.getpid(), signal.SIGKILL)", -9)]
)
def test_an_end_in_mid_write_leaves_no_worker_and_a_sound_cache(repo, ending, status):
    """The output pipes close only when every worker has gone, so a survivor would hang this test."""
    repo.write({f"m{n}.py": TWO_WAYS for n in range(400)})
    command = [sys.executable, "-c", INTERRUPTED.format(ending)]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, start_new_session=True)
    assert (done.returncode, done.stdout, done.stderr) == (status, b"", b"")
    assert len(repo.found(all=True)) == 400
