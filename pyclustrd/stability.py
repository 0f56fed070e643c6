"""Bootstrap stability of a partition (Dolnicar & Leisch 2010; Hennig 2007), for any fitter.

Each replicate fits two resamples of the rows. Each fit then labels all the rows, by its own scaling,
subspace and centroids.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import Data, check_count, check_data
from pyclustrd.core.solution import Solution
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitters import Fitter, check_range, solution_of
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.validity import adjusted_rand, best_jaccard, concordance, crosstab

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LABELS = 200_000_000  # rows x replicates x cluster counts, of which a result holds two int64 arrays


class _Bootstrap(Summarised):
    def plot(self, ax: Axes | None = None) -> Axes:
        """The spread of the agreement over the replicates."""
        from pyclustrd import plots

        return plots.stability(self, ax=ax)


@dataclass(frozen=True, eq=False, repr=False)
class GlobalBootResult(_Bootstrap):
    """The fields of R's `global_bootclus`, in R's shapes. Labels and row numbers count from 1."""

    nclusrange: list[int]
    clust1: Ints  # rows x cluster counts x replicates
    clust2: Ints
    index1: Ints  # rows x replicates
    index2: Ints
    rand: pd.DataFrame  # replicates x cluster counts
    moc: pd.DataFrame
    seed: int | None

    def summary(self) -> Summary:
        return Summary(
            f"Global stability: {len(self.index1):,} rows, {_replicates(self.rand)}",
            ["agreement between the fits of two resamples (1 is the same partition)"],
            {"Adjusted Rand index": _spread(self.rand), "Measure of concordance": _spread(self.moc)},
        )


@dataclass(frozen=True, eq=False, repr=False)
class LocalBootResult(_Bootstrap):
    """The fields of R's `local_bootclus`, and the `reference` fit of all rows, whose clusters are judged."""

    nclus: int
    clust1: Ints  # replicates x rows, for R's list of replicates; counting from 1
    clust2: Ints
    index1: Ints
    index2: Ints
    Jaccard: pd.DataFrame  # replicates x clusters
    reference: Any
    seed: int | None

    @property
    def solution(self) -> Solution:
        return solution_of(self.reference)

    def summary(self) -> Summary:
        table = _spread(self.Jaccard)
        table.insert(0, "size", self.solution.sizes)
        return Summary(
            f"Local stability of {self.solution.method}: {self.index1.shape[1]:,} rows, "
            f"{_replicates(self.Jaccard)}",
            ["agreement of each cluster with its best match in a resample's fit (1 is the same rows)"],
            {"Jaccard similarity": table},
        )


def _replicates(table: pd.DataFrame) -> str:
    return f"{len(table):,} replicate{'s' * (len(table) != 1)}"


def _spread(table: pd.DataFrame) -> pd.DataFrame:
    return table.agg(["mean", "min", "median", "max"]).T


def global_stability(
    fitter: Fitter,
    data: Any,
    nclusrange: Any,
    ndim: int | None = None,
    nboot: int = 10,
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> GlobalBootResult:
    """How far the two fits of each replicate agree, for each number of clusters."""
    table, stream = check_data(data), as_stream(seed)
    counts = check_range("nclusrange", nclusrange, 2, len(table.values), "rows")
    fit_seed, resamples = _draw(table, nboot, len(counts), stream)
    labels = _label_all(fitter, table, resamples, counts, ndim, fit_seed, n_jobs)
    if stream is seed:
        _label_rows(fitter, table, ndim, _reseeded(stream, fit_seed), (resamples[-1, -1], counts[-1]))
    tables = [[crosstab(*pair) for pair in zip(*replicate, strict=True)] for replicate in labels]
    columns = pd.Index(counts, name="nclus")
    labels += 1
    return GlobalBootResult(
        nclusrange=counts,
        clust1=labels[:, 0].T,
        clust2=labels[:, 1].T,
        index1=resamples[:, 0].T + 1,
        index2=resamples[:, 1].T + 1,
        rand=_by_replicate([list(map(adjusted_rand, row)) for row in tables], columns),
        moc=_by_replicate([list(map(concordance, row)) for row in tables], columns),
        seed=None if stream is seed else stream.seed,
    )


def local_stability(
    fitter: Fitter,
    data: Any,
    nclus: int,
    ndim: int | None = None,
    nboot: int = 10,
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> LocalBootResult:
    """How well each cluster of the fit of all rows comes back in the two fits of each replicate."""
    table, stream = check_data(data), as_stream(seed)
    count = check_count("nclus", nclus, 2, len(table.values), "rows")
    fit_seed, resamples = _draw(table, nboot, 1, stream)
    reference = fitter(table, count, ndim, _reseeded(stream, fit_seed) if stream is seed else fit_seed)
    labels = _label_all(fitter, table, resamples, [count], ndim, fit_seed, n_jobs)[:, :, 0]
    solution = solution_of(reference)
    jaccard = [
        np.mean([best_jaccard(crosstab(solution.labels, one)) for one in pair], axis=0) for pair in labels
    ]
    return LocalBootResult(
        nclus=count,
        clust1=labels[:, 0] + 1,
        clust2=labels[:, 1] + 1,
        index1=resamples[:, 0] + 1,
        index2=resamples[:, 1] + 1,
        Jaccard=_by_replicate(jaccard, solution.cluster_names),
        reference=reference,
        seed=None if stream is seed else stream.seed,
    )


def _reseeded(stream: RRandom, seed: int) -> RRandom:
    """A caller's stream ends where R's does: at the end of the last fit, which began by reseeding."""
    stream.set_seed(seed)
    return stream


def _by_replicate(values: list[Any], columns: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(np.array(values), pd.RangeIndex(1, len(values) + 1, name="replicate"), columns)


def _draw(data: Data, nboot: Any, n_counts: int, stream: RRandom) -> tuple[int, Ints]:
    """The seed of every fit (the first of the `nboot` that R draws), and replicates x 2 x rows of rows."""
    n_rows = len(data.values)
    n_replicates = check_count("nboot", nboot, high=MAX_LABELS // (n_rows * n_counts))
    fit_seed = int(stream.draw_seeds(n_replicates)[0])
    rows = stream.sample(n_rows, n_replicates * 2 * n_rows, replace=True) - 1
    return fit_seed, rows.reshape(n_replicates, 2, n_rows)


def _label_all(
    fitter: Fitter,
    data: Data,
    resamples: Ints,
    counts: list[int],
    ndim: int | None,
    seed: int,
    n_jobs: int | None,
) -> Ints:
    """Replicates x 2 x cluster counts x rows of labels."""
    if ndim is not None:
        check_count("ndim", ndim, high=data.values.shape[1], of="variables")
    jobs = [(rows, count) for pair in resamples for rows in pair for count in counts]
    labels = parallel.run(partial(_label_rows, fitter, data, ndim, seed), jobs, n_jobs, progress="Bootstrap")
    return np.reshape(labels, (len(resamples), 2, len(counts), -1))


def _label_rows(
    fitter: Fitter, data: Data, ndim: int | None, seed: int | RRandom, job: tuple[Ints, int]
) -> Ints:
    """Fit one resample, and label all the rows."""
    rows, count = job
    sample = data.values[rows]
    try:
        return solution_of(fitter(Data(sample, None, data.columns), count, ndim, seed)).assign(data.values)
    except ValueError as error:
        # A resample can miss the few rows in which a column varies. That column cannot be scaled, and
        # says nothing about the clusters of this resample.
        kept = (np.ptp(sample, axis=0) > 0) | (np.ptp(data.values, axis=0) == 0)
        if kept.all() or not kept.any():
            raise ValueError(f"a resample of the rows cannot be fitted: {error}") from error
    varying = Data(data.values[:, kept], None, None if data.columns is None else data.columns[kept])
    return _label_rows(fitter, varying, ndim and min(ndim, int(kept.sum())), seed, job)
