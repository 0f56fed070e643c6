"""The other two algorithms of R's `kmeans`. As in R, an empty cluster gets a NaN centre and stays empty."""

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import as_axes, nearest, squared_distance, update_means


def lloyd(points: Floats, centres: Floats, max_iter: int) -> tuple[Ints, Floats, int]:
    """Lloyd (1957): move every row, then every centre. `max_iter` + 1 iterations means no convergence."""
    labels = np.full(len(points), -1, np.int64)
    return _run(points, labels, centres.copy(), np.zeros(len(centres), np.int64), False, max_iter)


def macqueen(points: Floats, centres: Floats, max_iter: int) -> tuple[Ints, Floats, int]:
    """MacQueen (1967): the two centres concerned follow each row that moves."""
    labels = nearest(points, centres)
    return _run(points, labels, *centres_of(points, labels, len(centres)), True, max_iter)


def centres_of(points: Floats, labels: Ints, n_clusters: int) -> tuple[Floats, Ints]:
    """The mean and the size of each cluster."""
    centres, sizes = np.empty((n_clusters, points.shape[1])), np.empty(n_clusters, np.int64)
    _place_centres(as_axes(points), labels, centres, sizes)
    return centres, sizes


def _run(
    points: Floats, labels: Ints, centres: Floats, sizes: Ints, follow: bool, max_iter: int
) -> tuple[Ints, Floats, int]:
    arguments = as_axes(points), labels, centres, sizes, follow, max_iter, parallel.stop_flag()
    iterations = parallel.interruptible(10.0 * points.size * len(centres), _move_rows, *arguments)
    return labels, centres, iterations


@kernel
def _move_rows(
    axes: Floats, labels: Ints, centres: Floats, sizes: Ints, follow: bool, max_iter: int, stop: Ints
) -> int:
    """With `follow` the centres move after each row, and otherwise after each pass. Returns the passes."""
    for iteration in range(max_iter):
        moved = False
        for row in range(len(labels)):
            source, target, least = labels[row], 0, np.inf
            for cluster in range(len(centres)):
                distance = squared_distance(axes, row, centres, cluster)
                if distance < least:
                    target, least = cluster, distance
            if source == target:
                continue
            moved, labels[row] = True, target
            if follow:
                sizes[source] -= 1
                sizes[target] += 1
                for axis in range(len(axes)):
                    centres[source, axis] += (centres[source, axis] - axes[axis, row]) / sizes[source]
                    centres[target, axis] += (axes[axis, row] - centres[target, axis]) / sizes[target]
        if not moved or stop[0]:
            return iteration + 1
        if not follow:
            _place_centres(axes, labels, centres, sizes)
    return max_iter + 1


@kernel
def _place_centres(axes: Floats, labels: Ints, centres: Floats, sizes: Ints) -> None:
    update_means(axes, labels, centres, sizes)
    for cluster in range(len(sizes)):
        if sizes[cluster] == 0:
            for axis in range(len(axes)):
                centres[cluster, axis] = np.nan
