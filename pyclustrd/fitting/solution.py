"""What every fit has in common, whichever function or estimator made it."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.names import counted
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.margins import Margins, column_variances
from pyclustrd.fitting.model import Model
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.canonical import without_noise
from pyclustrd.solvers.validity import within_squares

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyclustrd.fitting.description import Description

# A cluster is small with this many rows, or with up to four times as many that are under 1% of all.
_HANDFUL = 5
_ROUNDING = 1e-13  # of the terms that a centroid is summed from


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution(Model):
    """A model together with the rows that it was fitted to, in plain arrays. It holds no copy of the data."""

    labels: Ints  # n, from 0
    scores: Floats  # n x d
    profiles: Floats  # k x coded columns: the clusters' means
    variances: Floats  # of the coded columns, with the divisor n
    rows: pd.Index | None = None
    notes: tuple[str, ...] = ()  # the method's own lines in the summary
    # The method's own results. An estimator shows each as an attribute, with a trailing underscore.
    details: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(
        cls, encoded: Encoded, labels: Ints, loadings: Floats, scores: Floats | None = None, **more: Any
    ) -> Solution:
        """The solution with these labels and loadings. `more` are the fields that do not follow from them."""
        sizes = np.bincount(labels)
        scores = encoded.matrix @ loadings if scores is None else scores
        profiles = encoded.cluster_means(labels, sizes)
        noise = _ROUNDING * np.abs(profiles) @ np.abs(loadings)
        return cls(
            encoder=encoded.encoder,
            rows=encoded.data.rows,
            labels=labels,
            sizes=sizes,
            loadings=loadings,
            scores=scores,
            centroids=without_noise(cluster_means(scores, labels, len(sizes)), noise),
            profiles=profiles,
            variances=column_variances(encoded.matrix, sizes @ profiles / len(labels)),
            **more,
        )

    @property
    def row_names(self) -> pd.Index:
        return pd.RangeIndex(len(self.labels)) + self.first_label if self.rows is None else self.rows

    @property
    def margins(self) -> Margins:
        return Margins.of(self.encoder, self.profiles, self.variances)

    @property
    def explained(self) -> float:
        """The share of the data's variance that lies between the clusters, on the scale that was fitted."""
        weights, total = self.sizes / len(self.labels), self.variances.sum()
        between = weights @ ((self.profiles - weights @ self.profiles) ** 2).sum(axis=1)
        return float(min(between / total, 1)) if total else 0.0

    @property
    def cautions(self) -> list[str]:
        """Reasons to doubt the fit."""
        is_small = (self.sizes <= _HANDFUL) | (self.sizes <= 4 * _HANDFUL) & (
            100 * self.sizes < len(self.labels)
        )
        lines = []
        if small := is_small.nonzero()[0].tolist():
            which = [f"cluster {at + self.first_label} has {self.sizes[at]}" for at in small[:10]]
            more = f", and {len(small) - 10:,} more are as small" if len(small) > 10 else ""
            lines.append(
                f"only a handful of rows, which may be outliers and no group: {', '.join(which)}{more}"
            )
        if self.details.get("n_best") == 1:
            lines.append("the search reached its best value only once, so more starts may find a better fit")
        return lines

    @property
    def verdicts(self) -> list[str]:
        """The lines of a summary that say how good the fit is."""
        return [f"the clusters explain {self.explained:.1%} of the data's variance", *self.cautions]

    def describe(self, passive: Any = None) -> Description:
        """The variables and categories that set each cluster apart, ranked by their test values.

        `passive` is a table of further variables of the fitted rows, which are described too.
        """
        from pyclustrd.fitting.description import aligned, describe  # here, since it loads scipy.special

        sizes = pd.Series(self.sizes, self.cluster_names)
        return describe(self.margins, self.labels, sizes, aligned(passive, self.rows, len(self.labels)))

    def summary(self, *lines: str) -> Summary:
        """The summary that all fits share, with further `lines` of the caller's."""
        within = within_squares(self.scores, self.labels, self.centroids)
        total = len(self.scores) * self.scores.var(axis=0).sum()
        between = (
            f"between SS / total SS of the scores = {max(1 - within.sum() / total, 0) if total else 0:.2%}"
        )
        explained, *cautions = self.verdicts
        return self._summary({"within SS": within}, explained, between, *self.notes, *cautions, *lines)


class HasSolution:
    """The methods that R-named results and estimators share, through their `solution`."""

    _usual_plot: ClassVar[str] = "rows"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write what scoring needs as JSON, for `pyclustrd.load`."""
        solution_of(self).save(path)

    def summary(self) -> Summary:
        return solution_of(self).summary()

    def describe(self, passive: Any = None) -> Description:
        """What sets each cluster apart. `passive` is a table of variables that were not fitted."""
        return solution_of(self).describe(passive)

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """The map of rows and centroids, or for `cluspca` the biplot."""
        return getattr(pyclustrd.plots, self._usual_plot)(solution_of(self), ax=ax, **options)


class ClusteringResult(HasSolution, Summarised):
    """The result of an R-named function that clusters."""

    def predict(self, rows: Any) -> Labelled:
        """The cluster of each row, from 1. Named columns are matched by name, and further ones ignored.

        R can stop before a fit has settled. The fitted rows then need not get their own clusters back,
        and a warning says so.
        """
        fit = solution_of(self)
        labels = fit.predict(data := fit.encoder.read(rows))
        if len(labels) == len(fit.labels):
            moved = np.count_nonzero(labels != fit.labels + fit.first_label)
            if moved and np.allclose(fit.transform(data), fit.scores):  # these are the fitted rows
                warnings.warn(_unsettled(moved), stacklevel=2)
        return labels

    def transform(self, rows: Any) -> Labelled:
        """The scores of the rows, which are read as for `predict`."""
        return solution_of(self).transform(rows)

    def summary(self) -> Summary:
        return solution_of(self).summary(*self._settling())

    def _settling(self) -> list[str]:
        """A line for the summary if some fitted rows are nearer another centroid than their own."""
        fit = solution_of(self)
        count = np.count_nonzero(fit.rule.labels(fit.scores, fit) != fit.labels)
        return [_unsettled(count)] if count else []


def _unsettled(count: Any) -> str:
    moved = counted(int(count), "fitted row")
    return f"as in R, the fit stopped before it had settled: predict gives {moved} another cluster"


def solution_of(fit: Any) -> Solution:
    """The solution of a result, a fitted estimator, or a pipeline that ends in one."""
    if isinstance(fit, Solution):
        return fit
    if hasattr(fit, "steps"):
        return solution_of(fit[-1])
    if hasattr(type(fit), "solution") or hasattr(fit, "solution"):  # a property may have more to say
        return fit.solution
    raise ValueError(
        f"this needs a result of cluspca or CDpca, or a fitted estimator, not a {type(fit).__name__}"
    )
