"""How good the default search's optima are."""

import statistics
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

from benchmarks import data as tables
from benchmarks import planted
from benchmarks.estimators import ESTIMATORS, excess, fit, planted_loss, warm_up
from benchmarks.known import KNOWN
from benchmarks.measure import duration, loss, timed
from benchmarks.same_call import Row, r_fit
from pyclustrd import ReducedKMeans, datasets
from pyclustrd.core.arrays import Floats
from pyclustrd.parity.ported import scoring

_R_DEFAULT_STARTS = {"RKM": 100, "FKM": 100, "CDPCA": 30}
_MARGINS = {"RKM": 0.0002, "FKM": 0.01, "CDPCA": 0.002}
_N_TABLES = 100


def held_out() -> Iterator[Row]:
    """The default search on 100 held-out tables, against one descent from the planted partition"""
    return _against_planted(planted.HELD_OUT)


def tuning() -> Iterator[Row]:
    """The default search on 100 tables of the kind that it was tuned on"""
    return _against_planted(planted.TUNING)


def _against_planted(family: planted.Family) -> Iterator[Row]:
    warm_up()
    results: dict[str, list[tuple[float, float, str]]] = {method: [] for method in ESTIMATORS}
    for table in map(family.table, range(_N_TABLES)):
        for method, found in results.items():
            ours = fit(method, table.data, table.n_clusters, table.n_axes, random_state=0)
            target = planted_loss(method, table.data, table.labels, table.n_axes)
            found.append((excess(ours.loss, target), ours.seconds, str(table)))
    for method, found in results.items():
        margin = _MARGINS[method]
        misses = [f"{name}: {gap:.2%} worse" for gap, _, name in found if gap > margin]
        yield {
            "method": method,
            "margin": f"{margin:.2%}",
            "as good": _N_TABLES - len(misses),
            "of which better": sum(gap < -margin for gap, _, _ in found),
            "median time": duration(statistics.median(seconds for _, seconds, _ in found)),
            "misses": "; ".join(misses),
        }


def _kmeans_tables() -> Iterator[tuple[str, Floats, int]]:
    random = np.random.default_rng(11)
    for n_rows, n_columns, k in ((300, 4, 6), (5000, 6, 50), (100_000, 3, 50), (20_000, 30, 12)):
        yield "clean clusters", tables.among_noise(n_rows, n_columns, k, n_columns)[0], k
    for n_rows, n_columns, k, n_rare, reach in ((200_000, 3, 6, 10, 300), (50_000, 12, 8, 25, 40)):
        data = tables.among_noise(n_rows, n_columns, k - 2, n_columns)[0]
        for rows in random.choice(n_rows, (2, n_rare), replace=False):
            data[rows] = reach * random.standard_normal(n_columns) + random.normal(size=(n_rare, n_columns))
        yield f"two clusters of {n_rare} rows", data, k
    data = np.zeros((40_000, 4))
    data[:60] = random.exponential(size=(60, 4))
    yield "all but 60 rows equal", data, 8
    yield "ratings, many rows equal", random.binomial(4, 0.6, (30_000, 3)).astype(float), 12
    yield "skewed", random.lognormal(size=(30_000, 5)), 20
    yield "structureless", random.standard_normal((50_000, 5)), 10


def kmeans() -> Iterator[Row]:
    """Reduced k-means with all axes kept, against scikit-learn's KMeans(n_init=10)"""
    warm_up()
    for name, data, k in _kmeans_tables():
        scaled = scoring.standardise(data)
        models = ReducedKMeans(k, data.shape[1], random_state=0), KMeans(k, n_init=10, random_state=0)
        seconds = [timed(partial(model.fit, scaled), repeats=1)[0] for model in models]
        ours, theirs = (((scaled - scoring.fitted(scaled, model.labels_)) ** 2).sum() for model in models)
        yield {
            "data": f"{name}, {len(data):,} x {data.shape[1]}",
            "clusters": k,
            "scikit-learn": f"{theirs:.7g} in {duration(seconds[1])}",
            "pyclustrd": f"{ours:.7g} in {duration(seconds[0])}",
            "ratio of objectives": f"{ours / theirs:.4f}",
        }


def economies() -> Iterator[Row]:
    """The default estimators on the economies, 7 clusters in 4 dimensions, over 20 seeds"""
    warm_up()
    data = datasets.economies().to_numpy()
    for method, best_known in (("RKM", 133.273032), ("FKM", 3.863957), ("CDPCA", -632.5264)):
        fits = [fit(method, data, 7, 4, random_state=seed) for seed in range(20)]
        theirs = r_fit(method, data, 7, 4, _R_DEFAULT_STARTS[method])
        seconds, digits = statistics.median(ours.seconds for ours in fits), 4 if method == "CDPCA" else 6
        yield {
            "method": method,
            "best known": abs(best_known),
            "seeds that reach it": sum(round(ours.loss, digits) <= best_known for ours in fits),
            "median time": duration(seconds),
            "R's default call": f"{abs(loss(method, data, theirs.labels, theirs.loadings)):.7g}",
            "R's time": duration(theirs.seconds),
            "times faster": round(theirs.seconds / seconds),
        }


def real_data() -> Iterator[Row]:
    """Default estimators on real data, 5 seeds each, against R's default call and the best known value"""
    warm_up()
    for name, (data, k, d) in tables.real().items():
        for method, known in KNOWN[name].items():
            theirs, best = (-value if method == "CDPCA" else value for value in known)
            fits = [fit(method, data, k, d, random_state=seed) for seed in range(5)]
            losses = [float(f"{ours.loss:.7g}") for ours in fits]
            news = f", but {abs(min(losses))} was found: update known.py" if min(losses) < best else ""
            yield {
                "data": f"{name} {len(data)} x {data.shape[1]}",
                "model": f"{method} {k} x {d}",
                "R": abs(theirs),
                "best known": f"{abs(best)}{news}",
                "as good as R": sum(ours <= theirs for ours in losses),
                "at the best": sum(ours <= min(best, *losses) for ours in losses),
                "median time": duration(statistics.median(ours.seconds for ours in fits)),
            }


def known_values() -> Iterator[Row]:
    """R's default call and a 100-fold search on the real data, beside the stored values"""
    for name, (data, k, d) in tables.real().items():
        for method, known in KNOWN[name].items():
            effort = 100 * fit(method, data, k, d, random_state=0).model.n_descents_
            theirs = r_fit(method, data, k, d, _R_DEFAULT_STARTS[method])
            yield {
                "data": name,
                "method": method,
                "R": f"{abs(loss(method, data, theirs.labels, theirs.loadings)):.7g}",
                "best": f"{abs(fit(method, data, k, d, n_init=effort, random_state=99).loss):.7g}",
                "stored": known,
            }
