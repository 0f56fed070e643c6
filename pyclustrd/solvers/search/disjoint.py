"""A round of the search for CDPCA."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_bool, any_int, routine, step
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import uniform
from pyclustrd.solvers.assignment import assign_by_kmeans
from pyclustrd.solvers.components import gather, move_variables, refit
from pyclustrd.solvers.disjoint import DisjointState, descend, descent_work, new_state
from pyclustrd.solvers.linalg import copy_matrix, copy_vector
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import forget, place_centroids, recount
from pyclustrd.solvers.search.rounds import PATIENCE, Found, Round
from pyclustrd.solvers.search.shaking import (
    a_few,
    below,
    leave_none_empty,
    shake_rows,
    spread_seeds,
)

_MAX_ITER = 1000
_GROUPINGS = 30  # tried on a partition that the user gave, before any row moves


@dataclass(frozen=True)
class DisjointLandscape:
    matrix: DataMatrix
    n_clusters: int
    n_axes: int

    @property
    def work(self) -> float:
        return descent_work(self.matrix, self.n_clusters, self.n_axes)

    def explore(self, plan: Round) -> Found:
        state, stream = new_state(self.matrix, self.n_clusters, self.n_axes), RRandom(plan.seed)
        labels, groups = state.partition.labels, state.parts.groups
        groups[:] = (stream.sample(len(groups)) - 1) % self.n_axes
        # No one kind of start suits all data: rows spread or random, groups fitted to them or not.
        spread, groupings = plan.number % 4 != 3, int(plan.number % 4 < 2)
        if isinstance(plan.start, Found):
            labels[:], groups[:], spread, groupings = plan.start.labels, plan.start.groups, False, 0
        elif plan.start is not None:
            labels[:], spread, groupings = plan.start, False, _GROUPINGS
        elif not spread:
            labels[:] = stream.runif(len(labels), 0, self.n_clusters)
        best = Found(0.0, np.empty_like(labels), np.empty_like(state.loadings), 0, np.empty_like(groups))
        scratch = state.partition.sums.copy()
        value, used = _round(
            self.matrix, state, stream.state, spread, groupings, plan.descents, scratch, best
        )
        return best._replace(value=-value, descents=used)

    def refine(self, found: Found) -> Found:
        return self.explore(Round(0, 0, 1, found))

    def on_rows(self, rows: Ints) -> DisjointLandscape:
        return DisjointLandscape(self.matrix.take(rows), self.n_clusters, self.n_axes)


@step
def _shake_groups(stream: Words, state: DisjointState) -> None:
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


@step
def _group_variables(stream: Words, state: DisjointState, n_tries: int, kept: Ints) -> None:
    """With the rows held still, the best of `n_tries` climbs over the groups. `kept` is scratch."""
    parts, best = state.parts, -1.0
    for attempt in range(n_tries):
        if attempt:
            _shake_groups(stream, state)
        for _ in range(_MAX_ITER):
            gather(parts, state.partition)
            refit(parts, any_bool(True))
            record = 0.0
            for share in parts.values:
                record += share * (1 + 1e-12)
            if move_variables(parts, record, any_bool(True)) == record:
                break
        if record > best:
            best = record
            copy_vector(parts.groups, kept)
        copy_vector(kept, parts.groups)


@routine
def _round(
    matrix: DataMatrix,
    state: DisjointState,
    stream: Words,
    spread: bool,
    n_groupings: int,
    n_descents: int,
    scratch: Floats,
    best: Found,
) -> tuple[float, int]:
    """Leaves the best fit in the arrays of `best`; returns its F and the descents used."""
    partition, groups = state.partition, state.parts.groups
    forget(partition)
    if spread:
        spread_seeds(stream, matrix.numeric, scratch, partition.labels, state.kmeans)
    leave_none_empty(stream, partition.labels, state.kmeans.counts[0])
    recount(matrix, partition)
    _group_variables(stream, state, n_groupings, best.groups)
    highest, failures, used = -1.0, 0, 0
    while used < n_descents and failures < PATIENCE:
        if used:
            copy_vector(best.labels, partition.labels)
            copy_vector(best.groups, groups)
            kind = uniform(stream)
            if kind < 0.7:
                recount(matrix, partition)
                project(matrix, best.loadings, partition.scores)
                place_centroids(partition, best.loadings)
                shake_rows(stream, partition, state.kmeans)
            if kind > 0.5:
                _shake_groups(stream, state)
        value = descend(
            matrix, state, assign_by_kmeans, True, 1e-13 * matrix.numeric.size, any_int(_MAX_ITER)
        )[0]
        used, failures = used + 1, failures + 1
        if value > highest * (1 + 1e-12):
            highest, failures = value, 0
            copy_vector(partition.labels, best.labels)
            copy_vector(groups, best.groups)
            copy_matrix(state.loadings, best.loadings)
    return highest, used
