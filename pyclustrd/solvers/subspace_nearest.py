"""One descent of reduced or factorial k-means from a given partition, for where a search would mislead."""

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Ints
from pyclustrd.core.jit import any_int, step
from pyclustrd.solvers.partition import forget, recount
from pyclustrd.solvers.search import Optimum
from pyclustrd.solvers.subspace import (
    SubspaceModel,
    SubspaceState,
    descend,
    descent_work,
    new_state,
    update_loadings,
)
from pyclustrd.solvers.subspace_problem import Problem

_MAX_ITER = 1000


def nearest_optimum(problem: Problem, start: Ints) -> Optimum:
    counts = problem.n_clusters, problem.n_axes
    state = new_state(problem.model, *counts)
    labels, centroids = state.partition.labels, state.partition.centroids
    labels[:] = start
    parallel.interruptible(descent_work(problem.model, *counts), _descend_from_labels, problem.model, state)
    gaps = np.linalg.norm(centroids[:, None] - centroids, axis=2)[np.triu_indices(len(centroids), 1)]
    if (gaps < 1e-7).any():
        raise ValueError(
            f"factorial k-means ends in a fit that merely repeats a factor, and has fewer than {counts[0]} "
            "distinct centroids: use reduced k-means, an alpha above 0, or fewer clusters for each dimension"
        )
    loadings = problem.best_loadings(labels, state.loadings)
    return Optimum(labels, loadings, problem.matrix @ loadings)


@step
def _descend_from_labels(model: SubspaceModel, state: SubspaceState) -> None:
    forget(state.partition)
    recount(model.matrix, state.partition)
    update_loadings(model, state)
    descend(model, state, 0.0, any_int(_MAX_ITER))
