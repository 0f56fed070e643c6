"""The descent of clustering and disjoint PCA (Vichi & Saporta 2009).

It maximises the between-cluster sum of squares of the scores, F = |U Ybar|^2, over partitions U and loadings
in which each variable loads on one component, by turns: assign the rows, then move the variables.
"""

from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_bool, inlined_kernel, kernel
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.rbase.hartigan_wong import Workspace, workspace
from pyclustrd.solvers.assignment import Assignment, assign_to_nearest
from pyclustrd.solvers.components import (
    Components,
    empty_components,
    gather,
    move_variables,
    refit,
    write_loadings,
)
from pyclustrd.solvers.linalg import copy_vector
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import (
    Partition,
    empty_partition,
    forget,
    place_centroids,
    recount,
)
from pyclustrd.solvers.principal import principal_axes


class DisjointState(NamedTuple):
    """What one descent works on."""

    loadings: Floats  # q x p
    partition: Partition
    parts: Components
    kmeans: Workspace


def new_state(matrix: DataMatrix, n_clusters: int, n_axes: int, exact: bool = True) -> DisjointState:
    """Without `exact`, the state serves only R's descent."""
    n_rows, n_variables = matrix.shape
    return DisjointState(
        np.zeros((n_axes, n_variables)),
        empty_partition(n_rows, n_variables, n_clusters, n_axes),
        empty_components(n_variables, n_clusters, n_axes, exact or n_axes == 1),
        workspace(n_rows, n_clusters, n_axes),
    )


def descent_work(matrix: DataMatrix, n_clusters: int, n_axes: int) -> float:
    """A rough count of the multiply-adds in one descent."""
    n_rows, n_variables = matrix.shape
    return 10.0 * n_axes * (n_rows * (n_variables + 5 * n_clusters) + 30 * n_variables * n_clusters**2)


@kernel
def _rescore(state: DisjointState) -> float:
    """F for the present loadings and partition, with each component's share of it."""
    loadings, partition, parts, _ = state
    place_centroids(partition, loadings)
    total = 0.0
    for group in range(len(loadings)):
        share = 0.0
        for cluster in range(len(partition.sizes)):
            centroid = partition.centroids[cluster, group]
            share += partition.sizes[cluster] * (centroid * centroid)
        parts.values[group] = share
        total += share
    return total


@inlined_kernel
def descend(
    matrix: DataMatrix, state: DisjointState, assign: Assignment, exact: bool, tolerance: float, max_iter: int
) -> tuple[float, int]:
    """Climb from the state's labels and groups until a step gains at most `tolerance`; return F and steps.

    R assigns the rows once a step, and refits a component, by the power method, only when a variable moves.
    The search moves them lap after lap, and with `exact` refits every component at each step.
    """
    loadings, partition, parts, space = state
    recount(matrix, partition)
    gather(parts, partition)
    refit(parts, any_bool(exact))
    write_loadings(parts, loadings)
    reached = record = _rescore(state)
    iteration = 0
    while iteration < max_iter:
        iteration += 1
        project(matrix, loadings, partition.scores, None)
        assign(partition, loadings, space)
        recount(matrix, partition)
        gather(parts, partition)
        if exact or len(loadings) == 1:  # with one group no variable moves, and R never refits
            refit(parts, any_bool(True))
            write_loadings(parts, loadings)
        current = _rescore(state)
        record = move_variables(parts, current * (1 + 1e-13) if exact else record, any_bool(exact))
        write_loadings(parts, loadings)
        previous, reached = reached, _rescore(state)
        if reached - previous <= tolerance or space.stop[0]:
            break
    return reached, iteration


@kernel
def climb_from(
    matrix: DataMatrix, state: DisjointState, labels: Ints, groups: Ints, tolerance: float, max_iter: int
) -> tuple[float, int]:
    """R's descent from a new start."""
    copy_vector(labels, state.partition.labels)
    copy_vector(groups, state.parts.groups)
    forget(state.partition)
    return descend(matrix, state, assign_to_nearest, False, tolerance, max_iter)


def exact_components(scaled: Floats, labels: Ints, groups: Ints, n_axes: int) -> tuple[Ints, Floats]:
    """The groups, an empty one filled with the worst explained variable, and their best loadings (p x q)."""
    sizes = np.bincount(labels)
    means = cluster_means(scaled, labels, len(sizes)) * np.sqrt(sizes)[:, None]
    groups = groups.copy()
    while True:
        loadings = np.zeros((len(groups), n_axes))
        counts = np.bincount(groups, minlength=n_axes)
        for group in np.flatnonzero(counts):
            members = groups == group
            loadings[members, group] = principal_axes(means[:, members])[1][:, 0]
        if counts.all():
            return groups, loadings
        unexplained = ((means - means @ loadings @ loadings.T) ** 2).sum(axis=0)
        groups[np.where(counts[groups] > 1, unexplained, -1).argmax()] = counts.argmin()
