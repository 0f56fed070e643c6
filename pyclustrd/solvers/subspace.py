"""The descent of reduced and factorial k-means (De Soete & Carroll 1994; Vichi & Kiers 2001).

It minimises  alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2  over partitions U, centroids Y and
orthonormal loadings A, by turns: k-means on the scores X A, then A from the leading eigenvectors of
alpha X'X - (1 - alpha) W, where W holds the within-cluster cross-products.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.clusters import within_ss
from pyclustrd.rbase.hartigan_wong import Workspace, workspace
from pyclustrd.solvers.assignment import assign_by_kmeans
from pyclustrd.solvers.linalg import (
    EigenSpace,
    copy_matrix,
    dot,
    eigen_space,
    leading_eigenpairs,
    orthonormalise,
)
from pyclustrd.solvers.low_rank import LowRank, Spectrum, new_low_rank, solve_low_rank, spectrum_of
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import (
    Partition,
    empty_partition,
    place_centroids,
    recount,
)

REDUCED = 0.5  # the alpha at which only the cluster means shape the loadings
PERFECT = 1e-12  # a criterion of factorial k-means below this share of each axis's spread is rounding


class SubspaceModel(NamedTuple):
    """The data, and what a descent needs of them that no partition changes."""

    matrix: DataMatrix
    mean: Floats  # 1 x p
    total: float  # the sum of squares about the mean
    fixed: Floats  # p x p: the eigenproblem's matrix less (1 - alpha) times the between-cluster part
    alpha: float
    least_steps: int  # 2 where the criterion of a start says nothing about what a step gains


class LoadingsScratch(NamedTuple):
    """For `update_loadings`. Its size does not depend on the rows."""

    means: Floats  # k x p: cluster means, times the root of their sizes
    eigen: EigenSpace
    low_rank: LowRank | None  # a quicker way to the same loadings; with None it is not compiled


class SubspaceState(NamedTuple):
    """What one descent works on."""

    loadings: Floats  # d x p
    mean_score: Floats  # d
    partition: Partition
    kmeans: Workspace
    for_loadings: LoadingsScratch
    for_levels: Floats | None  # scratch for `project`


def spectrum_if_useful(model: SubspaceModel, n_clusters: int, n_axes: int) -> Spectrum | None:
    """Where the variables are so many that a whole eigenproblem at each step is slow."""
    is_useful = len(model.fixed) ** 2 >= max(3 * n_axes * n_clusters**2, 16**2)  # as measured
    return spectrum_of(model.fixed) if is_useful else None


def loadings_scratch(
    model: SubspaceModel, n_clusters: int, n_axes: int, spectrum: Spectrum | None
) -> LoadingsScratch:
    size = len(model.fixed) or n_clusters
    return LoadingsScratch(
        np.empty((n_clusters, model.matrix.shape[1])),
        eigen_space(size, min(n_axes, size)),
        None if spectrum is None else new_low_rank(spectrum, n_clusters, n_axes),
    )


def new_state(
    model: SubspaceModel, n_clusters: int, n_axes: int, spectrum: Spectrum | None = None
) -> SubspaceState:
    n_rows, n_variables = model.matrix.shape
    return SubspaceState(
        np.zeros((n_axes, n_variables)),
        np.empty(n_axes),
        empty_partition(n_rows, n_variables, n_clusters, n_axes),
        workspace(n_rows, n_clusters, n_axes),
        loadings_scratch(model, n_clusters, n_axes, spectrum),
        model.matrix.level_scratch(),
    )


def descent_work(model: SubspaceModel, n_clusters: int, n_axes: int) -> float:
    """A rough count of the multiply-adds in one descent."""
    n_rows, n_variables = model.matrix.shape[0], model.matrix.n_variables
    return 10.0 * (n_rows * n_axes * (n_variables + 10 * n_clusters) + len(model.fixed) ** 3)


@kernel
def axes_of_clusters(means: Floats, eigen: EigenSpace, loadings: Floats) -> None:
    """The right singular vectors of M (k x p), from the k x k problem in M M': M'u for each eigenvector u.

    An axis that M leaves free stays as it was, but for being made orthogonal to the others.
    """
    for i in range(len(means)):
        for j in range(len(means)):
            eigen.matrix[i, j] = dot(means, i, means, j)
    leading_eigenpairs(eigen)
    for axis in range(len(eigen.values)):
        if eigen.values[axis] > 1e-15 * eigen.values[0]:
            for j in range(means.shape[1]):
                total = 0.0
                for cluster in range(len(means)):
                    total += eigen.vectors[axis, cluster] * means[cluster, j]
                loadings[axis, j] = total
    orthonormalise(loadings)


@kernel
def update_loadings(
    model: SubspaceModel, partition: Partition, loadings: Floats, scratch: LoadingsScratch
) -> None:
    """The best loadings for the partition's sums and sizes, from which come the weighted means M.

    Reduced k-means needs only the axes of M. Otherwise they are eigenvectors of `fixed` + (1 - alpha) M'M.
    """
    means, eigen, low_rank = scratch
    centring, share = 1.0 if len(model.fixed) else 0.0, 1 - model.alpha
    for cluster in range(len(means)):
        root = math.sqrt(partition.sizes[cluster])
        for j in range(means.shape[1]):
            grand = centring * root * model.mean[0, j]
            means[cluster, j] = partition.sums[cluster, j] / root - grand if root else 0.0
    if len(model.fixed) == 0:
        axes_of_clusters(means, eigen, loadings)
    elif not solve_low_rank(low_rank, means, share, loadings):
        copy_matrix(model.fixed, eigen.matrix)
        for i in range(means.shape[1]):
            for cluster in range(len(means)):
                weight = share * means[cluster, i]
                for j in range(means.shape[1]):
                    eigen.matrix[i, j] += weight * means[cluster, j]
        leading_eigenpairs(eigen)
        copy_matrix(eigen.vectors, loadings)


@kernel
def _rescore(model: SubspaceModel, state: SubspaceState) -> float:
    """Project the rows and centroids on the loadings, and return the criterion."""
    loadings, partition, middle = state.loadings, state.partition, state.mean_score
    labels, _, _, sizes, scores, centroids = partition
    project(model.matrix, loadings, scores, state.for_levels)
    place_centroids(partition, loadings)
    # Sums of squares are taken about the mean, so that uncentred data lose no digits.
    between = outside = 0.0
    narrowest = math.inf
    for axis in range(len(loadings)):
        middle[axis] = dot(model.mean, any_int(0), loadings, axis)
        spread = 0.0
        for cluster in range(len(sizes)):
            gap = centroids[cluster, axis] - middle[axis]
            spread += sizes[cluster] * gap * gap
        between += spread
        narrowest = spread if spread < narrowest else narrowest
    for j in range(loadings.shape[1]):
        gap = model.mean[0, j]
        for axis in range(len(loadings)):
            gap -= middle[axis] * loadings[axis, j]
        outside += len(labels) * gap * gap
    criterion = model.alpha * (model.total - between + outside)
    if model.alpha != REDUCED:
        criterion += (1 - 2 * model.alpha) * within_ss(scores, labels, centroids)
    return criterion if criterion > (PERFECT * narrowest if model.alpha == 0 else 0.0) else 0.0


@kernel
def descend(model: SubspaceModel, state: SubspaceState, tolerance: float, max_iter: int) -> float:
    """Descend from the state's labels and loadings until a step gains at most `tolerance` of the criterion.

    Returns the value by which starts are ranked: the criterion or, as alpha = 1 makes that the same for
    every partition, the within-cluster sum of squares.
    """
    partition = state.partition
    recount(model.matrix, partition)
    criterion = _rescore(model, state)
    for iteration in range(max_iter):
        assign_by_kmeans(partition, state.loadings, state.kmeans, iteration > 0)
        if (recount(model.matrix, partition) == 0 and iteration > 0) or state.kmeans.stop[0]:
            break
        update_loadings(model, partition, state.loadings, state.for_loadings)
        previous, criterion = criterion, _rescore(model, state)
        if criterion >= previous - tolerance * criterion and iteration + 1 >= model.least_steps:
            break
        if criterion == 0 == model.alpha:  # a further step could only share equal scores out by their noise
            break
    if model.alpha == 1:
        place_centroids(partition, state.loadings)
        return within_ss(partition.scores, partition.labels, partition.centroids)
    return criterion
