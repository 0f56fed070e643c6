"""clustrd's k-means from given centres."""

from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, by_reference, step
from pyclustrd.rbase.clusters import update_means
from pyclustrd.rbase.hartigan_wong import (
    EMPTY_CLUSTER,
    TOO_MANY_CLUSTERS,
    Workspace,
    transfer_points,
    workspace,
)
from pyclustrd.solvers.assignment import assign_by_lloyd
from pyclustrd.solvers.linalg import copy_matrix, copy_vector
from pyclustrd.solvers.partition import Partition


@by_reference
class KMeans(NamedTuple):
    centres: Floats  # k x d: where it starts
    previous: Ints  # the labels that it replaced
    space: Workspace


def new_kmeans(n_rows: int, n_clusters: int, n_axes: int, space: Workspace | None = None) -> KMeans:
    """`space` is a workspace to share, if there is one."""
    space = space or workspace(n_rows, n_clusters, n_axes)
    return KMeans(np.empty((n_clusters, n_axes)), np.empty(n_rows, np.int64), space)


@step
def part_equal_centres(centres: Floats) -> None:
    """Centres that clustrd takes from an SVD differ by rounding, so k-means splits the rows of equal ones."""
    for cluster in range(1, len(centres)):
        for other in range(cluster):
            gap = 0.0
            for axis in range(centres.shape[1]):
                gap += abs(centres[cluster, axis] - centres[other, axis])
            for axis in range(centres.shape[1] if gap == 0 else 0):
                centres[cluster, axis] *= 1 + 1e-14


@step
def relabel(kmeans: KMeans, partition: Partition, by_lloyd: bool) -> bool:
    """Give the scores new labels by Hartigan-Wong or, if that meets an empty cluster, by Lloyd.

    Returns whether it fell to Lloyd. Otherwise the centroids are running means, which round unlike R's.
    """
    labels, _, _, _, scores, centroids = partition
    centres, _, space = kmeans
    copy_matrix(centres, centroids)
    fault = EMPTY_CLUSTER if by_lloyd else transfer_points(scores, centroids, labels, space, any_int(10))[1]
    if fault != EMPTY_CLUSTER and fault != TOO_MANY_CLUSTERS:
        return False
    copy_matrix(centres, centroids)
    assign_by_lloyd(scores, centroids, labels, space)
    return True


@step
def run_kmeans(kmeans: KMeans, partition: Partition, by_lloyd: bool) -> None:
    """Give the scores new labels and centroids."""
    copy_vector(partition.labels, kmeans.previous)
    if not relabel(kmeans, partition, by_lloyd):
        update_means(partition.scores, partition.labels, partition.centroids, kmeans.space.sizes)
