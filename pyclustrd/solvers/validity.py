"""How well a partition separates the rows, and how well two partitions agree."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, kernel
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.rbase.dissimilarities import TILE, Measure, Spatial


class Neighbours(NamedTuple):
    """What a silhouette is made of (Rousseeuw 1987). Each field has a line for each partition."""

    inside: Floats  # each row's mean distance to the rest of its cluster; NaN for a row on its own
    outside: Floats  # its mean distance to the nearest other cluster; infinite if there is none
    cluster: Ints  # that cluster, or the first of them

    @property
    def widths(self) -> Floats:
        """(outside - inside) / the larger of the two, and 0 where that is not defined."""
        inside, outside = self.inside, self.outside
        defined = np.isfinite(outside - inside) & (inside != outside)
        larger = np.maximum(inside, outside)
        return np.divide(outside - inside, larger, out=np.zeros_like(inside), where=defined)


def neighbours(points: Floats | Measure, partitions: Sequence[Ints], n_jobs: int | None = None) -> Neighbours:
    """The distances are computed once for all partitions, and summed in R's order."""
    inside, outside, cluster = _by_block(_neighbours, points, partitions, 1, n_jobs)
    return Neighbours(inside, outside, cluster.astype(np.int64))


def silhouettes(points: Floats | Measure, partitions: Sequence[Ints], n_jobs: int | None = None) -> Floats:
    """Each row's width, a line for each partition."""
    return neighbours(points, partitions, n_jobs).widths


def dispersions(
    points: Floats | Measure, partitions: Sequence[Ints], power: float = 2, n_jobs: int | None = None
) -> Floats:
    """For each partition, the distances of the pairs within a cluster, to the `power`, over its size.

    For squared Euclidean distances that is the within-cluster sum of squares, which needs no pairs.
    """
    if isinstance(points, Measure) or power != 2:
        return _by_block(_shares, points, partitions, power, n_jobs).sum(axis=1)
    totals = []
    for labels in partitions:
        members = np.zeros(labels.max() + 1, np.int64)
        members[labels] = np.arange(len(labels))
        shifted = points - points[members[labels]]  # so that a cluster of equal rows gives exactly 0
        totals.append(within_squares(shifted, labels, cluster_means(shifted, labels, len(members))).sum())
    return np.array(totals)


def calinski_harabasz_each(
    points: Floats | Measure, partitions: Sequence[Ints], n_jobs: int | None = None
) -> Floats:
    """The index of each partition. Where there are only distances, those give the sums of squares."""
    if not isinstance(points, Measure):
        return np.array([calinski_harabasz(points, labels) for labels in partitions])
    total, *withins = dispersions(points, [np.zeros(points.n_rows, np.int64), *partitions], 2, n_jobs)
    pairs = zip(withins, partitions, strict=True)
    return np.array(
        [_variance_ratio(total - within, within, np.bincount(labels)) for within, labels in pairs]
    )


def _by_block(
    summary: Callable[[Floats, Ints, Ints, Ints], Floats],
    points: Floats | Measure,
    partitions: Sequence[Ints],
    power: float,
    n_jobs: int | None,
) -> Floats:
    """A `summary` of the sums of each row's distances to the rows of each cluster. The rows come last."""
    measure = points if isinstance(points, Measure) else Spatial(points)
    labels, n_rows = np.array(partitions, dtype=np.int64), measure.n_rows
    bounds = np.concatenate([[0], np.cumsum(labels.max(axis=1) + 1)])
    slots = np.ascontiguousarray(labels.T + bounds[:-1])  # one numbering for the clusters of all partitions
    sizes, firsts = np.bincount(slots.ravel()), range(0, n_rows, TILE)

    def of_block(first: int) -> Floats:
        width = min(TILE, n_rows - first)
        sums, room = np.zeros((len(sizes), width)), np.empty((TILE, width))
        for row in firsts:
            measure.fill(row, first, tile := room[: n_rows - row])
            if power != 1:
                tile **= power
            _add_lines(tile, slots[row:], sums)
        return summary(sums, slots[first : first + TILE].T, sizes, bounds)

    pieces = parallel.batches(len(firsts), TILE * n_rows * (measure.cost + len(labels) / 8))
    blocks = parallel.run(lambda piece: list(map(of_block, firsts[piece])), pieces, n_jobs, "Distances")
    return np.concatenate([block for piece in blocks for block in piece], axis=-1)


@kernel
def _add_lines(tile: Floats, slots: Ints, sums: Floats) -> None:
    """The inner loop runs along the block, so it vectorises with no reordering of sums."""
    for line in range(len(tile)):
        for partition in range(slots.shape[1]):
            slot = index(slots[line, partition])
            for column in range(tile.shape[1]):
                sums[slot, column] += tile[line, column]


def _neighbours(sums: Floats, own_slots: Ints, sizes: Ints, bounds: Ints) -> Floats:
    columns = np.arange(sums.shape[1])
    others = sizes[own_slots] - 1
    inside = sums[own_slots, columns] / np.where(others > 0, others, np.nan)
    means = np.divide(sums, sizes[:, None], out=np.full_like(sums, np.inf), where=sizes[:, None] > 0)
    means[own_slots, columns] = np.inf
    nearest = np.array([part.argmin(axis=0) for part in np.split(means, bounds[1:-1])])
    return np.array([inside, means[nearest + bounds[:-1, None], columns], nearest])


def _shares(sums: Floats, own_slots: Ints, sizes: Ints, bounds: Ints) -> Floats:
    """Each row's part of its cluster's dispersion."""
    return sums[own_slots, np.arange(sums.shape[1])] / (2 * sizes[own_slots])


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
