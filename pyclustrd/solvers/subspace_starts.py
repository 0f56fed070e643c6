"""cluspca's random starts, drawn as clustrd draws them."""

import math
from functools import partial

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_int, step
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import fill_uniforms, seed_state, uniform
from pyclustrd.solvers.linalg import copy_matrix, copy_vector, multiply, orthonormalise
from pyclustrd.solvers.partition import forget
from pyclustrd.solvers.subspace import SubspaceModel, SubspaceState, descend, descent_work, new_state
from pyclustrd.solvers.subspace_problem import Problem

_TOLERANCE = 1e-6
_MAX_ITER = 100_000  # clustrd has no limit


def best_of_starts(
    problem: Problem, n_starts: int, stream: RRandom, given: Ints | None
) -> tuple[Ints, Floats]:
    """The labels and loadings (p x d) of the first best start. `stream` ends where R's would."""
    seeds = stream.draw_seeds(n_starts)
    (n_rows, n_variables), n_axes = problem.matrix.shape, problem.n_axes
    pieces = parallel.batches(n_starts, descent_work(problem.model, problem.n_clusters, n_axes))
    if given is None:
        begins = [stream.state.copy() for _ in pieces]
        seed_state(stream.state, int(seeds[-1]))
        stream.runif(n_rows + n_variables * n_axes)
    else:  # nothing reseeds: the starts draw their loadings from the one stream
        begins = []
        for piece in pieces:
            begins.append(stream.state.copy())
            stream.runif((piece.stop - piece.start) * n_variables * n_axes)
    jobs = [(seeds[piece], begin) for piece, begin in zip(pieces, begins, strict=True)]
    found = parallel.run(partial(_best_of_batch, problem, given), jobs, progress="Starts")
    _, labels, loadings = min(found, key=lambda fit: fit[0])
    return labels, problem.best_loadings(labels, loadings)


def _best_of_batch(
    problem: Problem, given: Ints | None, job: tuple[Ints, Words]
) -> tuple[float, Ints, Floats]:
    seeds, begin = job
    state = new_state(problem.model, problem.n_clusters, problem.n_axes)
    stream, drawn = begin.copy(), np.empty((problem.n_axes, problem.matrix.shape[1]))
    basis = np.empty((0, 0)) if problem.basis is None else np.ascontiguousarray(problem.basis)
    first_labels = np.empty(0, np.int64) if given is None else given
    labels, loadings = np.empty_like(state.partition.labels), np.empty_like(state.loadings)
    work = len(seeds) * descent_work(problem.model, problem.n_clusters, problem.n_axes)
    arguments = problem.model, state, basis, seeds, first_labels, stream, drawn, labels, loadings
    return parallel.interruptible(work, _run_starts, *arguments), labels, loadings


@step
def _run_starts(
    model: SubspaceModel,
    state: SubspaceState,
    basis: Floats,
    seeds: Ints,
    given: Ints,
    stream: Words,
    drawn: Floats,
    best_labels: Ints,
    best_loadings: Floats,
) -> float:
    loadings, labels, n_clusters = state.loadings, state.partition.labels, len(state.means)
    best = np.inf
    for seed in seeds:
        if len(given) == 0:
            seed_state(stream, seed)
        for row in range(len(labels)):
            labels[row] = given[row] if len(given) else math.ceil(uniform(stream) * n_clusters) - 1
        for axis in range(len(drawn)):
            fill_uniforms(stream, drawn[axis])
        orthonormalise(drawn)
        if len(basis):
            multiply(basis, drawn, loadings)
        else:
            copy_matrix(drawn, loadings)
        forget(state.partition)
        value = descend(model, state, _TOLERANCE, any_int(_MAX_ITER))
        if value < best:
            best = value
            copy_vector(labels, best_labels)
            copy_matrix(loadings, best_loadings)
    return best
