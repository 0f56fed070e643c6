"""Multiple correspondence analysis with k-means (Hwang, Dillon & Takane 2006), as clustrd computes it.

By turns: k-means on the scores F, and then F from the leading left singular vectors of
[alpha X / sqrt(n q), (1 - alpha) H], where H holds the centred memberships over the roots of the clusters'
sizes. So a row's score is its projection, plus a shift that its own cluster gives it.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import step
from pyclustrd.rbase.clusters import update_means, within_ss
from pyclustrd.rbase.hartigan_wong import SIZE
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.correspondence.kmeans import KMeans, new_kmeans, run_kmeans
from pyclustrd.solvers.correspondence.starts import best_start, run_starts
from pyclustrd.solvers.linalg import EigenSpace, copy_matrix, eigen_space, leading_eigenpairs
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import Partition, empty_partition, recount

_LEAST_GAIN, _MAX_ITER = 1e-4, 101


class McakFit(NamedTuple):
    labels: Ints
    previous: Ints  # the labels before the last k-means
    loadings: Floats  # L x d
    shifts: Floats  # k x d
    scores: Floats  # n x d, orthonormal
    centroids: Floats  # k x d: of the scores before the last step
    loss: float


class _State(NamedTuple):
    matrix: DataMatrix
    alpha: float
    scaling: float  # alpha / sqrt(n q)
    products: Floats  # X'X
    first_scores: Floats  # d x n: those of the multiple correspondence analysis
    partition: Partition
    loadings: Floats
    shifts: Floats
    kmeans: KMeans
    eigen: EigenSpace


def best_mcak(
    matrix: DataMatrix,
    scores: Floats,
    alpha: float,
    n_clusters: int,
    n_starts: int,
    stream: RRandom,
    given: Ints | None,
) -> McakFit:
    """`scores` (n x d) are the orthonormal principal components of X.

    With alpha = 1 they stay as they are given, and the loss is their within-cluster sum of squares.
    """
    (n_rows, n_levels), n_axes = matrix.shape, scores.shape[1]
    fixed = alpha, alpha / math.sqrt(n_rows * matrix.n_variables), matrix.cross_products(), scores.T.copy()

    def state() -> _State:
        return _State(
            matrix,
            *fixed,
            empty_partition(n_rows, n_levels, n_clusters, n_axes),
            np.empty((n_axes, n_levels)),
            np.empty((n_clusters, n_axes)),
            new_kmeans(n_rows, n_clusters, n_axes),
            eigen_space(n_levels + n_clusters, n_axes),
        )

    best, loss = best_start(_run_starts, state, n_starts, stream, given)
    labels, _, _, _, scores, centroids = best.partition
    return McakFit(labels, best.kmeans.previous, best.loadings.T, best.shifts, scores.T, centroids, loss)


@step
def _pose(state: _State) -> None:
    """The cross-products of the two blocks: levels first, then clusters."""
    labels, _, sums, sizes, _, _ = state.partition
    matrix, n_levels, rest = state.eigen.matrix, len(state.products), 1 - state.alpha
    for level in range(n_levels):
        for other in range(n_levels):
            matrix[level, other] = state.scaling * state.scaling * state.products[level, other]
    for cluster in range(len(sizes)):
        at, root = n_levels + cluster, math.sqrt(sizes[cluster])
        for level in range(n_levels):
            matrix[at, level] = matrix[level, at] = state.scaling * rest * sums[cluster, level] / root
        for other in range(len(sizes)):
            overlap = root * math.sqrt(sizes[other]) / len(labels)
            matrix[at, n_levels + other] = rest * rest * ((cluster == other) - overlap)


@step
def _refit(state: _State) -> float:
    """Give the partition its loadings and shifts, and return the loss.

    That is alpha times what the variables leave unexplained of F, plus 1 - alpha times what the centroids
    do. Each axis takes the sign that agrees with the centroids, which are from the step before.
    """
    labels, _, _, sizes, _, centroids = state.partition
    values, vectors, alpha, rest = state.eigen.values, state.eigen.vectors, state.alpha, 1 - state.alpha
    n_levels, n_variables = len(state.products), alpha * alpha / (state.scaling * state.scaling * len(labels))
    _pose(state)
    leading_eigenpairs(state.eigen)
    loss = 0.0
    for axis in range(len(values)):
        singular, agreement, middle, square = math.sqrt(values[axis]), 0.0, 0.0, 0.0
        for cluster in range(len(sizes)):
            weight = math.sqrt(sizes[cluster]) * vectors[axis, n_levels + cluster]
            agreement, middle = agreement + weight * centroids[cluster, axis], middle + weight / len(labels)
        signed = singular if agreement >= 0 else -singular
        for level in range(n_levels):
            square += vectors[axis, level] * vectors[axis, level]
            state.loadings[axis, level] = state.scaling * vectors[axis, level] / signed
        for cluster in range(len(sizes)):
            place = vectors[axis, n_levels + cluster] / math.sqrt(sizes[cluster])
            state.shifts[cluster, axis] = rest * (place - middle) / signed
        loss += n_variables * (alpha - values[axis] * square / alpha) + rest - signed * agreement
    return loss


@step
def _descend(state: _State) -> float:
    labels, _, _, _, scores, centroids = state.partition
    copy_matrix(state.first_scores, scores)
    update_means(scores, labels, centroids, state.kmeans.space.counts[SIZE])
    loss = np.inf
    for iteration in range(_MAX_ITER):
        copy_matrix(centroids, state.kmeans.centres)
        # clustrd's first centres are a table, and R's k-means takes a table of one column for a count.
        run_kmeans(state.kmeans, state.partition, iteration == 0 and len(scores) == 1 and state.alpha < 1)
        if state.alpha == 1:
            return within_ss(scores, labels, centroids)
        recount(state.matrix, state.partition)
        previous, loss = loss, _refit(state)
        project(state.matrix, state.loadings, scores)
        for axis in range(len(scores)):
            for row in range(len(labels)):
                scores[axis, row] += state.shifts[labels[row], axis]
        if previous - loss <= _LEAST_GAIN or state.kmeans.space.stop[0]:
            break
    return loss


@step
def _run_starts(state: _State, seeds: Ints, given: Ints, stream: Words, losses: Floats) -> None:
    run_starts(_descend, state, seeds, given, stream, losses)
