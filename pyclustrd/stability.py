"""Bootstrap stability of a partition (Dolnicar & Leisch 2010; Hennig 2007), for any method.

Each replicate fits two resamples of the rows. Each fit then labels all the rows, by its own scaling,
subspace and centroids.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core import parallel
from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import ConstantColumn, Data, check_count, check_counts
from pyclustrd.core.names import counted
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.fitter import Fitter, Seed, Study, study_of
from pyclustrd.fitting.solution import Solution, solution_of
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.validity import adjusted_rand, best_jaccard, concordance, crosstab

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_LABELS = 200_000_000  # rows x replicates x cluster counts, of which a result holds two int64 arrays
LOST_COLUMN = "constant-in-resample"


class _Bootstrap(Summarised):
    _met: frozenset[str] = frozenset()  # by the fits of resamples: their departures from R, and LOST_COLUMN

    def _having_met(self, met: set[str]) -> Self:
        vars(self)["_met"] = frozenset(met)
        return self

    def plot(self, ax: Axes | None = None) -> Axes:
        """The spread of the agreement over the replicates."""
        return pyclustrd.plots.stability(self, ax=ax)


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
            f"Global stability: {len(self.index1):,} rows, {counted(len(self.rand), 'replicate')}",
            [
                "agreement between the fits of two resamples (1 is the same partition, and 0 is chance)",
                *_in_words(self.rand, "with {} clusters", _RAND_WORDS),
                *self._departing(),
            ],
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
            f"{counted(len(self.Jaccard), 'replicate')}",
            [
                "agreement of each cluster with its best match in a resample's fit (1 is the same rows)",
                *_in_words(self.Jaccard, "cluster {}", _JACCARD_WORDS),
                *self._departing(),
            ],
            {"Jaccard similarity": table},
        )


# What a mean agreement of at least each level says. These are rules of thumb, and no tests.
_RAND_WORDS = {
    0.9: "very stable: another sample would give nearly the same clusters",
    0.8: "stable: another sample would move some rows",
    0.65: "doubtful: another sample would move many rows",
    -np.inf: "unstable: another sample would give other clusters",
}
_JACCARD_WORDS = {
    0.85: "very stable: it would come back nearly whole in another sample",
    0.75: "stable: it would come back in another sample, with some other rows",
    0.6: "doubtful: there is a pattern, but not clearly which rows belong to it",
    -np.inf: "unstable: it would not come back in another sample",
}


def _in_words(table: pd.DataFrame, subject: str, words: dict[float, str]) -> list[str]:
    return [
        f"{subject.format(name)} (mean {mean:.2f}), {words[max(level for level in words if level <= mean)]}"
        for name, mean in table.mean().dropna().round(2).items()
    ]


def _spread(table: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: table.agg(name) for name in ("mean", "min", "median", "max")})


def global_stability(
    estimator: Any,
    data: Any,
    nclusrange: Any,
    ndim: int | None = None,
    nboot: int = 10,
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> GlobalBootResult:
    """How far the two fits of each replicate agree, for each number of clusters.

    `estimator` is one of the package's estimators, or a pipeline that ends in one. All its steps are fitted
    again on each resample. `ndim` and `seed` default to its `n_components` and `random_state`.
    """
    study = study_of(estimator, data, seed)
    counts = check_counts("nclusrange", nclusrange, 2, len(study.data.values), "rows")
    return compare_resamples(study, counts, ndim, nboot, seed, n_jobs)


def compare_resamples(
    study: Study,
    counts: list[int],
    ndim: int | None,
    nboot: int,
    seed: int | RRandom | None,
    n_jobs: int | None = None,
) -> GlobalBootResult:
    table, stream = study.data, study.stream
    fit_seed, resamples = _draw(table, nboot, len(counts), stream)
    labels, met = _label_all(study, resamples, counts, ndim, fit_seed, n_jobs)
    if stream is seed:
        _label_resample(study, counts[-1:], ndim, _reseeded(stream, fit_seed), resamples[-1, -1])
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
    )._having_met(met)


def local_stability(
    estimator: Any,
    data: Any,
    nclus: int,
    ndim: int | None = None,
    nboot: int = 10,
    seed: int | RRandom | None = None,
    n_jobs: int | None = None,
) -> LocalBootResult:
    """How well each cluster of the fit of all rows comes back in the two fits of each replicate.

    The arguments are those of `global_stability`.
    """
    study = study_of(estimator, data, seed)
    table, stream = study.data, study.stream
    count = check_count("nclus", nclus, 2, len(table.values), "rows")
    fit_seed, resamples = _draw(table, nboot, 1, stream)
    reference = study.fitter.fit(
        table, count, ndim, _reseeded(stream, fit_seed) if stream is seed else fit_seed
    )
    labels, met = _label_all(study, resamples, [count], ndim, fit_seed, n_jobs)
    labels, solution = labels[:, :, 0], solution_of(reference)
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
        reference=study.for_user(reference),
        seed=None if stream is seed else stream.seed,
    )._having_met(met)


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
    study: Study, resamples: Ints, counts: list[int], ndim: int | None, seed: int, n_jobs: int | None
) -> tuple[Ints, set[str]]:
    """Replicates x 2 x cluster counts x rows of labels, and what their fits met."""
    if ndim is not None:
        check_count("ndim", ndim, 1, *study.data.most_axes)
    work = partial(_label_resample, study, counts, ndim, seed)
    found = parallel.run(work, resamples.reshape(2 * len(resamples), -1), n_jobs, progress="Bootstrap")
    labels, met = zip(*(fit for fits in found for fit in fits), strict=True)
    return np.reshape(labels, (len(resamples), 2, len(counts), -1)), set().union(*met)


def _label_resample(
    study: Study, counts: list[int], ndim: int | None, seed: Seed, rows: Ints
) -> list[tuple[Ints, set[str]]]:
    """Fit one resample with each number of clusters, and label all the rows."""
    try:
        sample, everything = study.resample(rows)
        return [_labels(study.fitter, sample, everything, count, ndim, seed) for count in counts]
    except ValueError as error:
        fault = error
    for count in counts:  # a fault in the arguments or the data is not the resample's, and is raised here
        study.fitter.fit(study.data, count, ndim, 1)
    raise ValueError(f"a resample of the rows cannot be fitted: {fault}") from fault


def _labels(
    fitter: Fitter, sample: Data, everything: Data, count: int, ndim: int | None, seed: Seed
) -> tuple[Ints, set[str]]:
    ndim = ndim and min(ndim, sample.most_axes[0])  # with a column or a level, a resample loses a dimension
    try:
        fit = solution_of(result := fitter.fit(sample, count, ndim, seed))
    except ConstantColumn:
        # A resample can miss the few rows in which a column varies. That column cannot be scaled, and
        # says nothing about the clusters of this resample.
        kept = np.flatnonzero((np.ptp(sample.values, axis=0) > 0) | (np.ptp(everything.values, axis=0) == 0))
        if len(kept) in (0, sample.shape[1]):
            raise
        labels, met = _labels(fitter, sample.select(kept), everything.select(kept), count, ndim, seed)
        return labels, met | {LOST_COLUMN}
    labels = replace(fit, encoder=fit.encoder.forgiving(), first_label=0).predict(everything.unnamed())
    return labels, set(getattr(result, "_departures", ()))
