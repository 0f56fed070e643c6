"""Iterative factorial clustering of binary variables (Iodice D'Enza & Palumbo 2013), as clustrd computes it.

By turns: the singular vectors U and V of the clusters' sums of X, which is their non-symmetric correspondence
analysis, and k-means on X V, in which each row is weighted by the share of its own cluster.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_bool, kernel
from pyclustrd.rbase.clusters import within_ss
from pyclustrd.rbase.hartigan_wong import Workspace, workspace
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.correspondence.kmeans import part_equal_centres, run_kmeans
from pyclustrd.solvers.correspondence.starts import best_start, run_starts
from pyclustrd.solvers.linalg import EigenSpace, dot, eigen_space
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import Partition, empty_partition, recount
from pyclustrd.solvers.subspace import axes_of_clusters

_LEAST_GAIN, _MAX_ITER = 1e-8, 101


class IfcbFit(NamedTuple):
    labels: Ints
    previous: Ints  # the labels before the last k-means
    loadings: Floats  # L x d: V
    singular: Floats  # d
    weights: Floats  # k: the scores are X V times the weight of the row's previous cluster
    scores: Floats  # n x d
    loss: float


class _State(NamedTuple):
    matrix: DataMatrix
    for_levels: Floats | None  # scratch for `project`
    roots: Floats  # L: of the levels' shares
    products: Floats  # L x L: Z'Z for the indicators Z, centred as clustrd's loss centres them
    partition: Partition
    loadings: Floats
    weights: Floats
    image: Floats  # L: `products` times an axis
    kmeans: Workspace
    previous: Ints  # the labels before the last k-means
    eigen: EigenSpace


def best_ifcb(
    matrix: DataMatrix, n_clusters: int, n_axes: int, n_starts: int, stream: RRandom, given: Ints | None
) -> IfcbFit:
    categories: Any = matrix.categories
    (n_rows, n_levels), roots = matrix.shape, categories.offsets
    # clustrd takes share / n from each indicator, and not its share.
    left = roots**2 * (1 - 1 / n_rows)
    products = matrix.cross_products() * np.outer(roots, roots) + n_rows * np.outer(left, left)

    def state() -> _State:
        return _State(
            matrix,
            matrix.level_scratch(),
            roots,
            products,
            empty_partition(n_rows, n_levels, n_clusters, n_axes),
            np.empty((n_axes, n_levels)),
            np.empty(n_clusters),
            np.empty(n_levels),
            workspace(n_rows, n_clusters, n_axes),
            np.empty(n_rows, np.int64),
            eigen_space(n_clusters, n_axes),
        )

    best, loss = best_start(_run_starts, state, n_starts, stream, given)
    singular = np.sqrt(np.maximum(best.eigen.values, 0)) / n_rows
    labels, _, _, _, scores, _ = best.partition
    return IfcbFit(labels, best.previous, best.loadings.T, singular, best.weights, scores.T, loss)


@kernel
def _rescore(state: _State) -> None:
    """The axes, the weighted scores and the first centres that the partition gives."""
    labels, _, sums, sizes, scores, _ = state.partition
    loadings, n_rows = state.loadings, len(labels)
    for axis in range(len(loadings)):
        for level in range(loadings.shape[1]):
            loadings[axis, level] = 0.0
    axes_of_clusters(sums, state.eigen, loadings)
    project(state.matrix, loadings, scores, state.for_levels)
    for cluster in range(len(sizes)):
        state.weights[cluster] = sizes[cluster] / n_rows * _shrinkage(state)
        for axis in range(len(loadings)):
            state.kmeans.first_centres[cluster, axis] = dot(sums, cluster, loadings, axis) / n_rows
    for axis in range(len(loadings)):
        for row in range(n_rows):
            scores[axis, row] *= state.weights[labels[row]]


@kernel
def _shrinkage(state: _State) -> float:
    categories: Any = state.matrix.categories
    return categories.codes.shape[1] ** -0.25


@kernel
def _apply(symmetric: Floats, vector: Floats, image: Floats) -> None:
    for j in range(len(vector)):
        weight = vector[j]
        for i in range(len(image)):
            image[i] = (image[i] if j else 0.0) + symmetric[j, i] * weight


@kernel
def _loss(state: _State) -> float:
    """|C - Z V D U' s|^2 + |Y - C G|^2 for the centred memberships C, the scores Y and their centroids G.

    D holds the singular values, and s is the shrinkage.
    """
    labels, _, sums, sizes, scores, centroids = state.partition
    loadings, eigen, n_rows = state.loadings, state.eigen, len(labels)
    loss = n_rows + within_ss(scores, labels, centroids)
    for cluster in range(len(sizes)):
        loss -= sizes[cluster] * sizes[cluster] / n_rows
    for axis in range(len(loadings)):
        stretch = math.sqrt(abs(eigen.values[axis])) / n_rows * _shrinkage(state)
        total = overlap = square = 0.0
        for cluster in range(len(sizes)):
            total += sizes[cluster] * centroids[cluster, axis]
            for level in range(len(state.roots)):
                fitted = eigen.vectors[axis, cluster] * loadings[axis, level]
                overlap += fitted * sums[cluster, level] * state.roots[level]
        _apply(state.products, loadings[axis], state.image)
        for level in range(len(state.roots)):
            square += loadings[axis, level] * state.image[level]
        loss += total * total / n_rows - 2 * stretch * overlap + stretch * stretch * square
    return loss


@kernel
def _descend(state: _State) -> float:
    """As in clustrd, the step that gains nothing is kept, even if it loses."""
    loss = np.inf
    for _ in range(_MAX_ITER):
        _rescore(state)
        part_equal_centres(state.kmeans.first_centres)
        run_kmeans(state.partition, state.kmeans, state.previous, any_bool(False))
        n_moved = recount(state.matrix, state.partition)
        previous, loss = loss, _loss(state)
        if previous - loss <= _LEAST_GAIN or n_moved == 0 or state.kmeans.stop[0]:
            break
    return loss


@kernel
def _run_starts(state: _State, seeds: Ints, given: Ints, stream: Words, losses: Floats) -> None:
    run_starts(_descend, state, seeds, given, stream, losses)
