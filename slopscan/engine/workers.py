"""Analyses files in other processes, so that a grammar that hangs or crashes costs only its file."""

import faulthandler
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from slopscan.facts.store import Packed

FILE_SECONDS = 30.0
_WORKER_BYTES = 2_000_000_000
_BATCH = 8
_Task = tuple[Any, ...]
_Work = Callable[..., Packed]


def run_tasks(work: _Work, tasks: Iterable[_Task], jobs: int) -> Iterator[tuple[_Task, Packed | str]]:
    """Each task with what `work(*task)` returned, or with the cause of its failure."""
    remaining = iter(tasks)
    batches = iter(lambda: list(islice(remaining, _BATCH)), [])
    while True:
        lost: list[_Task] = []
        yield from _run_pool(work, batches, jobs, lost)
        if not lost:
            return
        yield from _run_singly(work, lost)


def _run_singly(work: _Work, tasks: list[_Task]) -> Iterator[tuple[_Task, Packed | str]]:
    """With one worker and one task to a batch, the first task that is lost is the culprit."""
    while tasks:
        lost: list[_Task] = []
        waiting = ([task] for task in tasks)
        yield from _run_pool(work, waiting, 1, lost)
        if lost:
            yield lost[0], f"its parser crashed, or ran for more than {FILE_SECONDS:g} seconds"
        tasks = [*lost[1:], *chain.from_iterable(waiting)]


def _run_pool(
    work: _Work, batches: Iterator[list[_Task]], jobs: int, lost: list[_Task]
) -> Iterator[tuple[_Task, Packed | str]]:
    """Stops when a worker dies, leaving the tasks that were under way in `lost`."""
    waiting = deque(islice(batches, 4 * jobs))
    if not waiting:
        return
    # Forking spares each worker the imports. Elsewhere it is unsafe or missing.
    forks = sys.platform == "linux" and multiprocessing.get_start_method(allow_none=True) != "spawn"
    context = multiprocessing.get_context("fork" if forks else "spawn")
    pool = ProcessPoolExecutor(min(jobs, len(waiting)), context, initializer=_prepare_worker)
    futures: deque[Future[list[Packed | str]]] = deque()
    try:
        while waiting:
            for batch in list(waiting)[len(futures) :]:
                futures.append(pool.submit(_run_batch, work, batch, FILE_SECONDS))
            results = futures.popleft().result()
            yield from zip(waiting.popleft(), results, strict=True)
            waiting.extend(islice(batches, 1))
    except BrokenProcessPool:
        lost += chain.from_iterable(waiting)
    finally:
        pool.shutdown(cancel_futures=True)


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _limit_memory()
    gc.freeze()
    gc.set_threshold(200_000, 2, 2)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(OSError, ValueError):
            inherited = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (inherited + _WORKER_BYTES,) * 2)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_batch(work: _Work, batch: list[_Task], seconds: float) -> list[Packed | str]:
    results: list[Packed | str] = []
    with Path(os.devnull).open("w") as silence:
        for task in batch:
            # This watchdog is a C thread, so it fires even while a grammar holds the interpreter's lock.
            faulthandler.dump_traceback_later(seconds, exit=True, file=silence)
            try:
                results.append(work(*task))
            except Exception as error:
                results.append(f"it could not be parsed: {error!r}")
        faulthandler.cancel_dump_traceback_later()
    return results
