"""Cluster correspondence analysis (van de Velden, Iodice D'Enza & Palumbo 2017).

It maximises the between-cluster sum of squares of X A / sqrt(n), and so is reduced k-means on X, with a
start and a stopping rule of its own.
"""

from typing import NamedTuple

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_bool, kernel
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.assignment import relabel
from pyclustrd.solvers.correspondence.kmeans import part_equal_centres
from pyclustrd.solvers.correspondence.starts import best_start, run_starts
from pyclustrd.solvers.linalg import copy_matrix, dot
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import Partition, place_centroids, recount
from pyclustrd.solvers.subspace import REDUCED, SubspaceModel, SubspaceState, new_state, update_loadings
from pyclustrd.solvers.subspace_problem import build_model

_LEAST_GAIN, _MAX_ITER = 1e-4, 100


class _State(NamedTuple):
    matrix: DataMatrix
    partition: Partition
    model: SubspaceModel
    subspace: SubspaceState


def best_clusca(
    matrix: DataMatrix, n_clusters: int, n_axes: int, n_starts: int, stream: RRandom, given: Ints | None
) -> tuple[Ints, Floats]:
    """The labels and the orthonormal loadings (L x d) of the best start."""
    model = build_model(matrix, n_clusters, REDUCED)

    def state() -> _State:
        subspace = new_state(model, n_clusters, n_axes)
        return _State(matrix, subspace.partition, model, subspace)

    best = best_start(_run_starts, state, n_starts, stream, given)[0]
    return best.partition.labels, best.subspace.loadings.T


@kernel
def _refit(state: _State) -> float:
    """Give the partition its best loadings, and return the criterion."""
    partition, between = state.partition, 0.0
    update_loadings(state.model, partition, state.subspace.loadings, state.subspace.for_loadings)
    place_centroids(partition, state.subspace.loadings)
    for cluster in range(len(partition.sizes)):
        between += partition.sizes[cluster] * dot(partition.centroids, cluster, partition.centroids, cluster)
    return between / len(partition.labels)


@kernel
def _descend(state: _State) -> float:
    loadings, space = state.subspace.loadings, state.subspace.kmeans
    for axis in range(len(loadings)):  # an axis that the means leave free must not keep an earlier start's
        for level in range(loadings.shape[1]):
            loadings[axis, level] = 0.0
    criterion = _refit(state)
    for _ in range(_MAX_ITER):
        project(state.matrix, loadings, state.partition.scores, state.subspace.for_levels)
        copy_matrix(state.partition.centroids, space.first_centres)
        part_equal_centres(space.first_centres)
        relabel(state.partition, space, any_bool(False))
        if recount(state.matrix, state.partition) == 0 or space.stop[0]:
            break
        previous, criterion = criterion, _refit(state)
        if criterion - previous <= _LEAST_GAIN:
            break
    return -criterion


@kernel
def _run_starts(state: _State, seeds: Ints, given: Ints, stream: Words, losses: Floats) -> None:
    run_starts(_descend, state, seeds, given, stream, losses)
