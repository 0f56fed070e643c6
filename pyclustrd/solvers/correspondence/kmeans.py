"""clustrd's k-means from given centres."""

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import update_means
from pyclustrd.rbase.hartigan_wong import Workspace
from pyclustrd.solvers.assignment import relabel
from pyclustrd.solvers.linalg import copy_vector
from pyclustrd.solvers.partition import Partition


@kernel
def part_equal_centres(centres: Floats) -> None:
    """Centres that clustrd takes from an SVD differ by rounding, so k-means splits the rows of equal ones."""
    for cluster in range(1, len(centres)):
        for other in range(cluster):
            gap = 0.0
            for axis in range(centres.shape[1]):
                gap += abs(centres[cluster, axis] - centres[other, axis])
            for axis in range(centres.shape[1] if gap == 0 else 0):
                centres[cluster, axis] *= 1 + 1e-14


@kernel
def run_kmeans(partition: Partition, space: Workspace, previous: Ints, by_lloyd: bool) -> None:
    """Give the scores new labels and centroids. The labels that they had go to `previous`."""
    copy_vector(partition.labels, previous)
    if not relabel(partition, space, by_lloyd):
        update_means(partition.scores, partition.labels, partition.centroids, space.sizes)
