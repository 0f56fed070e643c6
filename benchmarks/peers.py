"""How soon the estimators reach what drclust's compiled code reaches."""

import math
import statistics
from collections.abc import Iterator
from functools import partial

from benchmarks import data as tables
from benchmarks.estimators import fit, planted_loss, tandem, warm_up
from benchmarks.measure import as_good, duration, in_r, loss, timed
from benchmarks.same_call import Row
from pyclustrd import datasets
from pyclustrd.core.arrays import Floats, Ints

_FUNCTIONS = {"RKM": "redkm", "CDPCA": "dpcakm"}
# drclust's starts, by rows, columns and whether clusters are planted: 100, or as many as take a few seconds.
# A method is left out where one start takes over 20 seconds.
_STARTS = {
    (600, 20, True): {"RKM": 100, "CDPCA": 100},
    (600, 20, False): {"RKM": 100, "CDPCA": 100},
    (5000, 30, True): {"RKM": 100, "CDPCA": 10},
    (5000, 30, False): {"RKM": 25, "CDPCA": 4},
    (100_000, 50, True): {"RKM": 1},
    (100, 2000, True): {"RKM": 3},
    (100, 2000, False): {"RKM": 3},
}


def _races() -> Iterator[tuple[str, Floats, Ints | None, int, dict[str, int]]]:
    yield "economies 77 x 12", datasets.economies().to_numpy(), None, 7, {"RKM": 100, "CDPCA": 100}
    for (n_rows, n_columns, planted), starts in _STARTS.items():
        name = f"{'planted' if planted else 'structureless'} {n_rows:,} x {n_columns:,}"
        yield name, *tables.with_labels(n_rows, n_columns, planted), tables.CLUSTERS, starts


def _theirs(method: str, data: Floats, k: int, starts: int) -> tuple[float, float]:
    """drclust's seconds and loss: where it is quick, the medians of three seeds."""
    runs = []
    for seed in (1, 2, 3):
        call = f"{{set.seed({seed}); drclust::{_FUNCTIONS[method]}(X, {k}, 4, Rndstart = {starts})}}"
        runs.append(in_r(data, call, "loadNamespace('drclust')"))
        if runs[0].seconds > 1:
            break
    losses = [loss(method, data, run.labels, run.loadings) for run in runs]
    return statistics.median(run.seconds for run in runs), statistics.median(losses)


def _time_to(target: float, limit: float, method: str, data: Floats, k: int, seed: int) -> float:
    """The time of the first fit with n_init = 1, 2, 4, ... that is as good; infinite past `limit`."""
    for power in range(20):
        attempt = partial(fit, method, data, k, 4, n_init=2**power, random_state=seed)
        ours = attempt()
        if as_good(ours.loss, target):
            # One timing of a millisecond can be out by as much again.
            again = [attempt().seconds for _ in range(4 if ours.seconds < 0.1 else 0)]
            return statistics.median([ours.seconds, *again])
        if ours.seconds > limit:
            break
    return math.inf


def drclust() -> Iterator[Row]:
    """Time to an objective as good as drclust's, and what the default search and scikit-learn reach"""
    warm_up()
    for name, data, labels, k, all_starts in _races():
        tandem_seconds, pipeline = timed(partial(tandem, data, k), repeats=3)
        tandem_loss = loss("RKM", data, pipeline[-1].labels_, pipeline[1].components_.T)
        for method, starts in all_starts.items():
            theirs, target = _theirs(method, data, k, starts)
            default = fit(method, data, k, 4, random_state=0)
            ours = statistics.median(_time_to(target, theirs / 5, method, data, k, seed) for seed in range(5))
            yield {
                "data": name,
                "drclust": f"`{_FUNCTIONS[method]}`",
                "starts": starts,
                "its time": duration(theirs),
                "its objective": f"{abs(target):.7g}",
                "time to match": duration(ours) if ours < math.inf else "over a fifth of that",
                "times faster": round(theirs / ours) if ours < math.inf else None,
                "default search": f"{abs(default.loss):.7g} in {duration(default.seconds)}",
                "planted": "" if labels is None else f"{abs(planted_loss(method, data, labels, 4)):.7g}",
                "PCA + KMeans": f"{tandem_loss:.7g} in {duration(tandem_seconds)}" if method == "RKM" else "",
            }
