import os
import threading
import time

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits

from pyclustrd import CDpca, FactorialKMeans, cluspca, datasets, global_bootclus, tuneclus
from pyclustrd.core import parallel

ECONOMIES = datasets.economies()


def results():
    yield cluspca(ECONOMIES, 7, 4, method="FKM", seed=1).obscoord
    yield CDpca(ECONOMIES, P=7, Q=4, seed=1).Y
    yield FactorialKMeans(7, 4, n_init=200, random_state=1).fit(ECONOMIES).components_
    yield tuneclus(ECONOMIES, [3, 4], [2], nstart=5, seed=1).grid
    yield global_bootclus(ECONOMIES, [3], 2, nboot=3, nstart=5, seed=1).rand


def test_a_dask_cluster_of_processes_gives_the_same_results():
    expected = list(results())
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


@pytest.mark.parametrize("smart", [False, True])
def test_the_number_of_cores_does_not_change_rs_answer(monkeypatch, smart):
    start = np.arange(77) % 7 + 1 if smart else None
    fits = []
    for cores in (1, 16):
        monkeypatch.setattr(parallel, "_cores", lambda cores=cores: cores)
        fits.append((cluspca(ECONOMIES, 7, 4, smartStart=start, seed=2), CDpca(ECONOMIES, P=7, Q=4, seed=2)))
    np.testing.assert_array_equal(fits[0][0].obscoord, fits[1][0].obscoord)
    np.testing.assert_array_equal(fits[0][1].U, fits[1][1].U)


def test_nested_work_stays_on_its_workers_thread():
    def outer(_):
        return set(parallel.run(lambda _: threading.get_ident(), range(3))) == {threading.get_ident()}

    assert parallel.run(outer, range(4)) == [True] * 4


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel.run(lambda number: 1 / number, [2, 1, 0, 1])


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
