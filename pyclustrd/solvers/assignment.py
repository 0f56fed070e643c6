"""The assignment steps of the R originals, with their ways of refilling an empty cluster."""

import math
from collections.abc import Callable

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_bool, any_int, kernel
from pyclustrd.rbase.clusters import squared_distance, two_nearest, update_means, within_ss
from pyclustrd.rbase.hartigan_wong import EMPTY_CLUSTER, TOO_MANY_CLUSTERS, Workspace, transfer_points
from pyclustrd.solvers.linalg import copy_matrix
from pyclustrd.solvers.partition import Partition, place_centroids

Assignment = Callable[[Partition, Floats, Workspace], None]


@kernel
def _cholesky_means(scores: Floats, labels: Ints, centroids: Floats, sizes: Ints) -> int:
    """As `update_means`, but rounded as clustrd's are: that ranks rows or centres which would tie."""
    n_empty = update_means(scores, labels, centroids, sizes)
    for cluster in range(len(sizes)):
        for axis in range(len(scores)):
            centroids[cluster, axis] = 0.0
    for row in range(len(labels)):
        root = 1 / math.sqrt(sizes[labels[row]])
        for axis in range(len(scores)):
            centroids[labels[row], axis] += root * root * scores[axis, row]
    return n_empty


@kernel
def _refill_from_closest(
    scores: Floats, centroids: Floats, labels: Ints, sizes: Ints, distances: Floats
) -> None:
    """clustrd's rule: an empty cluster takes the row closest to its own centroid, unless that row is alone.

    clustrd strikes each used distance from its list without striking the row, so later positions point
    at earlier rows. That is still a valid start, and is followed. Where its list runs out and it would lose
    a cluster, the first row that can be spared moves.
    """
    n_listed = len(labels)
    for row in range(n_listed):
        distances[row] = squared_distance(scores, row, centroids, labels[row])
    for cluster in range(len(sizes)):
        while sizes[cluster] == 0:
            chosen = 0
            if n_listed:
                for row in range(n_listed):
                    if distances[row] < distances[chosen]:
                        chosen = row
                n_listed -= 1
                for row in range(chosen, n_listed):
                    distances[row] = distances[row + 1]
            else:
                while sizes[labels[chosen]] == 1:
                    chosen += 1
            if sizes[labels[chosen]] > 1:
                sizes[labels[chosen]] -= 1
                labels[chosen], sizes[cluster] = cluster, 1


@kernel
def _any_coincide(centroids: Floats) -> bool:
    for cluster in range(len(centroids)):
        for other in range(cluster):
            if abs(centroids[cluster, 0] - centroids[other, 0]) < 1e-10 * abs(centroids[other, 0]):
                return True
    return False


@kernel
def assign_by_kmeans(
    partition: Partition, loadings: Floats, space: Workspace, rank_ties: bool = False
) -> None:
    """k-means from the cluster means.

    If two coincide, as those of copies of one row do, clustrd's rounding ranks them. That needs `rank_ties`,
    since clustrd takes the means of its start before it projects them.
    """
    place_centroids(partition, loadings)
    if rank_ties and _any_coincide(partition.centroids):
        _cholesky_means(partition.scores, partition.counted, partition.centroids, space.sizes)
    copy_matrix(partition.centroids, space.first_centres)
    relabel(partition, space, any_bool(False))


@kernel
def relabel(partition: Partition, space: Workspace, by_lloyd: bool) -> bool:
    """clustrd's step from the `first_centres`: Hartigan-Wong or, if that meets an empty cluster, Lloyd.

    Returns whether it fell to Lloyd. Otherwise the centroids are running means, which round unlike R's.
    """
    labels, _, _, _, scores, centroids = partition
    copy_matrix(space.first_centres, centroids)
    fault = EMPTY_CLUSTER if by_lloyd else transfer_points(scores, centroids, labels, space, any_int(10))[1]
    if fault != EMPTY_CLUSTER and fault != TOO_MANY_CLUSTERS:
        return False
    copy_matrix(space.first_centres, centroids)
    _assign_by_lloyd(scores, centroids, labels, space)
    return True


@kernel
def _assign_by_lloyd(scores: Floats, centroids: Floats, labels: Ints, space: Workspace) -> None:
    """clustrd's own k-means, from the `centroids`."""
    sizes = space.sizes
    previous = 1e7  # clustrd's stand-in for infinity: a larger sum of squares ends the loop after one pass
    for _ in range(1001):
        two_nearest(scores, centroids, labels, space.seconds, space.distances)
        if _cholesky_means(scores, labels, centroids, sizes):
            _refill_from_closest(scores, centroids, labels, sizes, space.errors)
            _cholesky_means(scores, labels, centroids, sizes)
        within = within_ss(scores, labels, centroids)
        if within >= previous or space.stop[0]:
            return
        previous = within


@kernel
def assign_to_nearest(partition: Partition, loadings: Floats, space: Workspace) -> None:
    """CDpca's step: rows to their nearest centroids; an empty cluster takes half of the largest."""
    labels, _, _, _, scores, centroids = partition
    sizes = space.sizes
    # From the scores, and not from running sums: clusters of equal rows must tie exactly, as they do in R.
    update_means(scores, labels, centroids, sizes)
    two_nearest(scores, centroids, labels, space.seconds, space.distances)
    update_means(scores, labels, centroids, sizes)
    for cluster in range(len(sizes)):
        if sizes[cluster]:
            continue
        largest = 0
        for other in range(len(sizes)):
            if sizes[other] > sizes[largest]:
                largest = other
        half = sizes[largest] // 2
        sizes[largest] -= half
        for row in range(len(labels)):
            if labels[row] == largest and sizes[cluster] < half:
                labels[row] = cluster
                sizes[cluster] += 1
