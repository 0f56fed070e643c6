"""Agglomerative clustering: SciPy builds the tree, and it is cut as R's `cutree` cuts it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist

from pyclustrd.core.arrays import Floats, Ints

LINKAGES = ("single", "complete", "average", "centroid", "ward")
# SciPy holds two copies of the n (n - 1) / 2 distances: 3.2 GB at this size.
MAX_ROWS = 20_000


@dataclass(frozen=True)
class Tree:
    """The merges in the order they were made, as SciPy's linkage matrix.

    Heights are distances. R's `hclust` gives the same from `dist(x)`, with "ward.D2" for Ward; for the
    centroid method it takes `dist(x)^2` and gives their squares.
    """

    merges: Floats
    max_distance: float  # between two rows

    @property
    def similarities(self) -> Floats:
        """Minitab's scale, 100 (1 - d / d_max). Ward's heights can pass d_max, and go below zero on it."""
        return 100 * (1 - self.merges[:, 2] / (self.max_distance or 1))

    def clusters_at(self, similarity: float) -> int:
        """The clusters left when merging stops before the first merge below `similarity`."""
        below = np.flatnonzero(
            self.similarities < similarity - 1e-9
        )  # equal rows are at 100, despite rounding
        return len(self.merges) + 1 - int(below[0]) if below.size else 1

    def cut(self, n_clusters: int) -> Ints:
        """The labels after the first n - `n_clusters` merges, numbered by first appearance.

        SciPy's cuts go by height, and miscount where a centroid merge is lower than the one before it.
        """
        n_rows = len(self.merges) + 1
        top = np.arange(2 * n_rows - n_clusters)
        for step in reversed(range(n_rows - n_clusters)):
            top[self.merges[step, :2].astype(np.int64)] = top[n_rows + step]
        _, first, labels = np.unique(top[:n_rows], return_index=True, return_inverse=True)
        return first.argsort().argsort()[labels]


def check_size(n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise ValueError(
            f"hierarchical clustering takes at most {MAX_ROWS:,} rows, and the distances of {n_rows:,} "
            f"would need {8 * n_rows**2 / 1e9:,.1f} GB: use a k-means method, or a sample of the rows"
        )


def grow(points: Floats, method: Any) -> Tree:
    distances = pdist(points)
    return Tree(np.asarray(linkage(distances, method), dtype=np.float64), float(distances.max()))
