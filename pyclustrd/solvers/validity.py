"""How well a partition separates the rows, and how well two partitions agree."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import cluster_means

_BLOCK = 256  # rows whose running sums stay in the processor's cache


def silhouettes(points: Floats, partitions: Sequence[Ints], n_jobs: int | None = None) -> Floats:
    """Each row's width (b - a) / max(a, b), a line for each partition (Rousseeuw 1987).

    a is the mean distance to the rest of its cluster and b to the nearest other; a row on its own gets 0.
    The distances are computed once for all partitions, a block of rows at a time.
    """
    labels = np.array(partitions, dtype=np.int64)
    bounds = np.concatenate([[0], np.cumsum(labels.max(axis=1) + 1)])
    slots = np.ascontiguousarray(labels.T + bounds[:-1])  # one numbering for the clusters of all partitions
    widths = partial(_block_widths, np.ascontiguousarray(points), slots, bounds, np.bincount(slots.ravel()))
    return np.hstack(parallel.run(widths, range(0, len(points), _BLOCK), n_jobs, progress="Silhouettes"))


def _block_widths(points: Floats, slots: Ints, bounds: Ints, sizes: Ints, first: int) -> Floats:
    block = slice(first, first + _BLOCK)
    sums = np.zeros((len(sizes), len(points[block])))
    _add_distances(points, slots, np.ascontiguousarray(points[block].T), sums)
    own = slots[block].T, np.arange(sums.shape[1])
    others = sizes[own[0]] - 1
    inside = sums[own] / np.maximum(others, 1)
    means = np.divide(sums, sizes[:, None], out=np.full_like(sums, np.inf), where=sizes[:, None] > 0)
    means[own] = np.inf
    outside = np.minimum.reduceat(means, bounds[:-1])
    defined = (others > 0) & (inside != outside) & np.isfinite(outside)
    return np.divide(outside - inside, np.maximum(inside, outside), out=np.zeros_like(inside), where=defined)


@kernel
def _add_distances(points: Floats, slots: Ints, block: Floats, sums: Floats) -> None:
    """sums[slot, j] += the distances from column j of `block` to the rows in that slot.

    Every inner loop runs along the block, so it vectorises with no reordering of sums.
    """
    n_axes, width = block.shape
    distances = np.empty(width)
    for row in range(len(points)):
        for j in range(width):
            distances[j] = 0.0
        for axis in range(n_axes):
            value = points[row, axis]
            for j in range(width):
                gap = block[axis, j] - value
                distances[j] += gap * gap
        for j in range(width):
            distances[j] = np.sqrt(distances[j])
        for slot in slots[row]:
            for j in range(width):
                sums[slot, j] += distances[j]


def calinski_harabasz(points: Floats, labels: Ints) -> float:
    """(between SS / (k - 1)) / (within SS / (n - k)) (Calinski & Harabasz 1974)."""
    sizes = np.bincount(labels)
    means = cluster_means(points, labels, len(sizes))
    within = within_squares(points, labels, means).sum()
    between = sizes @ ((means - points.mean(axis=0)) ** 2).sum(axis=1)
    return float(between * (len(points) - len(sizes)) / (within * (len(sizes) - 1))) if within else np.inf


def within_squares(points: Floats, labels: Ints, centres: Floats) -> Floats:
    """Each cluster's sum of squared distances to its centre."""
    residuals = points - centres[labels]
    return np.bincount(labels, np.einsum("ij,ij->i", residuals, residuals), len(centres)).astype(np.float64)


def crosstab(first: Ints, second: Ints) -> Floats:
    """Rows counted by their two labels, over the labels that occur."""
    height, width = first.max() + 1, second.max() + 1
    table = np.bincount(first * width + second, minlength=height * width).reshape(height, width)
    return table[table.any(axis=1)][:, table.any(axis=0)].astype(np.float64)


def adjusted_rand(table: Floats) -> float:
    """The share of pairs on which two partitions agree, corrected for chance (Hubert & Arabie 1985)."""
    both, first, second, total = (
        np.sum(counts * (counts - 1)) for counts in (table, table.sum(1), table.sum(0), table.sum())
    )
    if both == first == second:
        return 1.0
    expected = first * second / total
    return float((both - expected) / ((first + second) / 2 - expected))


def concordance(table: Floats) -> float:
    """The measure of concordance, chi-squared / (n (sqrt(I J) - 1)) for an I x J table."""
    if table.size == 1:
        return 1.0
    association = np.sum(table**2 / np.outer(table.sum(1), table.sum(0))) - 1
    return float(association / (np.sqrt(table.size) - 1))


def best_jaccard(table: Floats) -> Floats:
    """For each cluster of the first partition, its largest intersection / union with one of the second."""
    return (table / (table.sum(1)[:, None] + table.sum(0) - table)).max(axis=1)
