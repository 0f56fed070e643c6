"""Independent pieces of work, on threads or on the joblib backend that the user has configured."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_QUIET_SECONDS = 1.0  # work that ends sooner shows no progress
# Work is counted in multiply-adds. A batch should outweigh the cost of a thread, yet let Ctrl-C in.
_SMALLEST_BATCH, _LARGEST_BATCH = 300_000, 50_000_000
_thread = threading.local()
_blas_lock = threading.Lock()
_blas_limits: list[Any] = []


def run(
    function: Callable[[Item], Result],
    items: Iterable[Item],
    n_jobs: int | None = None,
    progress: str | None = None,
) -> list[Result]:
    """`function` of each item, in order. `n_jobs=None` uses all cores; a nested call runs inline."""
    todo = list(items)
    if len(todo) < 2 or _nested():
        return [_unless_abandoned(function, item) for item in todo]
    with single_blas_thread(), closing(_results(partial(_as_worker, function), todo, n_jobs)) as results:
        return list(_with_progress(results, len(todo), progress))


def batches(count: int, work_each: float) -> list[slice]:
    """Split `count` small jobs into the pieces to hand to `run`."""
    work = count * work_each
    for_balance = 1 if _nested() else min(3 * _cores(), work / _SMALLEST_BATCH)
    pieces = int(min(count, max(1, for_balance, work / _LARGEST_BATCH)))
    return [slice(count * piece // pieces, count * (piece + 1) // pieces) for piece in range(pieces)]


@contextmanager
def single_blas_thread() -> Iterator[None]:
    """BLAS threads spin for a while after each call, on the cores that our own threads need.

    The limit is the whole process's, so the first fit to enter sets it and the last to leave lifts it.
    """
    with _blas_lock:
        _blas_limits.append(_blas_limits[0] if _blas_limits else _blas().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _blas_lock:
            limit = _blas_limits.pop()
            if not _blas_limits:
                limit.restore_original_limits()


@cache
def _blas() -> Any:
    return ThreadpoolController()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _nested() -> bool:
    return getattr(_thread, "working", False)


def _unless_abandoned(function: Callable[[Item], Result], item: Item) -> Result:
    """After Ctrl-C or an error, a worker in the middle of a long job gives up at its next piece."""
    if (abandoned := getattr(_thread, "abandoned", None)) and abandoned.is_set():
        raise CancelledError
    return function(item)


def _as_worker(function: Callable[[Item], Result], item: Item) -> Result:
    _thread.working = True
    try:
        return function(item)
    finally:
        _thread.working = False


def _results(function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None) -> Any:
    # A joblib call costs about 10 ms, as much as a whole small fit, so it is used only when asked for.
    if joblib := sys.modules.get("joblib"):
        backend = joblib.parallel.get_active_backend(prefer="threads")[0]
        # Inside one of joblib's own workers, as in a grid search, the other cores are taken.
        n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or (1 if backend.nesting_level else None)
        if not getattr(backend, "supports_sharedmem", False):
            calls = (joblib.delayed(function)(item) for item in items)
            yield from joblib.Parallel(n_jobs or -1, return_as="generator")(calls)
            return
    n_jobs = n_jobs or -1
    n_threads, abandoned = n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs), threading.Event()
    pool = ThreadPoolExecutor(n_threads, initializer=setattr, initargs=(_thread, "abandoned", abandoned))
    try:
        yield from pool.map(function, items)
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def _with_progress(results: Iterator[Result], total: int, description: str | None) -> Iterator[Result]:
    watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    began = time.monotonic()
    for done, result in enumerate(results, start=1):
        yield result
        if description and watched and done < total and time.monotonic() - began > _QUIET_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            with Progress(console=Console(stderr=True), transient=True) as bar:
                task = bar.add_task(description, total=total, completed=done)
                for remaining in results:
                    bar.advance(task)
                    yield remaining
