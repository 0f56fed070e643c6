"""The descent of reduced and factorial k-means (De Soete & Carroll 1994; Vichi & Kiers 2001).

It minimises  alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2  over partitions U, centroids Y and
orthonormal loadings A, by turns: k-means on the scores X A, then A from the leading eigenvectors of
alpha X'X - (1 - alpha) W, where W holds the within-cluster cross-products.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import any_int, routine, step
from pyclustrd.rbase.clusters import within_ss
from pyclustrd.rbase.hartigan_wong import Workspace, workspace
from pyclustrd.solvers.assignment import assign_by_kmeans, assign_to_nearest
from pyclustrd.solvers.linalg import (
    EigenSpace,
    dot,
    eigen_space,
    leading_eigenpairs,
    orthonormalise,
    project,
)
from pyclustrd.solvers.partition import (
    Partition,
    empty_partition,
    place_centroids,
    recount,
)

REDUCED = 0.5  # the alpha at which only the cluster means shape the loadings


class Model(NamedTuple):
    """The data, and what a descent needs of them that no partition changes."""

    columns: Floats  # p x n
    mean: Floats  # 1 x p
    total: float  # the sum of squares about the mean
    fixed: Floats  # p x p: the eigenproblem's matrix less (1 - alpha) times the between-cluster part
    alpha: float


class State(NamedTuple):
    """What one descent works on."""

    loadings: Floats  # d x p
    partition: Partition
    means: Floats  # k x p: cluster means, times the root of their sizes
    kmeans: Workspace
    eigen: EigenSpace


def new_state(model: Model, n_clusters: int, n_axes: int) -> State:
    n_variables, n_rows = model.columns.shape
    size = n_variables if len(model.fixed) else n_clusters
    return State(
        np.zeros((n_axes, n_variables)),
        empty_partition(n_rows, n_variables, n_clusters, n_axes),
        np.empty((n_clusters, n_variables)),
        workspace(n_rows, n_clusters, n_axes),
        eigen_space(size, min(n_axes, size)),
    )


def descent_work(model: Model, n_clusters: int, n_axes: int) -> float:
    """A rough count of the multiply-adds in one descent."""
    n_variables, n_rows = model.columns.shape
    return 10.0 * (n_rows * n_axes * (n_variables + 10 * n_clusters) + len(model.fixed) ** 3)


@routine
def update_loadings(model: Model, state: State) -> None:
    """The best loadings for the present partition."""
    loadings, partition, means, _, eigen = state
    sums, sizes, matrix = partition.sums, partition.sizes, eigen.matrix
    n_clusters, n_variables = sums.shape
    reduced = len(model.fixed) == 0
    for cluster in range(n_clusters):
        root = math.sqrt(sizes[cluster])
        for j in range(n_variables):
            offset = 0.0 if reduced else root * model.mean[0, j]
            means[cluster, j] = sums[cluster, j] / root - offset if root else 0.0
    for i in range(len(matrix)):
        for j in range(len(matrix)):
            # Reduced k-means needs only the singular vectors of the means: a k x k problem.
            matrix[i, j] = dot(means, i, means, j) if reduced else model.fixed[i, j]
        for cluster in range(0 if reduced else n_clusters):
            weight = (1 - model.alpha) * means[cluster, i]
            for j in range(n_variables):
                matrix[i, j] += weight * means[cluster, j]
    leading_eigenpairs(eigen)
    for axis in range(len(eigen.values)):
        if not reduced:
            for j in range(n_variables):
                loadings[axis, j] = eigen.vectors[axis, j]
        elif (
            eigen.values[axis] > 1e-15 * eigen.values[0]
        ):  # an axis that the means leave free stays as it was
            for j in range(n_variables):
                total = 0.0
                for cluster in range(n_clusters):
                    total += eigen.vectors[axis, cluster] * means[cluster, j]
                loadings[axis, j] = total
    if reduced:
        orthonormalise(loadings)


@step
def _rescore(model: Model, state: State) -> float:
    """Project the rows and centroids on the loadings, and return the criterion."""
    loadings, partition, _, _, _ = state
    labels, _, _, sizes, scores, centroids = partition
    project(model.columns, loadings, scores)
    place_centroids(partition, loadings)
    # Sums of squares are taken about the mean, so that uncentred data lose no digits.
    between = outside = 0.0
    middle = state.kmeans.anchors
    for axis in range(len(loadings)):
        middle[0, axis] = dot(model.mean, any_int(0), loadings, axis)
        for cluster in range(len(sizes)):
            gap = centroids[cluster, axis] - middle[0, axis]
            between += sizes[cluster] * gap * gap
    for j in range(loadings.shape[1]):
        gap = model.mean[0, j]
        for axis in range(len(loadings)):
            gap -= middle[0, axis] * loadings[axis, j]
        outside += len(labels) * gap * gap
    criterion = model.alpha * (model.total - between + outside)
    if model.alpha != REDUCED:
        criterion += (1 - 2 * model.alpha) * within_ss(scores, labels, centroids)
    return criterion if criterion > 0 else 0.0


@routine
def descend(model: Model, state: State, tolerance: float, max_iter: int, quick: bool) -> float:
    """Descend from the state's labels and loadings until a step gains at most `tolerance` of the criterion.

    A `quick` step assigns the rows once, in place of a whole k-means.
    Returns the value by which starts are ranked: the criterion or, as alpha = 1 makes that the same for
    every partition, the within-cluster sum of squares.
    """
    partition = state.partition
    recount(model.columns, partition)
    criterion = _rescore(model, state)
    for iteration in range(max_iter):
        if quick:
            assign_to_nearest(partition, state.loadings, state.kmeans)
        else:
            assign_by_kmeans(partition, state.loadings, state.kmeans)
        if recount(model.columns, partition) == 0 and iteration > 0:
            break
        update_loadings(model, state)
        previous, criterion = criterion, _rescore(model, state)
        # With alpha = 1 the first step only finds the principal axes; the rows must be clustered on them.
        if criterion >= previous - tolerance * criterion and (iteration > 0 or model.alpha != 1):
            break
    if model.alpha == 1:
        place_centroids(partition, state.loadings)
        return within_ss(partition.scores, partition.labels, partition.centroids)
    return criterion
