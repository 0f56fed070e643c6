"""What `CDpca` and the estimator share."""

from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.solution import Solution
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.canonical import signs


def disjoint_solution(
    encoded: Encoded, labels: Ints, loadings: Floats, scores: Floats, order: Ints, **more: Any
) -> Solution:
    """The solution with its components in this `order`. F is the between-cluster SS of the scores."""
    flips = signs(loadings[:, order])
    scores = scores.T[order].T * flips
    between = np.bincount(labels) @ (cluster_means(scores, labels, labels.max() + 1) ** 2).sum(axis=1)
    return Solution.of(
        encoded,
        labels,
        loadings[:, order] * flips + 0.0,
        scores,
        method="CDPCA",
        objective=float(between),
        objective_name="F",
        higher_is_better=True,
        disjoint=True,
        **more,
    )
