"""The part of a fit that scores new rows, and is saved."""

from __future__ import annotations

import os
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import Data
from pyclustrd.core.names import cluster_numbers, counted, numbered
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting import storage
from pyclustrd.fitting.encoder import Encoder
from pyclustrd.fitting.questions import Questionnaire
from pyclustrd.fitting.reach import Reach
from pyclustrd.fitting.storage import Stored
from pyclustrd.rbase.clusters import nearest

_LARGEST_SCORE = 1e150  # its square is finite
NO_CLUSTER = -1


@dataclass(frozen=True, eq=False, repr=False)
class Rule(Stored, kind="nearest centroid"):
    """How a row gets its cluster and scores, from its coded values times the loadings.

    This rule takes the nearest centroid. A method that has another subclasses it, under a kind of its own.
    """

    # Maps scores to where the method's distance is Euclidean, as after an oblique rotation.
    metric: Floats | None = None

    def labels(self, projected: Floats, model: Model) -> Ints:
        filled = np.flatnonzero(model.sizes)  # R's `kmeans` can leave a cluster empty
        return filled[nearest(self.measured(projected), self.measured(model.centroids[filled]))]

    def scores(self, projected: Floats, model: Model) -> Floats:
        return projected

    def measured(self, scores: Floats) -> Floats:
        return scores if self.metric is None else scores @ self.metric


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NearestRow(Rule, kind="nearest row"):
    """For clusters of any shape: a row goes with the nearest fitted row, so the scores of those are kept."""

    known_scores: Floats
    known_labels: Ints

    def labels(self, projected: Floats, model: Model) -> Ints:
        return self.known_labels[nearest(self.measured(projected), self.measured(self.known_scores))]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class OwnCluster(Rule, kind="own cluster"):
    """For iFCB and MCAk, where a row's score is its projection times its cluster's weight, plus a shift.

    A new row joins the cluster in which it would then lie nearest to the centroid.
    """

    weights: Floats  # k
    shifts: Floats  # k x d

    def labels(self, projected: Floats, model: Model) -> Ints:
        pairs = zip(self.weights, model.centroids - self.shifts, strict=True)
        return np.argmin([((weight * projected - aim) ** 2).sum(axis=1) for weight, aim in pairs], axis=0)

    def scores(self, projected: Floats, model: Model) -> Floats:
        labels = self.labels(projected, model)
        return self.weights[labels, None] * projected + self.shifts[labels]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Model(Stored, Summarised, kind="model"):
    """What it takes to score new rows. `pyclustrd.load` returns one, and every `Solution` is one."""

    method: str  # for people, as in "Factorial k-means"
    encoder: Encoder
    loadings: Floats  # coded columns x d
    centroids: Floats  # k x d
    sizes: Ints  # the number of fitted rows in each cluster
    objective: float
    objective_name: str  # as R calls it: "criterion" or "F"
    higher_is_better: bool = False
    first_label: int = 0  # the number that users see for cluster 0
    disjoint: bool = False  # each variable loads on one axis
    rule: Rule = Rule()
    # The command line adds these two, which it knows from the file.
    questionnaire: Questionnaire | None = None
    reach: Reach | None = None

    @property
    def columns(self) -> pd.Index | None:
        return self.encoder.columns

    @property
    def column_names(self) -> pd.Index:
        """A name for each row of the loadings."""
        return self.encoder.coded_names

    @property
    def axis_names(self) -> pd.Index:
        return numbered("Dim.", self.loadings.shape[1])

    @property
    def cluster_names(self) -> pd.Index:
        return cluster_numbers(self.first_label, len(self.centroids))

    def predict(self, rows: Any) -> Labelled:
        """The cluster of each row, numbered as the fit's own.

        Named columns are matched by name, in any order, and further ones are ignored. A model that fills
        gaps gives -1 to a row that has no answer at all.
        """
        data, silent = self._read(rows)
        labels = self.rule.labels(self._project(data), self) + self.first_label
        labels[silent] = NO_CLUSTER
        return data.labelled(labels, data.rows, "cluster", copy=False)

    def transform(self, rows: Any) -> Labelled:
        """The scores of the rows, which are read as for `predict`. A row without a cluster has NaN."""
        data, silent = self._read(rows)
        scores = self.rule.scores(self._project(data), self)
        scores[silent] = np.nan
        return data.labelled(scores, data.rows, self.axis_names, copy=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model as JSON, for `pyclustrd.load`. A file that is there is replaced in one step."""
        storage.write(Model(**{field.name: getattr(self, field.name) for field in fields(Model)}), Path(path))

    def summary(self) -> Summary:
        return self._summary({})

    def _read(self, rows: Any) -> tuple[Data, Ints]:
        """The checked rows, and the positions of those that have no answer."""
        silent = np.zeros(0, np.int64)
        if self.questionnaire is not None and not isinstance(rows, Data):
            rows, silent = self.questionnaire.treated(self.encoder.matched(rows))
        return self.encoder.read(rows), silent

    def _project(self, data: Data) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            projected = self.encoder.project(data, self.loadings)
        if not -_LARGEST_SCORE < projected.min() <= projected.max() < _LARGEST_SCORE:
            row = int((np.abs(projected) < _LARGEST_SCORE).all(axis=1).argmin())
            raise ValueError(f"{data.row_name(row)} has values too large to square")
        return projected

    def _summary(self, by_cluster: dict[str, Any], *lines: str) -> Summary:
        n_rows, names = int(self.sizes.sum()), self.cluster_names
        clusters = {"size": self.sizes, "share": [f"{size / n_rows:.1%}" for size in self.sizes]}
        centroids = dict(zip(self.axis_names, self.centroids.T, strict=True))
        loadings = np.where(self.disjoint & (self.loadings == 0), np.nan, self.loadings)
        better = "higher" if self.higher_is_better else "lower"
        return Summary(
            f"{self.method}: {n_rows:,} rows and {counted(self.encoder.n_variables, 'variable')}, "
            f"{counted(len(names), 'cluster')} in {counted(len(centroids), 'dimension')}",
            [f"{self.objective_name} = {self.objective:.7g} ({better} is better)", *lines],
            {
                "Clusters and their centroids": pd.DataFrame(clusters | by_cluster | centroids, names),
                "Loadings": pd.DataFrame(loadings, self.column_names, self.axis_names),
            },
        )
