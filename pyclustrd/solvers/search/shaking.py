"""Random changes to a partition, which let a round of the search leave a local optimum."""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.clusters import squared_distance, two_nearest, within_ss
from pyclustrd.rbase.hartigan_wong import Workspace
from pyclustrd.solvers.partition import Partition

PATIENCE = 40  # failed shakes that end a round
_MODULUS = 2**31 - 1


def new_stream(seed: int) -> Ints:
    return np.array([1 + seed % (_MODULUS - 1)], np.int64)


@kernel
def uniform(stream: Ints) -> float:
    """Park and Miller's minimal generator. It is ample for shakes, and compiles in no time."""
    stream[0] = stream[0] * 48271 % _MODULUS
    return stream[0] / _MODULUS


@kernel
def below(stream: Ints, count: int) -> int:
    return any_int(uniform(stream) * count)


@kernel
def a_few(stream: Ints, most: float) -> int:
    """From 1 to about `most`, with each order of magnitude as likely as the next."""
    return any_int((most + 2) ** uniform(stream))


@kernel
def _weighted_row(stream: Ints, weights: Floats) -> int:
    total = 0.0
    for row in range(len(weights)):
        total += weights[row]
    total *= uniform(stream)
    for row in range(len(weights)):
        total -= weights[row]
        if total < 0:
            return row
    return below(stream, len(weights))


@kernel
def leave_none_empty(stream: Ints, labels: Ints, sizes: Ints) -> None:
    """Give each empty set a random item that another can spare. `sizes` is scratch."""
    for label in range(len(sizes)):
        sizes[label] = 0
    for item in range(len(labels)):
        sizes[labels[item]] += 1
    for label in range(len(sizes)):
        while sizes[label] == 0:
            item = below(stream, len(labels))
            if sizes[labels[item]] > 1:
                sizes[labels[item]] -= 1
                labels[item], sizes[label] = label, 1


@kernel
def shake_rows(stream: Ints, partition: Partition, space: Workspace) -> None:
    """Relocate a centroid, or move a few rows. The scores and centroids must be those of the labels."""
    labels, _, _, _, scores, centroids = partition
    n_rows, n_clusters, kind = len(labels), len(centroids), uniform(stream)
    if kind < 0.5:
        for row in range(n_rows):
            space.errors[row] = squared_distance(scores, row, centroids, labels[row])
        cluster, seed = below(stream, n_clusters), _weighted_row(stream, space.errors)
        for axis in range(len(scores)):
            centroids[cluster, axis] = scores[axis, seed]
    two_nearest(scores, centroids, labels, space.seconds, space.distances)
    if kind >= 0.5:
        for _ in range(a_few(stream, n_rows / 2)):
            row = below(stream, n_rows)
            labels[row] = space.seconds[row] if kind < 0.8 else below(stream, n_clusters)
    leave_none_empty(stream, labels, space.sizes)


@kernel
def assign_through_noise(
    stream: Ints, partition: Partition, space: Workspace, heat: float, stretches: Floats
) -> None:
    """Give each row its nearest centroid, after moving its scores.

    Its distance from its own centroid grows by the share in `stretches`, and is then blurred by `heat` times
    the clusters' own spread.
    """
    labels, _, _, _, scores, centroids = partition
    reach = heat * (3 * within_ss(scores, labels, centroids) / scores.size) ** 0.5
    for axis in range(len(scores)):
        for row in range(len(labels)):
            residual = scores[axis, row] - centroids[labels[row], axis]
            scores[axis, row] += stretches[row] * residual + reach * (2 * uniform(stream) - 1)
    two_nearest(scores, centroids, labels, space.seconds, space.distances)
    leave_none_empty(stream, labels, space.sizes)
