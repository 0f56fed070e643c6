"""What every fit has in common, whichever face made it. Summaries, plots and the command line read this."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data
from pyclustrd.core.names import numbered
from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.rbase.scaling import Scaling


@dataclass(frozen=True, eq=False, repr=False)
class Solution:
    """A partition of the rows together with a subspace, in plain arrays. It holds no copy of the data."""

    method: str  # for people, as in "Factorial k-means"
    labels: Ints  # n, from 0
    scores: Floats  # n x d: the scaled data times the loadings
    loadings: Floats  # p x d
    centroids: Floats  # k x d
    profiles: Floats  # k x p: cluster means of the scaled data
    scaling: Scaling
    objective: float
    objective_name: str  # "criterion", "F" or "within-cluster SS"
    rows: pd.Index | None = None
    columns: pd.Index | None = None
    first_label: int = 0  # the number that users see for cluster 0
    disjoint: bool = False  # each variable loads on one axis, and a higher objective is better

    @property
    def sizes(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.centroids))

    @property
    def row_names(self) -> pd.Index:
        return pd.RangeIndex(len(self.labels)) + self.first_label if self.rows is None else self.rows

    @property
    def column_names(self) -> pd.Index:
        return numbered("V", len(self.loadings)) if self.columns is None else self.columns

    @property
    def axis_names(self) -> pd.Index:
        return numbered("Dim.", self.loadings.shape[1])

    @property
    def cluster_names(self) -> pd.Index:
        return pd.RangeIndex(self.first_label, self.first_label + len(self.centroids), name="cluster")

    def project(self, values: Floats) -> Floats:
        """The scores of raw rows."""
        return self.scaling.apply(values) @ self.loadings

    def assign(self, values: Floats) -> Ints:
        """The nearest centroid of raw rows, by the fit's own scaling and subspace."""
        return nearest(self.project(values), self.centroids)


def build(
    method: str,
    data: Data,
    scaled: Floats,
    scaling: Scaling,
    labels: Ints,
    loadings: Floats,
    objective: float,
    objective_name: str,
    **conventions: Any,
) -> Solution:
    """The solution with these labels and loadings; `conventions` are `first_label` and `disjoint`."""
    profiles = cluster_means(scaled, labels, int(labels.max()) + 1)
    scores, centroids = (loadings.T @ scaled.T).T, profiles @ loadings
    fields = method, labels, scores, loadings, centroids, profiles, scaling, objective, objective_name
    return Solution(*fields, data.rows, data.columns, **conventions)
