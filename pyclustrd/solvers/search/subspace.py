"""A round of the search for reduced and factorial k-means."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import routine, step
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import uniform
from pyclustrd.solvers.linalg import copy_matrix, copy_vector, orthonormalise
from pyclustrd.solvers.matrix import DataMatrix, project
from pyclustrd.solvers.partition import forget, place_centroids, recount
from pyclustrd.solvers.search.rounds import PATIENCE, Found, Round, carried_over
from pyclustrd.solvers.search.shaking import assign_through_noise, below, shake_rows, spread_seeds
from pyclustrd.solvers.subspace import (
    REDUCED,
    SubspaceModel,
    SubspaceState,
    descend,
    descent_work,
    new_state,
    update_loadings,
)
from pyclustrd.solvers.subspace_problem import build_model

_GIVEN, _FULL_SPACE, _SUBSPACE = range(3)  # where a start's partition comes from
_MAX_ITER = 1000
_COOLING_STEPS, _ANNEALING_COST = 15, 3  # which take as long as this many descents
_QUICK_CELLS, _LEAST_QUICK_STEPS = 3e8, 6  # the budget of `refine`, in cells of data read


@dataclass(frozen=True)
class SubspaceLandscape:
    model: SubspaceModel
    n_clusters: int
    n_axes: int

    @property
    def matrix(self) -> DataMatrix:
        return self.model.matrix

    @property
    def work(self) -> float:
        return descent_work(self.model, self.n_clusters, self.n_axes)

    def explore(self, plan: Round, quick_steps: int = 0) -> Found:
        state, stream = new_state(self.model, self.n_clusters, self.n_axes), RRandom(plan.seed)
        state.loadings[:] = stream.runif(state.loadings.size, -1, 1).reshape(state.loadings.shape)
        if plan.start is not None:
            kind = _GIVEN
            state.partition.labels[:] = plan.start.labels if isinstance(plan.start, Found) else plan.start
        else:
            # No one kind of start suits all data: take turns.
            turn = plan.number % 4
            kind = _FULL_SPACE if turn == 1 else _SUBSPACE
            if turn == 0:
                state.loadings[:] = self._natural_axes
        anneals = plan.seed % 2 == 0  # it suits many rows, and wastes time on few
        labels, loadings = np.empty_like(state.partition.labels), np.empty_like(state.loadings)
        value, used = _round(
            self.model, state, stream.state, kind, anneals, plan.descents, quick_steps, labels, loadings
        )
        return Found(value, labels, loadings, used)

    def refine(self, found: Found) -> Found:
        """Quick steps up to a budget, and the exact descent only if those settle.

        On many rows without clear clusters, the exact descent creeps on for hundreds of negligible gains.
        """
        steps = int(max(_LEAST_QUICK_STEPS, _QUICK_CELLS / (self.matrix.shape[0] * self.matrix.n_variables)))
        found = self.explore(Round(0, 0, 1, found), steps)
        settled = np.array_equal(carried_over(found, self, self).labels, found.labels)
        return self.explore(Round(0, 0, 1, found)) if settled else found

    def on_rows(self, rows: Ints) -> SubspaceLandscape:
        model = build_model(self.matrix.take(rows), self.n_clusters, self.model.alpha)
        return SubspaceLandscape(model, self.n_clusters, self.n_axes)

    @cached_property
    def _natural_axes(self) -> Floats:
        """The principal axes that the criterion favours: the major ones, or minor for factorial k-means."""
        axes = np.linalg.eigh(self.matrix.cross_products())[1].T
        return axes[: self.n_axes] if self.model.alpha < REDUCED / 2 else axes[::-1][: self.n_axes]


@step
def _redraw_axis(stream: Words, loadings: Floats) -> None:
    """Turn one axis some way towards a random direction."""
    axis, reach = below(stream, len(loadings)), 10 * uniform(stream) ** 2 / math.sqrt(loadings.shape[1])
    for variable in range(loadings.shape[1]):
        loadings[axis, variable] += reach * (2 * uniform(stream) - 1)
    orthonormalise(loadings)


@routine
def _round(
    model: SubspaceModel,
    state: SubspaceState,
    stream: Words,
    kind: int,
    anneals: bool,
    n_descents: int,
    quick_steps: int,
    labels: Ints,
    loadings: Floats,
) -> tuple[float, int]:
    """Leaves the best fit in `labels` and `loadings`; returns its value and the descents used."""
    partition = state.partition
    forget(partition)
    orthonormalise(state.loadings)
    if kind == _FULL_SPACE:
        spread_seeds(stream, model.matrix.numeric, state.means, partition.labels, state.kmeans)
    elif kind == _SUBSPACE:
        project(model.matrix, state.loadings, partition.scores)
        spread_seeds(stream, partition.scores, partition.centroids, partition.labels, state.kmeans)
    best, failures, used = np.inf, 0, 0
    while used < n_descents and failures < PATIENCE:
        n_updates, heat = (
            int(kind != _SUBSPACE),
            0.0,
        )  # of the loadings, to suit the labels, before descending
        if used:
            copy_vector(labels, partition.labels)
            copy_matrix(loadings, state.loadings)
            n_updates = 1
            if anneals and used + _ANNEALING_COST < n_descents and uniform(stream) < 0.35:
                # Factorial k-means bends its subspace to its partition, which holds single moves back. So
                # assign the rows through a dying noise, with the loadings following at each step.
                n_updates, heat, used = _COOLING_STEPS, 0.7 + 1.5 * uniform(stream), used + _ANNEALING_COST
            elif uniform(stream) < 0.25:
                _redraw_axis(stream, state.loadings)
                n_updates = 0
        recount(model.matrix, partition)
        for update in range(n_updates):
            if used:
                project(model.matrix, state.loadings, partition.scores)
                place_centroids(partition, state.loadings)
                if heat:
                    assign_through_noise(
                        stream, partition, state.kmeans, heat * (1 - 0.7 * update / n_updates)
                    )
                else:
                    shake_rows(stream, partition, state.kmeans)
                recount(model.matrix, partition)
            update_loadings(model, state)
        value = descend(model, state, 0.0, quick_steps if quick_steps else _MAX_ITER, quick_steps > 0)
        used, failures = used + 1, failures + 1
        if value < best * (1 - 1e-12):
            best, failures = value, 0
            copy_vector(partition.labels, labels)
            copy_matrix(state.loadings, loadings)
    return best, used
