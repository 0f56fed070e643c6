"""Principal components, then agglomerative clustering."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_choice, check_number
from pyclustrd.core.solution import Solution
from pyclustrd.methods.tandem.estimator import Tandem, check_fillable
from pyclustrd.methods.tandem.importance import USUAL_SHARE
from pyclustrd.rbase.clusters import nearest
from pyclustrd.solvers import hierarchy
from pyclustrd.solvers.principal import principal_axes


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class NeighbourSolution(Solution):
    """A solution whose clusters can have any shape, so that a row goes with the nearest training row."""

    whitening: Floats | None  # maps the scores to where the metric is Euclidean

    def assign(self, values: Floats) -> Ints:
        new, known = self.project(values), self.scores
        if self.whitening is not None:
            new, known = new @ self.whitening, known @ self.whitening
        return self.labels[nearest(new, known)]


class TandemHierarchical(Tandem):
    """Principal components, then agglomerative clustering of at most 20,000 rows.

    Args:
        n_clusters: where to cut the tree; None with `similarity`.
        n_components: a count of components, a share of the variance, or None for the variables themselves.
        linkage: "single", "complete", "average", "centroid" or "ward".
        metric: "euclidean" or "mahalanobis".
        similarity: stop before the first merge below this level of Minitab's scale, 100 (1 - d / d_max).
        center, scale: standardise the columns first, as R does.

    Attributes:
        n_clusters_: the number of clusters that the cut left.
        merges_: the table of merges, in which a cluster is named by its first row.
        linkage_matrix_: the same merges in SciPy's form.
        max_distance_: d_max, the largest distance between two rows.
    """

    def __init__(
        self,
        n_clusters: int | None = 3,
        n_components: float | None = USUAL_SHARE,
        *,
        linkage: str = "average",
        metric: str = "euclidean",
        similarity: float | None = None,
        center: bool = True,
        scale: bool = True,
    ) -> None:
        self.n_clusters, self.n_components = n_clusters, n_components
        self.linkage, self.metric, self.similarity = linkage, metric, similarity
        self.center, self.scale = center, scale

    def _solve(self, data: Data) -> Solution:
        hierarchy.check_size(len(data.values))
        return NeighbourSolution(**vars(super()._solve(data)), whitening=self._whitening)

    def _cluster(self, data: Data, scaled: Floats, scores: Floats) -> tuple[str, Ints]:
        linkage = check_choice("linkage", self.linkage, hierarchy.LINKAGES)
        metric = check_choice("metric", self.metric, ("euclidean", "mahalanobis"))
        if (self.n_clusters is None) == (self.similarity is None):
            raise ValueError("give either n_clusters or similarity, and set the other to None")
        count = None if self.n_clusters is None else check_fillable(self.n_clusters, scaled, scores)
        level = 0.0 if count else check_number("similarity", self.similarity, -np.inf, 100)

        self._whitening = _whitening(scores) if metric == "mahalanobis" else None
        if self._whitening is not None:
            tree = hierarchy.grow(scores @ self._whitening, linkage)
        else:  # all the components keep the distances, but their rounding would decide between equal ones
            tree = hierarchy.grow(scaled if self.n_components is None else scores, linkage)
        self.n_clusters_ = count or tree.clusters_at(level)
        self.linkage_matrix_, self.max_distance_ = tree.merges, tree.max_distance
        self.merges_ = _merge_table(tree, pd.RangeIndex(len(scores)) if data.rows is None else data.rows)
        return f"Hierarchical ({linkage} linkage, {metric.capitalize()})", tree.cut(self.n_clusters_)


def _whitening(scores: Floats) -> Floats:
    """W with W W' the inverse covariance matrix, taken within the span of the rows."""
    spreads = scores.std(axis=0)
    varying = spreads > spreads.max() * len(scores) * np.finfo(float).eps
    if varying.sum() >= len(scores) - 1 > 1:
        raise ValueError(
            f"in {varying.sum()} dimensions the Mahalanobis distances of {len(scores)} rows are all equal: "
            "keep fewer components"
        )
    if not varying.any():
        return np.eye(len(spreads))
    deviations, axes = principal_axes((scores - scores.mean(axis=0))[:, varying] / spreads[varying])
    kept = deviations > 1e-8
    whitening = np.zeros((len(spreads), kept.sum()))
    whitening[varying] = axes[:, kept] / deviations[kept] / spreads[varying, None]
    return whitening


def _merge_table(tree: hierarchy.Tree, rows: pd.Index) -> pd.DataFrame:
    leaders, pairs = list(range(len(rows))), []
    for left, right in tree.merges[:, :2].astype(np.int64).tolist():
        pairs.append(sorted((leaders[left], leaders[right])))
        leaders.append(pairs[-1][0])
    first, second = np.transpose(pairs)
    columns: dict[str, Any] = {
        "clusters": np.arange(len(pairs), 0, -1),
        "similarity": tree.similarities,
        "distance": tree.merges[:, 2],
        "first": rows[first].to_numpy(),
        "second": rows[second].to_numpy(),
        "size": tree.merges[:, 3].astype(np.int64),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(rows), name="step"))
