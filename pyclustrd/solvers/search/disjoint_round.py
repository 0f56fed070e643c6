"""A round of the search for CDPCA."""

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_bool, any_int, kernel
from pyclustrd.solvers.assignment import assign_by_kmeans
from pyclustrd.solvers.components import gather, move_variables, refit, write_loadings
from pyclustrd.solvers.disjoint import DisjointState, descend
from pyclustrd.solvers.linalg import copy_matrix, copy_vector
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import forget, place_centroids, recount
from pyclustrd.solvers.search.landscape import MAX_STEPS
from pyclustrd.solvers.search.shaking import PATIENCE, a_few, below, leave_none_empty, shake_rows, uniform


@kernel
def _shake_groups(stream: Ints, state: DisjointState) -> None:
    """Move a few variables, or merge two groups and found a new one on a single variable."""
    groups, counts = state.parts.groups, state.parts.counts
    if uniform(stream) < 0.6:
        for _ in range(a_few(stream, len(groups) / 2)):
            groups[below(stream, len(groups))] = below(stream, len(counts))
    else:
        source, target = below(stream, len(counts)), below(stream, len(counts))
        for variable in range(len(groups)):
            if groups[variable] == source:
                groups[variable] = target
    leave_none_empty(stream, groups, counts)


@kernel
def fit_groups(state: DisjointState) -> float:
    """With the rows held still, move variables until none gains. Writes the loadings, and returns F."""
    parts, record = state.parts, 0.0
    for _ in range(MAX_STEPS):
        gather(parts, state.partition)
        refit(parts, any_bool(True))
        write_loadings(parts, state.loadings)
        record = 0.0
        for share in parts.values:
            record += share
        bar = record * (1 + 1e-12)
        if state.kmeans.stop[0] or move_variables(parts, bar, any_bool(True)) == bar:
            break
    return record


@kernel
def _group_variables(stream: Ints, state: DisjointState, n_tries: int, kept: Ints) -> None:
    """The best of `n_tries` climbs over the groups, which is also left in `kept`."""
    best = -1.0
    for attempt in range(n_tries):
        if attempt:
            _shake_groups(stream, state)
        value = fit_groups(state)
        if value > best:
            best = value
            copy_vector(state.parts.groups, kept)
        copy_vector(kept, state.parts.groups)


@kernel
def run_round(
    matrix: DataMatrix,
    state: DisjointState,
    stream: Ints,
    n_groupings: int,
    n_descents: int,
    best_labels: Ints,
    best_loadings: Floats,
    best_groups: Ints,
) -> tuple[float, int]:
    """Leaves the best fit in the last three arrays; returns its F and the descents used."""
    partition, groups = state.partition, state.parts.groups
    forget(partition)
    leave_none_empty(stream, partition.labels, state.kmeans.sizes)
    recount(matrix, partition)
    _group_variables(stream, state, n_groupings, best_groups)
    highest, failures, used = -1.0, 0, 0
    while used < n_descents and failures < PATIENCE and not state.kmeans.stop[0]:
        if used:
            copy_vector(best_labels, partition.labels)
            copy_vector(best_groups, groups)
            kind = uniform(stream)
            if kind < 0.7:
                recount(matrix, partition)
                project(matrix, best_loadings, partition.scores, None)
                place_centroids(partition, best_loadings)
                shake_rows(stream, partition, state.kmeans)
            if kind > 0.5:
                _shake_groups(stream, state)
        value = descend(
            matrix, state, assign_by_kmeans, True, 1e-13 * matrix.numeric.size, any_int(MAX_STEPS)
        )[0]
        used, failures = used + 1, failures + 1
        if value > highest * (1 + 1e-12):
            highest, failures = value, 0
            copy_vector(partition.labels, best_labels)
            copy_vector(groups, best_groups)
            copy_matrix(state.loadings, best_loadings)
    return highest, used
