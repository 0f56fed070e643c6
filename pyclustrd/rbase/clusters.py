"""Distances to centres, nearest centres and cluster means.

Kernels take points as `axes`, one row an axis (d x n), so that their inner loops run along the points
and compile to vector instructions.
"""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, step, vectorised

BLOCK = 128  # points whose distances are computed together


@vectorised
def block_distances(
    axes: Floats, first: int, count: int, centres: Floats, cluster: int, distances: Floats
) -> None:
    """Squared distances from `count` points, from `first` on, to one centre, summed in R's order."""
    if first < 0:  # never: it tells the compiler that no index wraps round
        return
    for pair in range((len(axes) + 1) // 2):
        # Two axes a pass; past the last one, it comes again with no weight.
        axis, paired = 2 * pair, 2 * pair + 1 < len(axes)
        other, weight = axis + paired, 1.0 * paired
        centre, other_centre = centres[cluster, axis], centres[cluster, other]
        for point in range(count):
            gap, other_gap = axes[axis, first + point] - centre, axes[other, first + point] - other_centre
            distances[point] = (
                (distances[point] if pair else 0.0) + gap * gap + weight * other_gap * other_gap
            )


@step
def squared_distance(axes: Floats, point: int, centres: Floats, cluster: int) -> float:
    total = 0.0
    for axis in range(len(axes)):
        gap = axes[axis, index(point)] - centres[index(cluster), axis]
        total += gap * gap
    return total


@vectorised
def two_nearest(axes: Floats, centres: Floats, labels: Ints, seconds: Ints, distances: Floats) -> None:
    """Each point's nearest and second nearest centre; the lower number wins a tie.

    `distances` is scratch space from `distance_space`.
    """
    n_clusters, n_points = len(centres), len(labels)
    best, runner_up = n_clusters, n_clusters + 1  # the two spare rows
    for block in range((n_points + BLOCK - 1) // BLOCK):
        first = block * BLOCK
        count = BLOCK if first + BLOCK < n_points else n_points - first
        if first < 0:  # never: see block_distances
            return
        for point in range(count):
            distances[best, point] = distances[runner_up, point] = np.inf
        for cluster in range(n_clusters):
            block_distances(axes, first, count, centres, cluster, distances[0])
            for point in range(count):
                distance, least, next_least = (
                    distances[0, point],
                    distances[best, point],
                    distances[runner_up, point],
                )
                label, second = labels[first + point], seconds[first + point]
                wins, places = distance < least, distance < next_least
                seconds[first + point] = label if wins else (cluster if places else second)
                labels[first + point] = cluster if wins else label
                distances[runner_up, point] = least if wins else (distance if places else next_least)
                distances[best, point] = distance if wins else least


@step
def update_means(axes: Floats, labels: Ints, centres: Floats, sizes: Ints) -> int:
    """Set `centres` (zero where empty) and `sizes`, and return the number of empty clusters."""
    for cluster in range(len(centres)):
        sizes[cluster] = 0
        for axis in range(len(axes)):
            centres[cluster, axis] = 0.0
    for point in range(len(labels)):
        cluster = index(labels[point])
        sizes[cluster] += 1
        for axis in range(len(axes)):
            centres[cluster, axis] += axes[axis, point]
    n_empty = 0
    for number in range(len(centres)):
        if sizes[number] == 0:
            n_empty += 1
            continue
        for axis in range(len(axes)):
            centres[number, axis] /= sizes[number]
    return n_empty


@step
def within_ss(axes: Floats, labels: Ints, centres: Floats) -> float:
    total = 0.0
    for point in range(len(labels)):
        total += squared_distance(axes, point, centres, labels[point])
    return total


def distance_space(n_clusters: int) -> Floats:
    return np.empty((n_clusters + 3, BLOCK))


def as_axes(points: Floats) -> Floats:
    """Points (n x d) in the kernels' layout; a view where the points are already stored by column."""
    return np.require(points.T, np.float64, ["C", "W"])


def nearest(points: Floats, centres: Floats) -> Ints:
    """The number of each point's nearest centre."""
    labels, seconds = np.zeros(len(points), np.int64), np.zeros(len(points), np.int64)
    two_nearest(
        as_axes(points), np.array(centres, float, order="C"), labels, seconds, distance_space(len(centres))
    )
    return labels


def cluster_means(points: Floats, labels: Ints, n_clusters: int) -> Floats:
    """The mean of each cluster's points; zero for an empty one."""
    sizes = np.maximum(np.bincount(labels, minlength=n_clusters), 1)
    if points.shape[1] > n_clusters and points.shape[0] * n_clusters <= 1_000_000:
        sums = (labels == np.arange(n_clusters)[:, None]) @ points
    else:
        sums = np.column_stack([np.bincount(labels, column, n_clusters) for column in points.T])
    return sums / sizes[:, None]
