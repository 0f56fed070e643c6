"""R's `kmeans`."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from functools import cached_property, partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import (
    MAX_CELLS,
    MAX_STARTS,
    Data,
    as_pandas,
    check_cluster_count,
    check_count,
    check_data,
    is_frame,
)
from pyclustrd.core.names import cluster_numbers, counted
from pyclustrd.core.r_arguments import Choice, as_integer, match_arg
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import ClusteringResult, Solution
from pyclustrd.methods.dist import Dist
from pyclustrd.rbase import coercion, long_double
from pyclustrd.rbase.best_start import best_start
from pyclustrd.rbase.hartigan_wong import (
    CONVERGED,
    EMPTY_CLUSTER,
    TOO_MANY_ITERATIONS,
    TOO_MANY_QUICK_STEPS,
)
from pyclustrd.rbase.lloyd import lloyd, macqueen
from pyclustrd.rbase.random import RRandom, as_stream

_ALGORITHMS = ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen")
_MOST_ITERATIONS = 2**31 - 2


@dataclass(frozen=True, eq=False, repr=False)
class KMeansResult(ClusteringResult):
    """The fields of R's `kmeans` object; `tot_withinss` is R's `tot.withinss`."""

    cluster: Labelled
    centers: Labelled
    totss: float
    withinss: Floats
    tot_withinss: float
    betweenss: float
    size: Ints
    iter: int
    ifault: int
    seed: int | None
    data: Data

    @cached_property
    def solution(self) -> Solution:
        """The fit with the variables as its axes. It is made on demand, because its loadings are p x p."""
        encoded = standardise(self.data, center=False, scale=False)
        return Solution.of(
            encoded,
            np.asarray(self.cluster) - 1,
            np.eye(self.data.shape[1]),
            encoded.points,
            method="K-means",
            objective=self.tot_withinss,
            objective_name="within-cluster SS",
            first_label=1,
        )

    def fitted(self, method: str = "centers") -> Labelled:
        """Each row's centre, or with "classes" its cluster."""
        if match_arg("method", method, ("centers", "classes")) == "classes":
            return self.cluster
        centres = np.asarray(self.centers)[np.asarray(self.cluster) - 1]
        return self.data.labelled(centres, self.data.rows, self.data.columns)

    def summary(self) -> Summary:
        names = cluster_numbers(1, len(self.size))
        return Summary(
            f"K-means: {len(self.cluster):,} rows in {counted(len(names), 'cluster')}",
            [
                f"within-cluster SS = {self.tot_withinss:.7g} (lower is better)",
                f"between SS / total SS = {max(self.betweenss, 0) / (self.totss or 1):.2%}",
                *(self._settling() if self.ifault != CONVERGED else []),
                *self._departing(),
            ],
            {
                "Clusters": pd.DataFrame({"size": self.size, "within SS": self.withinss}, names),
                "Centres": pd.DataFrame(np.asarray(self.centers), names, self.data.columns).T,
            },
        )


class _Run(NamedTuple):
    total: float
    labels: Ints
    centres: Floats
    within: Floats
    iterations: int
    fault: int


_TOTAL = attrgetter("total")


def kmeans(
    x: Any,
    centers: Any,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: Choice = "Hartigan-Wong",
    seed: int | RRandom | None = None,
) -> KMeansResult:
    """K-means, as R's `kmeans` after `set.seed(seed)`. The data are not scaled.

    `centers` is a number of clusters, or a table of starting centres, which needs no `nstart` or `seed`.
    """
    data = check_data(_as_numbers(_as_table(x)), min_rows=1)
    points = standardise(data, center=False, scale=False).points
    iter_max = check_count("iter_max", as_integer("iter_max", iter_max), high=_MOST_ITERATIONS)
    nstart = check_count("nstart", as_integer("nstart", nstart), high=MAX_STARTS)
    algorithm, stream = match_arg("algorithm", algorithm, _ALGORITHMS), as_stream(seed)
    if np.size(centers) == 1:
        count = check_cluster_count("centers", as_integer("centers", np.asarray(centers).item()), points)
        starts = _draw_starts(points, count, nstart, stream)
    else:
        starts = _check_centres(centers, data)[None]

    batches = [starts[piece] for piece in parallel.batches(len(starts), 5 * points.size * len(starts[0]))]
    best = min(
        parallel.run(partial(_best_of, points, iter_max, algorithm), batches, progress="Starts"), key=_TOTAL
    )
    sizes = np.bincount(best.labels, minlength=len(best.centres))
    if best.fault == TOO_MANY_ITERATIONS:
        warnings.warn(f"k-means did not converge in {iter_max} iteration(s): raise iter_max", stacklevel=2)
    if best.fault == TOO_MANY_QUICK_STEPS:
        warnings.warn("k-means stopped at R's limit on quick-transfer steps", stacklevel=2)
    if not sizes.all():
        warnings.warn("empty cluster: try a better set of initial centers", stacklevel=2)
    total = float(len(points) * points.var(axis=0).sum())
    result = KMeansResult(
        cluster=data.labelled(best.labels + 1, data.rows, "cluster"),
        centers=data.labelled(best.centres, cluster_numbers(1, len(sizes)), data.columns),
        totss=total,
        withinss=best.within,
        tot_withinss=best.total,
        betweenss=total - best.total,
        size=sizes,
        iter=best.iterations,
        ifault=best.fault,
        seed=None if stream is seed else stream.seed,
        data=Data(points, data.rows, data.columns),  # our own copy
    )
    r_refuses = algorithm == "Hartigan-Wong" and len(sizes) == len(points) > 1
    return result._departed({"as-many-centres-as-rows": r_refuses})


def _as_table(x: Any) -> Any:
    """As in R's `as.matrix`, a vector is one column, and distances are their square table."""
    if isinstance(x, Dist):
        if x.Size**2 > MAX_CELLS:
            raise ValueError(f"the square table of {x.Size:,} rows is past the limit of {MAX_CELLS:,} cells")
        return x.as_matrix()
    if isinstance(x, pd.Series):
        return x.to_frame()
    return np.asanyarray(x)[:, None] if not is_frame(x) and np.ndim(x) == 1 else x


def _as_numbers(table: Any) -> Any:
    """R reads text and categories that spell numbers. Any others are left for the check to name."""
    frame = as_pandas(table) if is_frame(table) else table
    if not coercion.has_text(frame) or (numbers := coercion.through_text(frame)).isna().any(axis=None):
        return frame
    warnings.warn(
        "as in R, kmeans reads text and categories as the numbers that they spell, "
        "and keeps 7 digits of the other numbers",
        stacklevel=3,
    )
    return numbers


def _distinct(points: Floats) -> Floats:
    """R's `unique`: the first of each set of equal rows, in order."""
    if np.diff(np.sort(points[:, 0])).all():
        return points
    rows = np.ascontiguousarray(points + 0.0).view(
        f"V{8 * points.shape[1]}"
    )  # adding zero turns -0.0 into 0.0
    return points[np.sort(np.unique(rows.ravel(), return_index=True)[1])]


def _draw_starts(points: Floats, count: int, nstart: int, stream: RRandom) -> Floats:
    """A single start is drawn from all rows, and again from the distinct rows if it repeats one."""
    if nstart == 1:
        start = points[stream.sample(len(points), count) - 1]
        if len(_distinct(start)) == count:
            return np.ascontiguousarray(start[None])
    candidates = _distinct(points)
    return candidates[np.array([stream.sample(len(candidates), count) for _ in range(nstart)]) - 1]


def _check_centres(centers: Any, data: Data) -> Floats:
    try:
        centres = np.ascontiguousarray(check_data(_as_table(centers), min_rows=1).values)
    except ValueError as error:
        raise ValueError(f"centers: {error}") from None
    if centres.shape[1] != data.values.shape[1]:
        raise ValueError(f"centers must have the {data.values.shape[1]} columns of x, not {centres.shape[1]}")
    if len(_distinct(centres)) < len(centres):
        raise ValueError("the rows of centers must be distinct")
    check_count("centers", len(centres), high=len(data.values), of="rows")
    return centres


def _best_of(points: Floats, iter_max: int, algorithm: str, starts: Floats) -> _Run:
    # Hartigan-Wong needs from 2 to n - 1 clusters, and outside that range there is nothing to transfer.
    if algorithm != "Hartigan-Wong" or not 1 < len(starts[0]) < len(points):
        return min((_descend(points, iter_max, algorithm, start) for start in starts), key=_TOTAL)
    best = _Run(*best_start(points, starts, iter_max))
    if best.fault == EMPTY_CLUSTER:
        raise ValueError(
            "a starting centre is nearest to no row, so its cluster is empty: give other centers"
        )
    return best


def _descend(points: Floats, iter_max: int, algorithm: str, start: Floats) -> _Run:
    steps = lloyd if algorithm in ("Lloyd", "Forgy") and len(start) > 1 else macqueen
    labels, centres, iterations = steps(points, start, iter_max)
    fault = TOO_MANY_ITERATIONS if iterations > iter_max else CONVERGED
    # Rounding picks among starts that end equally well, so the squares are summed in R's order.
    squares, owners = ((points - centres[labels]) ** 2).ravel("C"), np.repeat(labels, points.shape[1])
    within = np.bincount(owners, squares, len(start)).astype(np.float64)
    return _Run(long_double.total(within), labels, centres, within, int(iterations), int(fault))
