"""The default search on large tables: its time, its memory, and how they grow."""

import tracemalloc
from collections.abc import Iterator
from functools import partial

from benchmarks import data as tables
from benchmarks.data import AXES, CLUSTERS
from benchmarks.estimators import ESTIMATORS, fit, planted_loss, tandem, warm_up
from benchmarks.measure import duration, loss, timed
from benchmarks.same_call import Row

_MILLION = 1_000_000, 50
# Rows, columns and clusters. Within a series, each table has ten times as many of one as the table before.
_SERIES = {
    "rows": [(1000, 20, 5), (10_000, 20, 5), (100_000, 20, 5), (1_000_000, 20, 5)],
    "columns": [(20_000, 20, 5), (20_000, 200, 5)],
    "clusters": [(20_000, 20, 5), (20_000, 20, 50)],
}


def million_rows() -> Iterator[Row]:
    """1,000,000 x 50, 8 clusters in 4 dimensions, against StandardScaler + PCA + KMeans(n_init=10)"""
    warm_up()
    for kind in ("clusters in 4 columns", "structureless"):
        if kind == "structureless":
            data, labels = tables.with_labels(*_MILLION, planted=False)
        else:
            data, labels = tables.among_noise(*_MILLION, CLUSTERS)
        theirs, pipeline = timed(partial(tandem, data, CLUSTERS), repeats=1)
        their_fit = pipeline[-1].labels_, pipeline[1].components_.T
        for method in ("RKM", "FKM"):
            tracemalloc.start()  # it slows the fit, which is therefore timed apart
            ESTIMATORS[method](CLUSTERS, AXES, random_state=0).fit(data)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            ours = fit(method, data, CLUSTERS, AXES, random_state=0)
            yield {
                "data": kind,
                "method": method,
                "objective": f"{ours.loss:.7g}",
                "planted": "" if labels is None else f"{planted_loss(method, data, labels, AXES):.7g}",
                "scikit-learn's": f"{loss(method, data, *their_fit):.7g}",
                "time": duration(ours.seconds),
                "scikit-learn's time": duration(theirs),
                "times faster": round(theirs / ours.seconds, 1),
                "extra memory / input": round(peak / data.nbytes, 2),
            }


def ten_times() -> Iterator[Row]:
    """The cost of ten times the rows, columns or clusters, with the clusters in 4 columns"""
    warm_up()
    for grown, shapes in _SERIES.items():
        before: dict[str, float] = {}
        for n_rows, n_columns, k in shapes:
            data, labels = tables.among_noise(n_rows, n_columns, k)
            for method in ESTIMATORS:
                ours = fit(method, data, k, AXES, random_state=0)
                yield {
                    "more": grown,
                    "data": f"{n_rows:,} x {n_columns}, {k} clusters",
                    "method": method,
                    "objective": f"{abs(ours.loss):.7g}",
                    "planted": f"{abs(planted_loss(method, data, labels, AXES)):.7g}",
                    "time": duration(ours.seconds),
                    "times the last": round(ours.seconds / before[method], 1) if method in before else None,
                }
                before[method] = ours.seconds
