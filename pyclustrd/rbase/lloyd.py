"""The other two algorithms of R's `kmeans`. As in R, an empty cluster gets a NaN centre and stays empty."""

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel


def lloyd(points: Floats, centres: Floats, max_iter: int) -> tuple[Ints, Floats, int]:
    """Lloyd (1957): move every row, then every centre. `max_iter` + 1 iterations means no convergence."""
    work = 10.0 * points.size * len(centres)
    return parallel.interruptible(work, _lloyd, points, centres, max_iter, parallel.stop_flag())


def macqueen(points: Floats, centres: Floats, max_iter: int) -> tuple[Ints, Floats, int]:
    """MacQueen (1967): the two centres concerned follow each row that moves."""
    work = 10.0 * points.size * len(centres)
    return parallel.interruptible(work, _macqueen, points, centres, max_iter, parallel.stop_flag())


@kernel
def _lloyd(points: Floats, centres: Floats, max_iter: int, stop: Ints) -> tuple[Ints, Floats, int]:
    labels = np.full(len(points), -1, np.int64)
    for iteration in range(max_iter):
        moved = False
        for row in range(len(points)):
            target = _closest(points[row], centres)
            moved |= target != labels[row]
            labels[row] = target
        if not moved or stop[0]:
            return labels, centres, iteration + 1
        centres, _ = centres_of(points, labels, len(centres))
    return labels, centres, max_iter + 1


@kernel
def _macqueen(points: Floats, centres: Floats, max_iter: int, stop: Ints) -> tuple[Ints, Floats, int]:
    labels = _lloyd(points, centres, any_int(1), stop)[0]
    centres, sizes = centres_of(points, labels, len(centres))
    for iteration in range(max_iter):
        moved = False
        for row in range(len(points)):
            source, target = labels[row], _closest(points[row], centres)
            if source == target:
                continue
            moved, labels[row] = True, target
            sizes[source] -= 1
            sizes[target] += 1
            for axis in range(points.shape[1]):
                centres[source, axis] += (centres[source, axis] - points[row, axis]) / sizes[source]
                centres[target, axis] += (points[row, axis] - centres[target, axis]) / sizes[target]
        if not moved or stop[0]:
            return labels, centres, iteration + 1
    return labels, centres, max_iter + 1


@kernel
def _closest(point: Floats, centres: Floats) -> int:
    best, least = 0, np.inf
    for cluster in range(len(centres)):
        distance = 0.0
        for axis in range(len(point)):
            distance += (point[axis] - centres[cluster, axis]) ** 2
        if distance < least:
            best, least = cluster, distance
    return best


@kernel
def centres_of(points: Floats, labels: Ints, n_clusters: int) -> tuple[Floats, Floats]:
    """The mean and the size of each cluster."""
    means, sizes = np.zeros((n_clusters, points.shape[1])), np.zeros(n_clusters)
    for row in range(len(points)):
        sizes[labels[row]] += 1
        for axis in range(points.shape[1]):
            means[labels[row], axis] += points[row, axis]
    for cluster in range(n_clusters):
        for axis in range(points.shape[1]):
            means[cluster, axis] = means[cluster, axis] / sizes[cluster] if sizes[cluster] else np.nan
    return means, sizes
