"""Independent pieces of work, on threads or on the joblib backend that the user has configured."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from functools import cache, partial
from numbers import Integral
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from pyclustrd.core.arrays import Ints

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
    todo, n_jobs = list(items), check_jobs(n_jobs)
    if len(todo) < 2 or _nested():
        return [_unless_abandoned(function, item) for item in todo]
    with single_blas_thread(), closing(_results(partial(_as_worker, function), todo, n_jobs)) as results:
        return list(_with_progress(results, len(todo), progress))


def check_jobs(n_jobs: Any) -> int | None:
    """As in joblib, -1 means all cores, and -2 all but one."""
    if n_jobs is not None and (isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise ValueError(
            f"n_jobs must be a number of workers, or -1 or None for all cores, but is {n_jobs!r}"
        )
    return None if n_jobs is None else int(n_jobs)


def batches(count: int, work_each: float) -> list[slice]:
    """Split `count` small jobs into the pieces to hand to `run`."""
    work = count * work_each
    for_balance = 1 if _nested() else min(3 * _cores(), work / _SMALLEST_BATCH)
    pieces = int(min(count, max(1, for_balance, work / _LARGEST_BATCH)))
    return [slice(count * piece // pieces, count * (piece + 1) // pieces) for piece in range(pieces)]


def stop_flag() -> Ints:
    """One number, which turns to 1 when this thread's work is abandoned. Long compiled loops watch it."""
    if not hasattr(_thread, "stop"):
        _thread.stop = np.zeros(1, np.int64)
    return _thread.stop


def interruptible(work: float, function: Callable[..., Result], *arguments: Any) -> Result:
    """Call compiled code that watches the `stop_flag`. Python hears Ctrl-C only if another thread runs it."""
    if work < _LARGEST_BATCH or threading.current_thread() is not threading.main_thread():
        return function(*arguments)
    with _helpers(1) as pool:
        _await(future := pool.submit(function, *arguments))
    return future.result()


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
    if stop_flag()[0]:
        raise CancelledError
    return function(item)


def _as_worker(function: Callable[[Item], Result], item: Item) -> Result:
    _thread.working = True
    try:
        with single_blas_thread():  # in another process too, since BLAS rounds by its number of threads
            return function(item)
    finally:
        _thread.working = False


def _results(function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None) -> Any:
    # A joblib call costs about 10 ms, as much as a whole small fit, so it is used only when asked for.
    if joblib := sys.modules.get("joblib"):
        backend = joblib.parallel.get_active_backend(prefer="threads")[0]
        # Inside one of joblib's own workers, as in a grid search, the other cores are taken.
        n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or (1 if backend.nesting_level else None)
        if isinstance(backend, joblib.parallel.SequentialBackend):
            n_jobs = 1
        elif not getattr(backend, "supports_sharedmem", False):
            yield from _on_processes(joblib, backend, function, items, n_jobs or -1)
            return
    n_jobs = check_jobs(n_jobs) or -1
    n_threads = n_jobs if n_jobs > 0 else max(1, _cores() + 1 + n_jobs)
    yield from _on_threads(function, items, n_threads)


def _on_processes(
    joblib: Any, backend: Any, function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int
) -> Iterable[Result]:
    # The "multiprocessing" backend can neither pickle a closure, nor hand results back as they come.
    streams = backend.supports_return_generator
    call = joblib.delayed(function if streams else joblib.wrap_non_picklable_objects(function))
    # Large arrays are shared copy-on-write, since Numba would compile again for read-only ones.
    pool = joblib.Parallel(
        min(n_jobs, len(items)), return_as="generator" if streams else "list", mmap_mode="c"
    )
    return pool(map(call, items))


def _on_threads(
    function: Callable[[Item], Result], items: Sequence[Item], n_threads: int
) -> Iterator[Result]:
    """The caller is one of the threads, since it can begin while the others are still waking."""
    futures: deque[Future[Result]] = deque(Future() for _ in items)
    todo = deque(zip(items, futures, strict=True))

    def work(enough: Callable[[], bool]) -> None:
        while not enough():
            try:
                item, future = todo.popleft()
            except IndexError:
                return
            try:
                future.set_result(function(item))
            except BaseException as error:
                todo.clear()
                future.set_exception(error)
                if not isinstance(error, Exception):  # Ctrl-C does not wait for its turn
                    raise

    with _helpers(n_threads) as pool:  # one is spare, for the caller's `interruptible`
        try:
            for _ in range(min(n_threads, len(items)) - 1):
                pool.submit(work, lambda: False)
            while futures:
                work(futures[0].done)
                _await(futures[0])
                yield futures.popleft().result()
        finally:
            todo.clear()


@contextmanager
def _helpers(count: int) -> Iterator[ThreadPoolExecutor]:
    """The caller keeps its threads, which wake sooner than new ones start. They share its stop flag."""
    stop = stop_flag()
    if getattr(_thread, "process", None) != os.getpid() or _thread.count < count:  # a fork has no threads
        _thread.pool = ThreadPoolExecutor(count, initializer=setattr, initargs=(_thread, "stop", stop))
        _thread.process, _thread.count = os.getpid(), count
    pool = _thread.pool
    try:
        yield pool
    except BaseException:
        stop[0] = 1
        pool.shutdown(wait=False, cancel_futures=True)
        vars(_thread).clear()
        raise


def _await(future: Future[Any]) -> None:
    """Ctrl-C cannot break into an endless wait on Windows, or once polars has been imported."""
    while not future.done():
        wait([future], timeout=0.1)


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
