"""cluspca's random starts, drawn as clustrd draws them."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints, Words
from pyclustrd.core.jit import any_int, kernel
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import fill_uniforms, seed_state, uniform
from pyclustrd.solvers.linalg import (
    EigenSpace,
    copy_matrix,
    copy_vector,
    dot,
    eigen_space,
    leading_eigenpairs,
    multiply,
    orthonormalise,
)
from pyclustrd.solvers.low_rank import Spectrum
from pyclustrd.solvers.partition import forget
from pyclustrd.solvers.subspace import (
    SubspaceModel,
    SubspaceState,
    descend,
    descent_work,
    new_state,
    spectrum_if_useful,
)
from pyclustrd.solvers.subspace_problem import Problem

_TOLERANCE = 1e-6
_MAX_ITER = 100_000  # clustrd has no limit


class _Draw(NamedTuple):
    uniforms: Floats  # d x p
    axes: Floats  # d x p
    eigen: EigenSpace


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
    spectrum = spectrum_if_useful(problem.model, problem.n_clusters, n_axes)
    found = parallel.run(partial(_best_of_batch, problem, spectrum, given), jobs, progress="Starts")
    _, labels, loadings = min(found, key=lambda fit: fit[0])
    return labels, problem.best_loadings(labels, loadings)


def _best_of_batch(
    problem: Problem, spectrum: Spectrum | None, given: Ints | None, job: tuple[Ints, Words]
) -> tuple[float, Ints, Floats]:
    seeds, begin = job
    state = new_state(problem.model, problem.n_clusters, problem.n_axes, spectrum)
    stream, drawn = begin.copy(), np.empty((2, problem.n_axes, problem.matrix.shape[1]))
    draw = _Draw(drawn[0], drawn[1], eigen_space(problem.n_axes, problem.n_axes))
    basis = np.empty((0, 0)) if problem.basis is None else np.ascontiguousarray(problem.basis)
    first_labels = np.empty(0, np.int64) if given is None else given
    labels, loadings = np.empty_like(state.partition.labels), np.empty_like(state.loadings)
    work = len(seeds) * descent_work(problem.model, problem.n_clusters, problem.n_axes)
    arguments = problem.model, state, basis, seeds, first_labels, stream, draw, labels, loadings
    return parallel.interruptible(work, _run_starts, *arguments), labels, loadings


@kernel
def _draw_axes(stream: Words, draw: _Draw) -> None:
    """The singular vectors of uniform draws, as in clustrd.

    Any basis of their span gives the same distances, but only this one rounds them as R does, and rounding
    decides which of two pairs of equal rows refills an empty cluster.
    """
    uniforms, axes, eigen = draw
    for axis in range(len(uniforms)):
        fill_uniforms(stream, uniforms[axis])
        for other in range(axis + 1):
            eigen.matrix[axis, other] = eigen.matrix[other, axis] = dot(uniforms, axis, uniforms, other)
    leading_eigenpairs(eigen)
    multiply(uniforms, eigen.vectors, axes)
    orthonormalise(axes)


@kernel
def _run_starts(
    model: SubspaceModel,
    state: SubspaceState,
    basis: Floats,
    seeds: Ints,
    given: Ints,
    stream: Words,
    draw: _Draw,
    best_labels: Ints,
    best_loadings: Floats,
) -> float:
    loadings, labels, n_clusters = state.loadings, state.partition.labels, len(state.partition.sizes)
    best = np.inf
    for seed in seeds:
        if len(given) == 0:
            seed_state(stream, seed)
        for row in range(len(labels)):
            labels[row] = given[row] if len(given) else math.ceil(uniform(stream) * n_clusters) - 1
        _draw_axes(stream, draw)
        if len(basis):
            multiply(basis, draw.axes, loadings)
        else:
            copy_matrix(draw.axes, loadings)
        forget(state.partition)
        value = descend(model, state, _TOLERANCE, any_int(_MAX_ITER))
        if value < best:
            best = value
            copy_vector(labels, best_labels)
            copy_matrix(loadings, best_loadings)
        if best == 0:
            break
    return best
