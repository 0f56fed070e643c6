import multiprocessing
import os
import signal
import threading
import time

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits

from pyclustrd import CDpca, FactorialKMeans, cluspca, datasets, global_bootclus, kmeans, tuneclus
from pyclustrd.core import parallel

ECONOMIES = datasets.economies()


def results():
    yield cluspca(ECONOMIES, 7, 4, method="FKM", seed=1).obscoord
    yield CDpca(ECONOMIES, P=7, Q=4, seed=1).Y
    yield FactorialKMeans(7, 4, n_init=200, random_state=1).fit(ECONOMIES).components_
    yield tuneclus(ECONOMIES, [3, 4], [2], nstart=5, seed=1).grid
    yield global_bootclus(ECONOMIES, [3], 2, nboot=3, nstart=5, seed=1).rand


@pytest.fixture(scope="module")
def expected():
    return list(results())


def test_a_dask_cluster_of_processes_gives_the_same_results(expected):
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        for wanted, found in zip(expected, results(), strict=True):
            np.testing.assert_array_equal(found, wanted)
        n_tasks = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
        assert n_tasks >= len(expected)
        assert os.getpid() not in parallel.run(lambda _: os.getpid(), range(4))


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
@pytest.mark.parametrize("backend", ["sequential", "threading", "loky", "multiprocessing"])
def test_each_of_joblibs_backends_gives_the_same_results(backend, expected):
    with joblib.parallel_config(backend=backend, n_jobs=2):
        for wanted, found in zip(expected, results(), strict=True):
            np.testing.assert_array_equal(found, wanted)
        workers = set(
            parallel.run(lambda _: time.sleep(0.02) or (os.getpid(), threading.get_ident()), range(4))
        )
    assert {process == os.getpid() for process, _ in workers} == {backend in ("sequential", "threading")}
    assert len(workers) == 1 or backend != "sequential"


@pytest.mark.parametrize("n_jobs", [0, 1.5, "two", True, float("nan")])
@pytest.mark.parametrize("n_items", [0, 1, 3])
def test_a_nonsensical_n_jobs_is_named(n_jobs, n_items):
    with pytest.raises(ValueError, match="n_jobs must be"):
        parallel.run(abs, range(n_items), n_jobs)


LONG_FITS = {
    "one start": lambda table: cluspca(table, 20, 8, method="FKM", nstart=1, seed=1),
    "many starts": lambda table: cluspca(table, 20, 8, method="FKM", nstart=4, seed=1),
    "CDpca": lambda table: CDpca(table, P=20, Q=8, r=1, tol=0, maxit=10**6, seed=1),
    "Hartigan-Wong": lambda table: kmeans(table, 20, 10**6, seed=1),
    "Lloyd": lambda table: kmeans(table, 20, 10**6, algorithm="Lloyd", seed=1),
    "MacQueen": lambda table: kmeans(table, 20, 10**6, algorithm="MacQueen", seed=1),
}


@pytest.mark.skipif(os.name == "nt", reason="a signal to one's own process ends it there")
@pytest.mark.filterwarnings("ignore:k-means")
@pytest.mark.parametrize("fit", LONG_FITS.values(), ids=LONG_FITS)
def test_ctrl_c_stops_a_fit_and_its_threads_and_spoils_no_later_one(monkeypatch, fit):
    """The signal comes once the compiled code is under way. Left alone, most would run for many seconds."""
    table, call, began = np.random.default_rng(0).normal(size=(300_000, 12)), parallel.interruptible, []
    before, threads = fit(table[:300]).solution.labels, set(threading.enumerate())

    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    signal.siginterrupt(signal.SIGINT, False)  # as importing polars does
    monkeypatch.setattr(parallel, "_thread", threading.local())  # so that the fit starts threads of its own

    def signalling(*arguments):
        if not began:
            began.append(time.process_time())
            threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
        return call(*arguments)

    monkeypatch.setattr(parallel, "interruptible", signalling)
    with pytest.raises(KeyboardInterrupt):
        fit(table)
    for thread in set(threading.enumerate()) - threads:
        thread.join()
    assert time.process_time() - began[0] < 1.5  # processor time, which a busy machine does not stretch
    np.testing.assert_array_equal(fit(table[:300]).solution.labels, before)


@pytest.mark.parametrize("smart", [False, True])
def test_the_number_of_cores_does_not_change_rs_answer(monkeypatch, smart):
    start = np.arange(77) % 7 + 1 if smart else None
    fits = []
    for cores in (1, 16):
        monkeypatch.setattr(parallel, "_cores", lambda cores=cores: cores)
        fits.append((cluspca(ECONOMIES, 7, 4, smartStart=start, seed=2), CDpca(ECONOMIES, P=7, Q=4, seed=2)))
    np.testing.assert_array_equal(fits[0][0].obscoord, fits[1][0].obscoord)
    np.testing.assert_array_equal(fits[0][1].U, fits[1][1].U)


@pytest.mark.skipif(os.name == "nt", reason="no fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_a_forked_process_starts_threads_of_its_own():
    assert parallel.run(abs, [-1, -2]) == [1, 2]
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(parallel.run, (abs, [-3, -4])).get(timeout=20) == [3, 4]


def test_nested_work_stays_on_its_workers_thread():
    def outer(_):
        return set(parallel.run(lambda _: threading.get_ident(), range(3))) == {threading.get_ident()}

    assert parallel.run(outer, range(4)) == [True] * 4


def test_the_caller_works_beside_its_threads():
    barrier = threading.Barrier(3, timeout=20)
    workers = parallel.run(lambda _: (barrier.wait(), threading.get_ident())[1], range(3), n_jobs=3)
    assert threading.get_ident() in workers


def test_the_first_error_in_the_order_of_the_items_is_raised():
    def fail(number):
        time.sleep(0.05 * (number == 0))
        raise ValueError(f"item {number}")

    with pytest.raises(ValueError, match="item 0"):
        parallel.run(fail, range(6), n_jobs=3)


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel.run(lambda number: 1 / number, [2, 1, 0, 1])
    assert parallel.run(lambda _: parallel.stop_flag()[0], range(4)) == [0] * 4


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_in_a_terminal(monkeypatch, capsys, terminal):
    monkeypatch.setattr(parallel, "_QUIET_SECONDS", -1)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    assert parallel.run(abs, [-1, -2, -3], progress="Counting") == [1, 2, 3]
    assert ("Counting" in capsys.readouterr().err) == terminal


def test_joblibs_n_jobs_limits_the_threads():
    with joblib.parallel_config(n_jobs=1):
        assert len(set(parallel.run(lambda _: time.sleep(0.01) or threading.get_ident(), range(6)))) == 1


def test_overlapping_fits_give_blas_its_threads_back():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before, first, second = counts(), parallel.single_blas_thread(), parallel.single_blas_thread()
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert counts() == before
