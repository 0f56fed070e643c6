"""Multiple correspondence analysis with k-means (Hwang, Dillon & Takane 2006), as clustrd computes it.

By turns: k-means on the scores F, and then F from the leading left singular vectors of
[alpha X / sqrt(n q), (1 - alpha) H], where H holds the centred memberships over the roots of the clusters'
sizes. So a row's score is its projection, plus a shift that its own cluster gives it.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import update_means, within_ss
from pyclustrd.rbase.hartigan_wong import Workspace, workspace
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.correspondence.arrowhead import Arrowhead, new_arrowhead, solve_arrowhead
from pyclustrd.solvers.correspondence.kmeans import run_kmeans
from pyclustrd.solvers.correspondence.starts import best_start, run_starts
from pyclustrd.solvers.linalg import copy_matrix, multiply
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
    for_levels: Floats | None  # scratch for `project`
    alpha: float
    axes: Floats  # r x L: the principal axes of X, times alpha / sqrt(n q)
    axes_by_level: Floats  # their transpose
    first_scores: Floats  # d x n
    partition: Partition
    singular: Floats  # d: with the signs of the axes
    coefficients: Floats  # d x r: the loadings, in terms of `axes`
    loadings: Floats
    shifts: Floats
    kmeans: Workspace
    previous: Ints  # the labels before the last k-means
    products: Arrowhead  # of the two blocks, with the first turned to its principal axes


def best_mcak(
    matrix: DataMatrix,
    components: tuple[Floats, Floats],
    scores: Floats,
    alpha: float,
    n_clusters: int,
    n_starts: int,
    stream: RRandom,
    given: Ints | None,
) -> McakFit:
    """`components` are the standard deviations and axes of X, and `scores` (n x d) the first F.

    With alpha = 1 the scores stay as they are, and the loss is their within-cluster sum of squares.
    """
    (n_rows, n_levels), n_axes, scaling = matrix.shape, scores.shape[1], alpha / math.sqrt(matrix.n_variables)
    poles, axes = (scaling * components[0]) ** 2, scaling / math.sqrt(n_rows) * components[1]
    fixed = axes.T.copy(), axes.copy(), scores.T.copy()

    def state() -> _State:
        return _State(
            matrix,
            matrix.level_scratch(),
            alpha,
            *fixed,
            empty_partition(n_rows, n_levels, n_clusters, n_axes),
            np.zeros(n_axes),
            np.empty((n_axes, len(poles))),
            np.empty((n_axes, n_levels)),
            np.empty((n_clusters, n_axes)),
            workspace(n_rows, n_clusters, n_axes),
            np.empty(n_rows, np.int64),
            new_arrowhead(poles, n_clusters, n_axes),
        )

    best, loss = best_start(_run_starts, state, n_starts, stream, given)
    labels, _, _, _, scores, centroids = best.partition
    return McakFit(labels, best.previous, best.loadings.T, best.shifts, scores.T, centroids, loss)


@kernel
def _pose(state: _State) -> None:
    labels, _, sums, sizes, _, _ = state.partition
    border, corner, rest = state.products.border, state.products.corner, 1 - state.alpha
    multiply(state.axes_by_level, sums, border)
    for cluster in range(len(sizes)):
        root = math.sqrt(sizes[cluster])
        for component in range(border.shape[1]):
            border[cluster, component] *= rest / root
        for other in range(len(sizes)):
            overlap = root * math.sqrt(sizes[other]) / len(labels)
            corner[cluster, other] = rest * rest * ((cluster == other) - overlap)


@kernel
def _refit(state: _State) -> tuple[float, bool]:
    """Give the partition its loadings and shifts, and return the loss, and whether an axis has changed.

    The loss is alpha times what the variables leave unexplained of F, plus 1 - alpha times what the
    centroids do. Each axis takes the sign that agrees with the centroids, which are from the step before.
    """
    labels, _, _, sizes, _, centroids = state.partition
    values, vectors, alpha, rest = state.products.values, state.products.vectors, state.alpha, 1 - state.alpha
    categories: Any = state.matrix.categories
    n_components, n_variables = len(state.axes), categories.codes.shape[1]
    loss, changed = 0.0, False
    for axis in range(len(values)):
        singular, agreement, middle, square = math.sqrt(values[axis]), 0.0, 0.0, 0.0
        for cluster in range(len(sizes)):
            weight = math.sqrt(sizes[cluster]) * vectors[axis, n_components + cluster]
            agreement, middle = agreement + weight * centroids[cluster, axis], middle + weight / len(labels)
        signed = singular if agreement >= 0 else -singular
        state.singular[axis], changed = signed, changed or signed != state.singular[axis]
        for component in range(n_components):
            square += vectors[axis, component] * vectors[axis, component]
            state.coefficients[axis, component] = vectors[axis, component] / signed
        for cluster in range(len(sizes)):
            place = vectors[axis, n_components + cluster] / math.sqrt(sizes[cluster])
            state.shifts[cluster, axis] = rest * (place - middle) / signed
        loss += n_variables * (alpha - values[axis] * square / alpha) + rest - signed * agreement
    return loss, changed


@kernel
def _rescore(state: _State) -> None:
    labels, _, _, _, scores, _ = state.partition
    multiply(state.axes, state.coefficients, state.loadings)
    project(state.matrix, state.loadings, scores, state.for_levels)
    for axis in range(len(scores)):
        for row in range(len(labels)):
            scores[axis, row] += state.shifts[labels[row], axis]


@kernel
def _descend(state: _State) -> float:
    labels, _, _, _, scores, centroids = state.partition
    copy_matrix(state.first_scores, scores)
    update_means(scores, labels, centroids, state.kmeans.sizes)
    loss = np.inf
    for iteration in range(_MAX_ITER):
        copy_matrix(centroids, state.kmeans.first_centres)
        # clustrd's first centres are a table, and R's k-means takes a table of one column for a count.
        by_lloyd = iteration == 0 and len(scores) == 1 and state.alpha < 1
        run_kmeans(state.partition, state.kmeans, state.previous, by_lloyd)
        if state.alpha == 1:
            return within_ss(scores, labels, centroids)
        # The rows mostly settle at once, and only the loss, which lags, takes two more steps.
        is_new = recount(state.matrix, state.partition) > 0 or iteration == 0
        if is_new:
            _pose(state)
            solve_arrowhead(state.products)
        previous, (loss, changed) = loss, _refit(state)
        if is_new or changed:
            _rescore(state)
        if previous - loss <= _LEAST_GAIN or state.kmeans.stop[0]:
            break
    return loss


@kernel
def _run_starts(state: _State, seeds: Ints, given: Ints, stream: Words, losses: Floats) -> None:
    run_starts(_descend, state, seeds, given, stream, losses)
