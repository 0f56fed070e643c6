"""Distances to centres, nearest centres and cluster means.

Kernels take points as `axes`, one row an axis (d x n), so that their inner loops run along the points
and compile to vector instructions.
"""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, inlined_kernel, kernel
from pyclustrd.rbase.lanes import WIDTH, Lanes, choose, load, spread, store

BLOCK = 128  # points whose distances are kept together


@inlined_kernel
def lane_distances(axes: Floats, first: int, centres: Floats, cluster: int) -> Lanes:
    """Squared distances from the points from `first` on to one centre, summed in R's order."""
    total = spread(0.0)
    for axis in range(len(axes)):
        gap = load(axes, (axis, first)) - centres[cluster, axis]
        total = total + gap * gap
    return total


@kernel
def squared_distance(axes: Floats, point: int, centres: Floats, cluster: int) -> float:
    total = 0.0
    for axis in range(len(axes)):
        gap = axes[axis, index(point)] - centres[index(cluster), axis]
        total += gap * gap
    return total


@kernel
def two_nearest(axes: Floats, centres: Floats, labels: Ints, seconds: Ints, distances: Floats) -> None:
    """Each point's nearest and second nearest centre; the lower number wins a tie.

    The last block's two distances are left in rows k and k + 1 of `distances`, from `distance_space`.
    """
    for first in range(0, len(labels), WIDTH):
        least = next_least = spread(np.inf)
        label = second = spread(0)
        for cluster in range(len(centres)):
            distance = lane_distances(axes, first, centres, cluster)
            wins, places = distance < least, distance < next_least
            second, label = choose(wins, label, choose(places, cluster, second)), choose(wins, cluster, label)
            least, loser = choose(wins, distance, least), choose(wins, least, distance)
            next_least = choose(loser < next_least, loser, next_least)
        store(labels, first, label)
        store(seconds, first, second)
        store(distances, (len(centres), first % BLOCK), least)
        store(distances, (len(centres) + 1, first % BLOCK), next_least)


@kernel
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


@kernel
def within_ss(axes: Floats, labels: Ints, centres: Floats) -> float:
    total = 0.0
    for point in range(len(labels)):
        total += squared_distance(axes, point, centres, labels[point])
    return total


def distance_space(n_clusters: int) -> Floats:
    return np.empty((n_clusters + 2, BLOCK))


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
