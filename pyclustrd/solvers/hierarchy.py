"""Trees of merges. Their nodes are numbered as in SciPy: the rows from 0, and then the merges."""

from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.agglomeration import agglomerate
from pyclustrd.rbase.distances import distances

LINKAGES = ("single", "complete", "average", "centroid", "ward")


@dataclass(frozen=True)
class Tree:
    """The merges of points, in the order they were made. Heights are distances."""

    pairs: Ints
    heights: Floats
    max_distance: float  # between two rows

    @property
    def similarities(self) -> Floats:
        """Minitab's scale, 100 (1 - d / d_max). Ward's heights can pass d_max, and go below zero on it."""
        return 100 * (1 - self.heights / (self.max_distance or 1))

    def clusters_at(self, similarity: float) -> int:
        """The clusters left when merging stops before the first merge below `similarity`."""
        below = np.flatnonzero(
            self.similarities < similarity - 1e-9
        )  # equal rows are at 100, despite rounding
        return len(self.pairs) + 1 - int(below[0]) if below.size else 1


def grow(points: Floats, linkage: str) -> Tree:
    """R's `hclust(dist(points))`: Ward's method is "ward.D2", and the centroid method takes squares."""
    condensed = distances(points)
    largest, squares = float(condensed.max()), linkage == "centroid"
    if squares:
        condensed *= condensed
    method = "ward.D2" if linkage == "ward" else linkage
    pairs, heights = agglomerate(condensed, len(points), method, overwrite=True)
    return Tree(pairs, np.sqrt(heights) if squares else heights, largest)


def cut(pairs: Ints, n_clusters: int) -> Ints:
    """The labels after the first n - `n_clusters` merges, numbered by first appearance.

    SciPy's cuts go by height, and miscount where a centroid merge is lower than the one before it.
    """
    n_rows = len(pairs) + 1
    top = list(range(2 * n_rows - n_clusters))
    for node, (left, right) in reversed(list(enumerate(pairs[: n_rows - n_clusters].tolist(), n_rows))):
        top[left] = top[right] = top[node]
    _, first, labels = np.unique(top[:n_rows], return_index=True, return_inverse=True)
    return first.argsort().argsort()[labels]


def merged_sizes(pairs: Ints) -> Ints:
    """The number of rows under each merge."""
    sizes = [1] * (len(pairs) + 1)
    for left, right in pairs.tolist():
        sizes.append(sizes[left] + sizes[right])
    return np.array(sizes[len(pairs) + 1 :])


def leaf_order(pairs: Ints, first_shown: int = 0) -> Ints:
    """The nodes from left to right, with the merges before `first_shown` left closed."""
    order = np.empty(len(pairs) + 1 - first_shown, np.int64)
    _walk(np.ascontiguousarray(pairs), first_shown, np.empty_like(order), order)
    return order


@kernel
def _walk(pairs: Ints, first_shown: int, waiting: Ints, order: Ints) -> None:
    n_rows, depth = len(pairs) + 1, 0
    waiting[0] = 2 * n_rows - 2
    for position in range(len(order)):
        while waiting[depth] >= n_rows + first_shown:
            merge = waiting[depth] - n_rows
            waiting[depth], waiting[depth + 1] = pairs[merge, 1], pairs[merge, 0]
            depth += 1
        order[position] = waiting[depth]
        depth -= 1


def as_in_r(pairs: Ints) -> tuple[Ints, Ints]:
    """R's `merge`, in which -j is row j and j is merge j, and R's `order`. Both count from 1."""
    merge, order = np.empty_like(pairs), np.empty(len(pairs) + 1, np.int64)
    _renumber(pairs, merge, np.empty_like(order), order)
    return merge, order


@kernel
def _renumber(pairs: Ints, merge: Ints, waiting: Ints, order: Ints) -> None:
    _walk(pairs, any_int(0), waiting, order)
    for position in range(len(order)):
        order[position] += 1
    for number in range(len(pairs)):
        for side in range(2):
            node = pairs[number, side]
            merge[number, side] = -node - 1 if node < len(order) else node - len(pairs)


def check_size(n_rows: int, most: int) -> None:
    if n_rows > most:
        raise ValueError(
            f"hierarchical clustering takes at most {most:,} rows, and the distances of {n_rows:,} "
            f"would need {4 * n_rows**2 / 1e9:,.1f} GB: use a k-means method, or a sample of the rows"
        )
