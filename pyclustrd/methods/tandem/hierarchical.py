"""Principal components, then agglomerative clustering."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_choice, check_number
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.model import NearestRow
from pyclustrd.fitting.solution import Solution
from pyclustrd.methods.scale import scale
from pyclustrd.methods.tandem.spec import TandemSpec
from pyclustrd.solvers import hierarchy
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.principal import principal_axes

_MOST_ROWS = 20_000  # whose distances take 1.6 GB


@dataclass(eq=False, repr=False, kw_only=True)
class TreeSpec(TandemSpec):
    linkage: str = "average"
    metric: str = "euclidean"
    similarity: float | None = None

    def solve(self, data: Data) -> Solution:
        hierarchy.check_size(len(data.values), _MOST_ROWS)
        return super().solve(data)

    def _cluster(self, encoded: Encoded, scores: Floats) -> tuple[Ints, dict[str, Any]]:
        linkage = check_choice("linkage", self.linkage, hierarchy.LINKAGES)
        metric = check_choice("metric", self.metric, ("euclidean", "mahalanobis"))
        if (self.n_clusters is None) == (self.similarity is None):
            raise ValueError("give either n_clusters or similarity, and set the other to None")
        count = None if self.n_clusters is None else self._fillable(encoded, scores)
        level = 0.0 if count else check_number("similarity", self.similarity, -np.inf, 100)

        whitening = _whitening(scores) if metric == "mahalanobis" else None
        if whitening is not None:
            points = scores @ whitening
        elif self.n_components is not None:
            points = scores
        elif encoded.data.factors:  # all components keep the distances, but their rounding would decide ties
            points = encoded.points
        else:  # and so does that of the scaling, which must be R's
            points = np.asarray(scale(encoded.data.values, self.center, self.scale))
        tree, rows = hierarchy.grow(points, linkage), encoded.data.rows
        labels = by_size(hierarchy.cut(tree.pairs, count := count or tree.clusters_at(level)))
        merges = _merge_table(tree, pd.RangeIndex(len(scores)) if rows is None else rows)
        return labels, {
            "method": f"Hierarchical ({linkage} linkage, {metric.capitalize()})",
            "rule": NearestRow(whitening, known_scores=scores, known_labels=labels),
            "details": {
                "n_clusters": count,
                "linkage_matrix": np.column_stack([tree.pairs, tree.heights, merges["size"]]),
                "max_distance": tree.max_distance,
                "merges": merges,
            },
        }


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
    for left, right in tree.pairs.tolist():
        pairs.append(sorted((leaders[left], leaders[right])))
        leaders.append(pairs[-1][0])
    first, second = np.transpose(pairs)
    columns: dict[str, Any] = {
        "clusters": np.arange(len(pairs), 0, -1),
        "similarity": tree.similarities,
        "distance": tree.heights,
        "first": rows[first].to_numpy(),
        "second": rows[second].to_numpy(),
        "size": hierarchy.merged_sizes(tree.pairs),
    }
    return pd.DataFrame(columns, pd.RangeIndex(1, len(rows), name="step"))
