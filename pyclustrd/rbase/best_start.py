"""The best of several starts of Hartigan and Wong's k-means, chosen as R's `kmeans` chooses it."""

import math

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, kernel
from pyclustrd.rbase.clusters import as_axes, update_means
from pyclustrd.rbase.hartigan_wong import EMPTY_CLUSTER, Workspace, transfer_points, workspace
from pyclustrd.rbase.long_double import add


def best_start(points: Floats, starts: Floats, max_iter: int) -> tuple[float, Ints, Floats, Floats, int, int]:
    """The first with the least total: that, its labels, centres and sums of squares, `iter` and `ifault`.

    `starts` holds a table of centres for each start. One that leaves a cluster empty ends the search.
    """
    starts, count = np.array(starts, np.float64, order="C"), starts.shape[1]
    labels, within = np.zeros((2, len(points)), np.int64), np.empty((2, count))
    room = labels, within, np.empty(count, np.int64), workspace(len(points), *starts.shape[1:])
    work = 10.0 * points.size * count * len(starts)
    total, best, iterations, fault = parallel.interruptible(
        work, _try_all, as_axes(points), starts, max_iter, *room
    )
    return total, labels[1], starts[best], within[1], iterations, fault


@kernel
def _try_all(
    axes: Floats, starts: Floats, max_iter: int, labels: Ints, within: Floats, sizes: Ints, space: Workspace
) -> tuple[float, int, int, int]:
    """Each start ends as its centres. `labels` and `within` have a line for the present, and for the best."""
    least, best, best_iterations, best_fault = math.inf, 0, 0, 0
    for start in range(len(starts)):
        centres = starts[start]
        iterations, fault = transfer_points(axes, centres, labels[0], space, max_iter)
        if fault == EMPTY_CLUSTER or space.stop[0]:
            return math.inf, start, iterations, fault
        update_means(axes, labels[0], centres, sizes)
        # Rounding picks among starts that end equally well, so the squares are summed in R's order.
        for cluster in range(len(centres)):
            within[0, cluster] = 0.0
        for axis in range(len(axes)):
            for point in range(labels.shape[1]):
                own = index(labels[0, point])
                gap = axes[axis, point] - centres[own, axis]
                within[0, own] += gap * gap
        high = low = 0.0
        for cluster in range(len(centres)):
            high, low = add(high, low, within[0, cluster], 0.0)
        if high + low < least:
            least, best, best_iterations, best_fault = high + low, start, iterations, fault
            for point in range(labels.shape[1]):
                labels[1, point] = labels[0, point]
            for cluster in range(len(centres)):
                within[1, cluster] = within[0, cluster]
    return least, best, best_iterations, best_fault
