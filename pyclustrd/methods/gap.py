"""`clusGap` and `maxSE` of R's `cluster` package: the gap statistic (Tibshirani, Walther & Hastie 2001)."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import check_count, check_data, check_flag, check_number
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.encoder import standardise
from pyclustrd.methods.silhouette import clusters_of
from pyclustrd.rbase.long_double import column_means
from pyclustrd.rbase.random import RRandom, as_stream, drawing_from
from pyclustrd.solvers.validity import dispersions

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RULES = ("firstSEmax", "Tibs2001SEmax", "globalSEmax", "firstmax", "globalmax")
MOST_SETS = 1_000_000
_SPACES = ("scaledPCA", "original")


@dataclass(frozen=True, eq=False, repr=False)
class ClusGapResult(Summarised):
    """The fields of R's `clusGap` object. Line k of `Tab`, counting from 1, is for k clusters."""

    Tab: pd.DataFrame  # logW, E.logW, gap and SE.sim
    spaceH0: str
    n: int
    B: int

    def summary(self, method: Choice = "firstSEmax", SE_factor: float = 1) -> Summary:
        """With the number of clusters that `maxSE` takes by this method."""
        method = match_arg("method", method, RULES)
        best = maxSE(self.Tab["gap"], self.Tab["SE.sim"], method, SE_factor)
        return Summary(
            f"Gap statistic of {self.n:,} rows, from {self.B:,} reference sets ({self.spaceH0})",
            [f"number of clusters by {method}: {best}"],
            {"By the number of clusters": self.Tab.set_axis(pd.RangeIndex(1, len(self.Tab) + 1, name="k"))},
        )

    def plot(self, ax: Axes | None = None, method: Choice = "firstSEmax", SE_factor: float = 1) -> Axes:
        """The gaps with their standard errors, and a line at the choice of `maxSE`."""
        best = maxSE(self.Tab["gap"], self.Tab["SE.sim"], method, SE_factor)
        return pyclustrd.plots.cluster_counts(self.Tab["gap"], "Gap statistic", best, self.Tab["SE.sim"], ax)


def clusGap(
    x: Any,
    FUNcluster: Callable[..., Any],
    K_max: int,
    B: int = 100,
    d_power: float = 1,
    spaceH0: Choice = "scaledPCA",
    verbose: bool = False,
    *,
    seed: int | RRandom | None = None,
    **arguments: Any,
) -> ClusGapResult:
    """The gap statistic for 1 to `K_max` clusters, as R's `clusGap` after `set.seed(seed)`.

    `FUNcluster(array, k, **arguments)` returns each row's cluster, or a result that has those. It is
    `kmeans`, `pam` or your own. All draws come from one stream, which your function's calls of pyclustrd
    continue if they have no seed of their own. `verbose` is accepted, and prints nothing.
    """
    points = standardise(check_data(x), center=False, scale=False).points
    counts = range(2, check_count("K_max", K_max, low=2, high=len(points), of="rows") + 1)
    n_sets, space = check_count("B", B, high=MOST_SETS), match_arg("spaceH0", spaceH0, _SPACES)
    power, stream, _ = (
        check_number("d_power", d_power, 1e-3, 100),
        as_stream(seed),
        check_flag("verbose", verbose),
    )
    partitions = partitioner(FUNcluster, arguments, stream)

    def log_dispersions(rows: Floats) -> Floats:
        found = dispersions(rows, [np.zeros(len(rows), np.int64), *partitions(rows, counts)], power)
        with np.errstate(divide="ignore"):
            return np.log(found / 2)

    observed = log_dispersions(points)
    simulated = np.array([log_dispersions(rows) for rows in _reference_sets(points, n_sets, space, stream)])
    with np.errstate(invalid="ignore"):
        expected = simulated.mean(axis=0)
        variances = ((simulated - expected) ** 2).sum(axis=0) / (n_sets - 1 or np.nan)
        table = {"logW": observed, "E.logW": expected, "gap": expected - observed}
    table["SE.sim"] = np.sqrt((1 + 1 / n_sets) * variances)
    return ClusGapResult(pd.DataFrame(table), space, len(points), n_sets)


def partitioner(
    function: Any, arguments: dict[str, Any], stream: RRandom
) -> Callable[[Floats, Iterable[int]], list[Ints]]:
    """What applies the user's `FUNcluster` to some rows for several numbers of clusters, numbered from 0."""
    if not callable(function):
        raise TypeError(f"FUNcluster must be a function, such as kmeans or pam, not {function!r:.80}")
    # A function that has these parameters is handed the stream, and is spared the rest of its result.
    offers = {"seed": stream, "cluster_only": True}
    for name, parameter in inspect.signature(function).parameters.items():
        if name in offers and any(parameter.default is unset for unset in (None, False, parameter.empty)):
            arguments = {name: offers[name], **arguments}

    def partition(rows: Floats, count: int) -> Ints:
        labels = np.asarray(
            clusters_of(function(rows.copy(), count, **arguments), "the result of FUNcluster")
        )
        if len(labels) != len(rows):
            raise ValueError(f"FUNcluster gave {len(labels):,} labels for {len(rows):,} rows")
        return labels - 1 if labels.min() >= 1 and labels.max() <= count else np.unique_inverse(labels)[1]

    def partitions(rows: Floats, counts: Iterable[int]) -> list[Ints]:
        with drawing_from(stream):
            return [partition(rows, count) for count in counts]

    return partitions


def _reference_sets(points: Floats, count: int, space: str, stream: RRandom) -> Iterator[Floats]:
    """Uniform draws from the box around the rows, whose sides follow the principal axes or the variables."""
    centre = column_means(points)
    centred = points - centre
    axes = np.linalg.svd(centred, full_matrices=False)[2] if space == "scaledPCA" else None
    turned = centred if axes is None else centred @ axes.T
    lows, highs = np.repeat(turned.min(axis=0), len(points)), np.repeat(turned.max(axis=0), len(points))
    for _ in range(count):
        drawn = stream.runif(len(lows), lows, highs).reshape(-1, len(points)).T
        yield (drawn if axes is None else drawn @ axes) + centre


def maxSE(f: Any, SE_f: Any, method: Choice = "firstSEmax", SE_factor: float = 1) -> int:
    """The place, from 1, of the maximum of `f` when its standard errors are heeded, as R's `maxSE`.

    "firstmax" and "globalmax" take the first local maximum and the highest. "firstSEmax" and "globalSEmax"
    take the first place that is within `SE_factor` standard errors of that one. "Tibs2001SEmax" takes the
    first that is so near to the next place, or above it.
    """
    method, values, errors = match_arg("method", method, RULES), np.ravel(f), np.ravel(SE_f)
    if values.dtype.kind not in "iuf" or not len(values) or np.isnan(values).any():
        raise ValueError("f must hold one or more numbers, with no gap")
    if errors.dtype.kind not in "iuf" or len(errors) != len(values) or not (errors >= 0).all():
        raise ValueError(
            f"SE_f must hold a standard error of 0 or more for each of the {len(values)} values; "
            "clusGap has those from 2 reference sets on"
        )
    floors = values - check_number("SE_factor", SE_factor, 0, 1e300) * errors
    if method.startswith("global"):
        peak = int(values.argmax())
    else:
        following = floors if method == "Tibs2001SEmax" else values
        peak = int(np.append(values[:-1] >= following[1:], True).argmax())
    return 1 + (int((values >= floors[peak]).argmax()) if method in ("firstSEmax", "globalSEmax") else peak)
