"""The partition during a descent, with the cluster sums that the updates of the loadings work from."""

from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.solvers.linalg import dot
from pyclustrd.solvers.matrix import DataMatrix, move_rows


class Partition(NamedTuple):
    labels: Ints  # as the assignment step left them
    counted: Ints  # as `sums` and `sizes` know them
    sums: Floats  # k x p
    sizes: Ints
    scores: Floats  # d x n
    centroids: Floats  # k x d


def empty_partition(n_rows: int, n_variables: int, n_clusters: int, n_axes: int) -> Partition:
    return Partition(
        np.zeros(n_rows, np.int64),
        np.zeros(n_rows, np.int64),
        np.empty((n_clusters, n_variables)),
        np.empty(n_clusters, np.int64),
        np.empty((n_axes, n_rows)),
        np.empty((n_clusters, n_axes)),
    )


@kernel
def forget(partition: Partition) -> None:
    """Make the next `recount` start from nothing, so that no rounding passes from one start to the next."""
    for row in range(len(partition.counted)):
        partition.counted[row] = -1
    for cluster in range(len(partition.sizes)):
        partition.sizes[cluster] = 0
        for variable in range(partition.sums.shape[1]):
            partition.sums[cluster, variable] = 0.0


@kernel
def recount(matrix: DataMatrix, partition: Partition) -> int:
    """Bring the sums up to date with the labels, at a cost only for rows that moved. Returns how many did."""
    return move_rows(matrix, partition.counted, partition.labels, partition.sums, partition.sizes)


@kernel
def place_centroids(partition: Partition, loadings: Floats) -> None:
    """The cluster means in the subspace. An empty cluster sits at the origin, as in R."""
    _, _, sums, sizes, _, centroids = partition
    for cluster in range(len(sizes)):
        for axis in range(len(loadings)):
            centroids[cluster, axis] = (
                dot(sums, cluster, loadings, axis) / sizes[cluster] if sizes[cluster] else 0.0
            )
