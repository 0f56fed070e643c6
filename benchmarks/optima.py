"""The estimators: how good their optima are, and how soon they reach them."""

import math
import statistics
import subprocess
import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import data as tables
from benchmarks.measure import R_LIMIT, RFit, as_good, duration, in_r, loss, timed
from benchmarks.same_call import Row, r_fit
from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans, datasets
from pyclustrd.core.arrays import Floats

ESTIMATORS: dict[str, Any] = {"RKM": ReducedKMeans, "FKM": FactorialKMeans, "CDPCA": CDPCA}
_R_DEFAULT_STARTS = {"RKM": 100, "FKM": 100, "CDPCA": 30}
_PEER_SECONDS = 20  # drclust gets fewer than 100 starts where those would take longer than this


def _fit(method: str, data: Floats, k: int, d: int, **options: Any) -> tuple[float, float, Any]:
    """The seconds, the loss and the fitted estimator."""
    seconds, model = timed(partial(ESTIMATORS[method](k, d, **options).fit, data), repeats=1)
    return seconds, loss(method, data, model.labels_, model.components_.T), model


def _warm_up() -> None:
    for method in ESTIMATORS:
        _fit(method, datasets.economies().to_numpy(), 3, 2, n_init=20)


def _tandem(data: Floats, k: int) -> Any:
    return make_pipeline(StandardScaler(), PCA(4), KMeans(k, n_init=10, random_state=0)).fit(data)


def _time_to(target: float, limit: float, method: str, data: Floats, k: int, seed: int) -> float:
    """The time of the first fit with n_init = 1, 2, 4, ... that is as good; infinite past `limit`."""
    for power in range(20):
        seconds, reached, _ = _fit(method, data, k, 4, n_init=2**power, random_state=seed)
        if as_good(reached, target):
            return seconds
        if seconds > limit:
            break
    return math.inf


def _drclust(function: str, method: str, data: Floats, k: int) -> tuple[int, float, float]:
    """The starts that it was given, its seconds and its loss."""

    def fit(starts: int, seed: int, limit: float = R_LIMIT) -> RFit:
        call = f"{{set.seed({seed}); drclust::{function}(X, {k}, 4, Rndstart = {starts})}}"
        return in_r(data, call, "loadNamespace('drclust')", limit)

    runs = [fit(1, 1, limit=_PEER_SECONDS + 5)]
    starts = max(1, min(100, int(_PEER_SECONDS / max(runs[0].seconds, 1e-3))))
    if starts > 1:
        runs = [fit(starts, 1)]
    if runs[0].seconds < 3:
        runs += [fit(starts, seed) for seed in (2, 3)]
    losses = [loss(method, data, run.labels, run.loadings) for run in runs]
    return starts, statistics.median(run.seconds for run in runs), statistics.median(losses)


def _race(function: str, method: str, data: Floats, k: int) -> Row:
    try:
        starts, theirs, target = _drclust(function, method, data, k)
    except subprocess.TimeoutExpired:
        return {"its time": f"left out: over {_PEER_SECONDS} s a start"}
    ours = statistics.median(_time_to(target, theirs / 5, method, data, k, seed) for seed in range(5))
    return {
        "starts": starts,
        "its time": duration(theirs),
        "its objective": f"{abs(target):.7g}",
        "time to match": duration(ours) if ours < math.inf else "over a fifth of that",
        "times faster": round(theirs / ours) if ours < math.inf else None,
    }


def peers() -> Iterator[Row]:
    """Time to an objective as good as drclust's, and what the default search and scikit-learn reach"""
    _warm_up()
    blank = dict.fromkeys(["starts", "its time", "its objective", "time to match", "times faster"])
    for name, (data, k) in tables.grid((600, 20), (5000, 30), (100_000, 50), (100, 2000)).items():
        tandem_seconds, tandem = timed(partial(_tandem, data, k), repeats=3)
        tandem_loss = loss("RKM", data, tandem[-1].labels_, tandem[1].components_.T)
        for method, function in (("RKM", "redkm"), ("CDPCA", "dpcakm")):
            race = blank | _race(function, method, data, k)
            seconds, default, _ = _fit(method, data, k, 4, random_state=0)
            yield {
                "data": name,
                "drclust": f"`{function}`",
                **race,
                "default search": f"{abs(default):.7g} in {duration(seconds)}",
                "PCA + KMeans": f"{tandem_loss:.7g} in {duration(tandem_seconds)}" * (method == "RKM"),
            }


def economies() -> Iterator[Row]:
    """The default estimators on the economies, 7 clusters in 4 dimensions, over 20 seeds"""
    _warm_up()
    data = datasets.economies().to_numpy()
    for method, best_known in (("RKM", 133.273032), ("FKM", 3.863957), ("CDPCA", -632.5264)):
        fits = [_fit(method, data, 7, 4, random_state=seed) for seed in range(20)]
        theirs = r_fit(method, data, 7, 4, _R_DEFAULT_STARTS[method])
        seconds, digits = statistics.median(fit[0] for fit in fits), 4 if method == "CDPCA" else 6
        yield {
            "method": method,
            "best known": abs(best_known),
            "seeds that reach it": sum(round(fit[1], digits) <= best_known for fit in fits),
            "median time": duration(seconds),
            "R's default call": f"{abs(loss(method, data, theirs.labels, theirs.loadings)):.7g}",
            "R's time": duration(theirs.seconds),
            "times faster": round(theirs.seconds / seconds),
        }


def real_data() -> Iterator[Row]:
    """Default estimators on real data, 5 seeds each, against R's default call and a 100-fold search"""
    _warm_up()
    for name, (data, k, d) in tables.real().items():
        for method in ESTIMATORS:
            fits = [_fit(method, data, k, d, random_state=seed) for seed in range(5)]
            effort = 100 * statistics.median_low(fit[2].n_descents_ for fit in fits)
            best = min(_fit(method, data, k, d, n_init=effort, random_state=99)[1], *(fit[1] for fit in fits))
            theirs = r_fit(method, data, k, d, _R_DEFAULT_STARTS[method])
            their_loss = loss(method, data, theirs.labels, theirs.loadings)
            yield {
                "data": f"{name} {len(data)} x {data.shape[1]}",
                "model": f"{method} {k} x {d}",
                "R": f"{abs(their_loss):.7g}",
                "best": f"{abs(best):.7g}",
                "as good as R": sum(as_good(fit[1], their_loss) for fit in fits),
                "at the best": sum(as_good(fit[1], best) for fit in fits),
                "median time": duration(statistics.median(fit[0] for fit in fits)),
            }


def million_rows() -> Iterator[Row]:
    """1,000,000 x 50, 8 clusters in 4 dimensions, against StandardScaler + PCA + KMeans(n_init=10)"""
    _warm_up()
    for kind in ("planted", "structureless"):
        data = tables.generated(1_000_000, 50, kind == "planted")
        theirs = timed(partial(_tandem, data, 8), repeats=1)[0]
        for method in ("RKM", "FKM"):
            model = ESTIMATORS[method](8, 4, random_state=0)
            tenth = timed(partial(model.fit, data[:100_000]), repeats=1)[0]
            tracemalloc.start()
            seconds = timed(partial(model.fit, data), repeats=1)[0]
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            yield {
                "data": kind,
                "method": method,
                "scikit-learn": duration(theirs),
                "pyclustrd": duration(seconds),
                "ratio": round(theirs / seconds, 1),
                "extra memory / input": round(peak / data.nbytes, 2),
                "time / time at 100,000 rows": round(seconds / tenth, 1),
            }
