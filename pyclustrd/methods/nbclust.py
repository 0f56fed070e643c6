"""`fviz_nbclust` of R's factoextra package."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import check_count, check_flag
from pyclustrd.core.r_arguments import Choice, as_matrix, match_arg
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.methods import gap
from pyclustrd.methods.dist import Dist, dist
from pyclustrd.methods.silhouette import checked_neighbours, stored_measure
from pyclustrd.rbase.dissimilarities import Measure, Spatial
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.validity import dispersions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_CRITERIA = {
    "silhouette": "Average silhouette width",
    "wss": "Total within sum of squares",
    "gap_stat": "Gap statistic",
}


@dataclass(frozen=True, eq=False, repr=False)
class NbclustResult(Summarised):
    """`data` is the table of R's plot. `best` is where that has its dashed line, which "wss" has not."""

    data: pd.DataFrame
    method: str
    best: int | None

    def summary(self) -> Summary:
        return Summary(
            f"{_CRITERIA[self.method]} for 1 to {len(self.data)} clusters",
            [] if self.best is None else [f"best number of clusters: {self.best}"],
            {"By the number of clusters": self.data.set_index("clusters")},
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        values, errors = self.data["gap" if self.method == "gap_stat" else "y"], self.data.get("SE.sim")
        colour = vars(self).get("_colour")
        return pyclustrd.plots.cluster_counts(values, _CRITERIA[self.method], self.best, errors, ax, colour)

    def _drawn_in(self, colour: Any) -> Self:
        """How it looks is no field of a result."""
        vars(self)["_colour"] = colour
        return self


def fviz_nbclust(
    x: Any,
    FUNcluster: Any = None,
    method: Choice = "silhouette",
    diss: Any = None,
    k_max: int = 10,
    nboot: int = 100,
    verbose: bool = False,
    barfill: Any = None,
    barcolor: Any = None,
    linecolor: Any = None,
    print_summary: bool = True,
    *,
    maxSE: Mapping[str, Any] | None = None,
    seed: int | RRandom | None = None,
    **arguments: Any,
) -> NbclustResult:
    """A criterion for each number of clusters up to `k_max`, as R's `fviz_nbclust` after `set.seed(seed)`.

    `method` is "silhouette" or "wss", which are measured by `diss` or else by `dist(x)`, or "gap_stat", with
    `nboot` reference sets and the rule `maxSE`, as in `{"method": "firstmax", "SE_factor": 1}`. `FUNcluster`
    and further arguments are as for `clusGap`. `barfill`, `barcolor` and `print_summary` belong to results
    of NbClust, which are not taken.
    """
    method, stream = match_arg("method", method, tuple(_CRITERIA)), as_stream(seed)
    if isinstance(x, Dist):
        raise ValueError("x must be a table of rows and columns: pass distances as diss")
    points = (data := as_matrix(x)).values
    k_max, _ = check_count("k_max", k_max, low=2, high=len(points), of="rows"), check_flag("verbose", verbose)
    clusters = pd.Categorical.from_codes(np.arange(k_max), pd.RangeIndex(1, k_max + 1))
    if method == "gap_stat":
        choose, n_sets = _rule(maxSE), check_count("nboot", nboot, low=2, high=gap.MOST_SETS)
        table = gap.clusGap(x, FUNcluster, k_max, n_sets, seed=stream, **arguments).Tab
        gaps, errors = table["gap"], table["SE.sim"]
        table = table.assign(clusters=clusters, ymin=gaps - errors, ymax=gaps + errors)
        return NbclustResult(table, method, choose(gaps, errors))._drawn_in(linecolor)

    if diss is None and np.isnan(points).any():
        diss = dist(x)
    measure = None if diss is None else stored_measure(diss)[0]
    if measure is not None and measure.n_rows != len(points):
        raise ValueError(f"x has {len(points):,} rows, but diss has the distances of {measure.n_rows:,}")
    counts = range(1 if method == "wss" else 2, k_max + 1)
    partitions = gap.partitioner(FUNcluster, arguments, stream)(points, counts)
    if method == "wss":
        values, best = dispersions(measure or points, partitions), None
    else:
        values = np.append(0.0, _average_widths(measure or Spatial(points), partitions, data.rows))
        best = int(np.nanargmax(values)) + 1
    return NbclustResult(pd.DataFrame({"clusters": clusters, "y": values}), method, best)._drawn_in(linecolor)


def _average_widths(measure: Measure, partitions: list[Ints], rows: pd.Index | None) -> Floats:
    """NaN for a partition that has no silhouette."""
    defined = [1 < np.count_nonzero(np.bincount(labels)) < len(labels) for labels in partitions]
    averages = np.full(len(partitions), np.nan)
    if usable := [labels for labels, has_one in zip(partitions, defined, strict=True) if has_one]:
        averages[defined] = checked_neighbours(measure, usable, rows).widths.mean(axis=1)
    return averages


def _rule(given: Any) -> Callable[[Any, Any], int]:
    """As in R, a rule that names no method means "firstmax"."""
    if given is None:
        return gap.maxSE
    options = (
        {str(key).replace(".", "_"): given[key] for key in given} if isinstance(given, Mapping) else None
    )
    if options is None or not set(options) <= {"method", "SE_factor"}:
        raise ValueError(f'maxSE must be a dict with "method" and "SE_factor", not {given!r:.80}')
    options = {"method": "firstmax", **options}
    gap.maxSE([0], [0], **options)  # a mistake in them should not wait for the simulation
    return lambda gaps, errors: gap.maxSE(gaps, errors, **options)
