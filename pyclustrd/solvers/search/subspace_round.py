"""A round of the search for reduced and factorial k-means."""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.solvers.linalg import copy_matrix, copy_vector, orthonormalise
from pyclustrd.solvers.matrix import project
from pyclustrd.solvers.partition import forget, place_centroids, recount
from pyclustrd.solvers.search.landscape import MAX_STEPS
from pyclustrd.solvers.search.shaking import (
    PATIENCE,
    assign_through_noise,
    below,
    leave_none_empty,
    shake_rows,
    uniform,
)
from pyclustrd.solvers.subspace import SubspaceModel, SubspaceState, descend, update_loadings

_COOLING_STEPS, _ANNEALING_COST = 20, 4  # which take as long as this many descents


class Shakes(NamedTuple):
    stream: Ints
    annealing: float  # the share of shakes that anneal
    stretches: Floats  # for `assign_through_noise`


@kernel
def _redraw_axis(stream: Ints, loadings: Floats) -> None:
    """Turn one axis some way towards a random direction."""
    axis, reach = below(stream, len(loadings)), 10 * uniform(stream) ** 2 / math.sqrt(loadings.shape[1])
    for variable in range(loadings.shape[1]):
        loadings[axis, variable] += reach * (2 * uniform(stream) - 1)
    orthonormalise(loadings)


@kernel
def run_round(
    model: SubspaceModel,
    state: SubspaceState,
    shakes: Shakes,
    labels_lead: bool,
    n_descents: int,
    labels: Ints,
    loadings: Floats,
) -> tuple[float, int]:
    """Leaves the best fit in `labels` and `loadings`; returns its value and the descents used."""
    partition, (stream, annealing, stretches) = state.partition, shakes
    forget(partition)
    orthonormalise(state.loadings)
    leave_none_empty(stream, partition.labels, state.kmeans.sizes)
    best, failures, used = np.inf, 0, 0
    while used < n_descents and failures < PATIENCE and not state.kmeans.stop[0]:
        # Updates of the loadings, to suit the labels, before the descent.
        n_updates, heat = int(labels_lead), 0.0
        if used:
            copy_vector(labels, partition.labels)
            copy_matrix(loadings, state.loadings)
            n_updates = 1
            if used + _ANNEALING_COST < n_descents and uniform(stream) < annealing:
                # Factorial k-means bends its subspace to its partition, which holds single moves back. So
                # assign the rows through a dying noise, with the loadings following at each step.
                n_updates, heat = _COOLING_STEPS, 0.25 + 1.9 * uniform(stream) ** 2
                used += _ANNEALING_COST
            elif uniform(stream) < 0.25:
                _redraw_axis(stream, state.loadings)
                n_updates = 0
        recount(model.matrix, partition)
        for update in range(n_updates):
            if used:
                project(model.matrix, state.loadings, partition.scores, state.for_levels)
                place_centroids(partition, state.loadings)
                if heat:
                    assign_through_noise(
                        stream, partition, state.kmeans, heat * (1 - 0.9 * update / n_updates), stretches
                    )
                else:
                    shake_rows(stream, partition, state.kmeans)
                recount(model.matrix, partition)
            update_loadings(model, partition, state.loadings, state.for_loadings)
        value = descend(model, state, 0.0, any_int(MAX_STEPS))
        used, failures = used + 1, failures + 1
        if value < best * (1 - 1e-12):
            best, failures = value, 0
            copy_vector(partition.labels, labels)
            copy_matrix(state.loadings, loadings)
    return best, used
