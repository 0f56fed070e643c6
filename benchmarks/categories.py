"""Categorical and mixed data: against R, against the kmodes package, and on a million rows."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import pyclustrd
from benchmarks.measure import duration, in_r, timed
from benchmarks.same_call import Row
from pyclustrd.core.arrays import Ints

_CLUSTERS, _AXES, _LEVELS = 4, 3, 5
_TABLES = 3  # for each comparison with kmodes
_EFFORTS = ("auto", 4)


def planted(n_rows: int, n_factors: int, n_numeric: int, seed: int) -> tuple[pd.DataFrame, Ints]:
    """Every other column is noise. In the other factors, half the rows are given their cluster's level."""
    random = np.random.default_rng(seed)
    truth, columns = random.integers(_CLUSTERS, size=n_rows), {}
    for number in range(n_factors):
        codes = random.integers(_LEVELS, size=n_rows)
        if number % 2 == 0:
            codes = np.where(random.random(n_rows) < 0.5, random.permutation(_LEVELS)[truth], codes)
        columns[f"q{number}"] = pd.Categorical.from_codes(codes, range(_LEVELS))
    for number in range(n_numeric):
        columns[f"x{number}"] = (
            random.normal(size=n_rows) + (number % 2 == 0) * random.permutation(_CLUSTERS)[truth]
        )
    return pd.DataFrame(columns), truth


def categories_in_r() -> Iterator[Row]:
    """`clusmca` and `cluspcamix` against R: the same call, warm"""
    # One start of R's cluspcamix takes seconds from 700 rows.
    for n_rows, n_factors, starts, mixed_starts in (
        (200, 10, 100, 100),
        (2000, 20, 100, 2),
        (20_000, 20, 4, 0),
    ):
        for method in ("clusCA", "iFCB", "MCAk", "mixedRKM", "mixedFKM"):
            name = "cluspcamix" if method.startswith("mixed") else "clusmca"
            count = starts if name == "clusmca" else mixed_starts
            if not count:
                continue
            table = planted(n_rows, n_factors, 4 * (name == "cluspcamix"), seed=n_rows)[0]
            call = partial(getattr(pyclustrd, name), table, _CLUSTERS, _AXES, method, nstart=count, seed=1)
            call()
            seconds, ours = timed(call, repeats=9)
            in_rs = f"clustrd::{name}(x[1:%d, ], {_CLUSTERS}, {_AXES}, '{method}', nstart = %d, seed = 1)"
            warm_up = f"{{x[1:{n_factors}] <- lapply(x[1:{n_factors}], factor); {in_rs % (100, 2)}}}"
            theirs = in_r(
                table.to_numpy(float), f"list(cluster = {in_rs % (n_rows, count)}$cluster)", warm_up
            )
            agreement = adjusted_rand_score(ours.cluster, theirs.labels)
            other = f"adjusted Rand {agreement:.2f}" + (" (R's is wrong)" if method == "mixedFKM" else "")
            yield {
                "data": f"{n_rows:,} x {table.shape[1]}",
                "call": f"{method}, {count} starts",
                "R": duration(theirs.seconds),
                "pyclustrd": duration(seconds),
                "times faster": round(theirs.seconds / seconds),
                "answer": "same" if agreement == 1 else other,
            }


def kmodes() -> Iterator[Row]:
    """`ReducedKMeans` against k-modes and k-prototypes with their defaults: means over planted tables"""
    # By default k-modes makes one start, and k-prototypes ten. Both use one core.
    from kmodes.kmodes import KModes
    from kmodes.kprototypes import KPrototypes

    for n_rows, n_factors, n_numeric in ((300, 12, 0), (2000, 20, 0), (300, 8, 4), (1000, 12, 4)):
        results = []
        for seed in range(_TABLES):
            table, truth = planted(n_rows, n_factors, n_numeric, seed)
            values = table.to_numpy(float)
            if n_numeric:
                values[:, n_factors:] /= values[:, n_factors:].std(axis=0)
                peer = KPrototypes(_CLUSTERS, random_state=0)
                theirs = partial(peer.fit_predict, values, categorical=list(range(n_factors)))
            else:
                theirs = partial(KModes(_CLUSTERS, random_state=0).fit_predict, values.astype(int))
            models = [pyclustrd.ReducedKMeans(_CLUSTERS, _AXES, n_init=n, random_state=0) for n in _EFFORTS]
            calls = [theirs, *(partial(model.fit_predict, table) for model in models)]
            if seed == 0:
                models[0].fit(table)  # compiles
            runs = [timed(call, repeats=3) for call in calls]
            results.append([(seconds, adjusted_rand_score(truth, labels)) for seconds, labels in runs])
        (their_time, their_rand), *ours = np.mean(results, axis=0)
        for effort, (our_time, our_rand) in zip(_EFFORTS, ours, strict=True):
            yield {
                "data": f"{n_rows:,} rows, {n_factors} factors, {n_numeric} numeric",
                "`n_init`": effort,
                "adjusted Rand": f"{our_rand:.2f}",
                "kmodes's": f"{their_rand:.2f}",
                "time": duration(our_time),
                "kmodes's time": duration(their_time),
                "times faster": round(their_time / our_time, 1),
            }


def million_categories() -> Iterator[Row]:
    """1,000,000 rows of 20 five-level factors, in 4 clusters and 3 dimensions"""
    table, truth = planted(1_000_000, 20, 0, seed=0)
    fits = {
        f"{method}, 2 starts": partial(pyclustrd.clusmca, nclus=_CLUSTERS, method=method, nstart=2, seed=1)
        for method in ("clusCA", "iFCB", "MCAk")
    }
    fits["mixedRKM, 2 starts"] = partial(pyclustrd.cluspcamix, nclus=_CLUSTERS, nstart=2, seed=1)
    fits["ReducedKMeans"] = pyclustrd.ReducedKMeans(_CLUSTERS, random_state=0).fit
    for name, fit in fits.items():
        fit(table[:50_000])
        tracemalloc.start()
        seconds, found = timed(partial(fit, table), repeats=1)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield {
            "call": name,
            "time, while memory is traced": duration(seconds),
            "memory beyond the input": f"{peak / 1e6:.0f} MB",
            "adjusted Rand": f"{adjusted_rand_score(truth, found.solution.labels):.2f}",
        }
