"""How well a partition separates the rows, and how well two partitions agree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import cluster_means

_BLOCK = 256  # rows whose running sums stay in the processor's cache


class Gower(NamedTuple):
    """Rows under Gower's (1971) distance: the mean over the variables of a difference from 0 to 1.

    Levels differ by 0 or 1, and numbers by a share of their range. A variable of presence is left out of
    the mean for two rows that both lack it.
    """

    points: Floats  # n x v: codes of levels, numbers divided by their range, or 0 and 1
    presence: Ints  # v: 1 for a variable of presence


def silhouettes(points: Floats | Gower, partitions: Sequence[Ints], n_jobs: int | None = None) -> Floats:
    """Each row's width (b - a) / max(a, b), a line for each partition (Rousseeuw 1987).

    a is the mean distance to the rest of its cluster and b to the nearest other; a row on its own gets 0.
    The distances are computed once for all partitions, a block of rows at a time.
    """
    return _by_block(_widths, points, partitions, False, n_jobs)


def calinski_harabasz_each(
    points: Floats | Gower, partitions: Sequence[Ints], n_jobs: int | None = None
) -> Floats:
    """The index of each partition. Where there are only distances, those give the sums of squares."""
    if not isinstance(points, Gower):
        return np.array([calinski_harabasz(points, labels) for labels in partitions])
    one_cluster = np.zeros(len(points.points), np.int64)
    total, *withins = _by_block(_shares, points, [one_cluster, *partitions], True, n_jobs).sum(axis=1)
    pairs = zip(withins, partitions, strict=True)
    return np.array(
        [_variance_ratio(total - within, within, np.bincount(labels)) for within, labels in pairs]
    )


def _by_block(
    measure: Callable[[Floats, Ints, Ints, Ints], Floats],
    points: Floats | Gower,
    partitions: Sequence[Ints],
    squared: bool,
    n_jobs: int | None,
) -> Floats:
    """Partitions x rows of a `measure` of the sums of each row's distances to the rows of each cluster."""
    labels = np.array(partitions, dtype=np.int64)
    bounds = np.concatenate([[0], np.cumsum(labels.max(axis=1) + 1)])
    slots = np.ascontiguousarray(labels.T + bounds[:-1])  # one numbering for the clusters of all partitions
    sizes = np.bincount(slots.ravel())
    rows, presence = points if isinstance(points, Gower) else (points, None)
    rows = np.ascontiguousarray(rows)

    def of_block(first: int) -> Floats:
        block = np.ascontiguousarray(rows[first : first + _BLOCK].T)
        sums = np.zeros((len(sizes), block.shape[1]))
        distances, compared = np.empty((2, block.shape[1]))
        if presence is None:
            _add_distances(rows, slots, block, sums, distances)
        else:
            _add_gower_distances(rows, slots, block, sums, presence, squared, distances, compared)
        return measure(sums, slots[first : first + _BLOCK].T, sizes, bounds)

    return np.hstack(parallel.run(of_block, range(0, len(rows), _BLOCK), n_jobs, progress="Distances"))


def _widths(sums: Floats, own_slots: Ints, sizes: Ints, bounds: Ints) -> Floats:
    own = own_slots, np.arange(sums.shape[1])
    others = sizes[own[0]] - 1
    inside = sums[own] / np.maximum(others, 1)
    means = np.divide(sums, sizes[:, None], out=np.full_like(sums, np.inf), where=sizes[:, None] > 0)
    means[own] = np.inf
    outside = np.minimum.reduceat(means, bounds[:-1])
    defined = (others > 0) & (inside != outside) & np.isfinite(outside)
    return np.divide(outside - inside, np.maximum(inside, outside), out=np.zeros_like(inside), where=defined)


def _shares(squares: Floats, own_slots: Ints, sizes: Ints, bounds: Ints) -> Floats:
    """Each row's part of its cluster's sum of squares."""
    return squares[own_slots, np.arange(squares.shape[1])] / (2 * sizes[own_slots])


@kernel
def _add_distances(points: Floats, slots: Ints, block: Floats, sums: Floats, distances: Floats) -> None:
    """sums[slot, j] += the distances from column j of `block` to the rows in that slot.

    Every inner loop runs along the block, so it vectorises with no reordering of sums.
    """
    n_axes, width = block.shape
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


@kernel
def _add_gower_distances(
    points: Floats,
    slots: Ints,
    block: Floats,
    sums: Floats,
    presence: Ints,
    squared: bool,
    distances: Floats,
    compared: Floats,
) -> None:
    """As `_add_distances`. Two codes differ by 1 or more, and all else by 1 or less."""
    n_variables, width = block.shape
    for row in range(len(points)):
        for j in range(width):
            distances[j], compared[j] = 0.0, n_variables
        for variable in range(n_variables):
            value = points[row, variable]
            for j in range(width):
                gap = abs(block[variable, j] - value)
                distances[j] += gap if gap < 1.0 else 1.0
            for j in range(width if presence[variable] and value == 0 else 0):
                compared[j] -= 1.0 - block[variable, j]
        for j in range(width):
            distance = distances[j] / (compared[j] if compared[j] > 1.0 else 1.0)
            distances[j] = distance * distance if squared else distance
        for slot in slots[row]:
            for j in range(width):
                sums[slot, j] += distances[j]


def calinski_harabasz(points: Floats, labels: Ints) -> float:
    """(between SS / (k - 1)) / (within SS / (n - k)) (Calinski & Harabasz 1974)."""
    sizes = np.bincount(labels)
    means = cluster_means(points, labels, len(sizes))
    within = within_squares(points, labels, means).sum()
    between = sizes @ ((means - points.mean(axis=0)) ** 2).sum(axis=1)
    return _variance_ratio(between, within, sizes)


def _variance_ratio(between: float, within: float, sizes: Ints) -> float:
    if within <= 1e-26 * between:  # only the rounding of the means
        return np.inf
    return float(between * (sizes.sum() - len(sizes)) / (within * (len(sizes) - 1)))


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
