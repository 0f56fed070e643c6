"""CDpca's starts, drawn as R draws them: from one stream, for each run the rows and then the variables."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase.clusters import nearest
from pyclustrd.rbase.hartigan_wong import EMPTY_CLUSTER, hartigan_wong
from pyclustrd.rbase.random import RRandom
from pyclustrd.rbase.twister import fill_indices
from pyclustrd.solvers.disjoint import climb_from, descent_work, exact_components, new_state
from pyclustrd.solvers.matrix import DataMatrix, as_matrix
from pyclustrd.solvers.principal import principal_axes

# A starter takes what it needs from the stream at once, and leaves the costly part for the worker to call.
Starter = Callable[[RRandom], Callable[[], Ints]]
# Runs that differ only in the numbers of their sets have one F in R, but can differ by this share here.
_ROUNDING = 4e-15


class Run(NamedTuple):
    value: float
    number: int  # from 0
    iterations: int
    seconds: float
    labels: Ints
    groups: Ints
    loadings: Floats  # p x q
    repaired: bool = False


def best_of_runs(
    scaled: Floats,
    n_clusters: int,
    n_axes: int,
    spectral: bool,
    tolerance: float,
    max_iter: int,
    n_runs: int,
    stream: RRandom,
) -> Run:
    """The first best run, repaired if it has an empty component. `stream` ends where R's would."""
    matrix = as_matrix(scaled)
    n_rows, n_variables = matrix.shape
    starters: tuple[Starter, Starter]
    if spectral:
        # R tells the two calls apart by their size, so for square data it starts the variables from the rows.
        variables = scaled if n_rows == n_variables else matrix.numeric
        starters = _SpectralStarter(scaled, n_clusters), _SpectralStarter(variables, n_axes)
    else:
        starters = (
            partial(_random_start, n_rows, n_clusters),
            partial(_random_start, n_variables, n_axes),
        )
    jobs = []
    for piece in parallel.batches(n_runs, descent_work(matrix, n_clusters, n_axes)):
        jobs.append((range(piece.start, piece.stop), stream.copy()))
        for _ in range(piece.start, piece.stop):
            for starter in starters:
                starter(stream)
    work = partial(_leaders_of_batch, matrix, n_clusters, n_axes, starters, tolerance, max_iter)
    leaders = [run for batch in parallel.run(work, jobs, progress="Runs") for run in batch]
    highest = max(run.value for run in leaders)
    best = next(run for run in leaders if run.value >= highest * (1 - _ROUNDING))
    if len(np.unique(best.groups)) < n_axes:
        groups, loadings = exact_components(scaled, best.labels, best.groups, n_axes)
        return best._replace(groups=groups, loadings=loadings, repaired=True)
    return best


def _leaders_of_batch(
    matrix: DataMatrix,
    n_clusters: int,
    n_axes: int,
    starters: tuple[Starter, Starter],
    tolerance: float,
    max_iter: int,
    job: tuple[range, RRandom],
) -> list[Run]:
    """The runs that beat all before them, and are within rounding of the best."""
    numbers, stream = job
    state = new_state(matrix, n_clusters, n_axes, exact=False)
    leaders: list[Run] = []
    work = descent_work(matrix, n_clusters, n_axes)
    for number in numbers:
        began = time.perf_counter()
        labels, groups = (starter(stream)() for starter in starters)
        value, iterations = parallel.interruptible(
            work, climb_from, matrix, state, labels, groups, tolerance, max_iter
        )
        if not leaders or value > leaders[-1].value:
            found = state.partition.labels.copy(), state.parts.groups.copy(), state.loadings.T.copy()
            leaders = [run for run in leaders if run.value >= value * (1 - _ROUNDING)]
            leaders.append(Run(value, number, iterations, time.perf_counter() - began, *found))
    return leaders


def _random_start(n_items: int, n_sets: int, stream: RRandom) -> Callable[[], Ints]:
    """The first items go one to each set, and the others anywhere."""
    labels = np.arange(n_items, dtype=np.int64)
    fill_indices(stream.state, n_sets, 0, labels[n_sets:])
    return lambda: labels


class _SpectralStarter:
    """R's `SDPinitial`: k-means from randomly chosen points, as projected on the leading principal axes.

    That projection is the solution of k-means relaxed to a semidefinite programme (Macedo & Freitas 2015).
    """

    def __init__(self, points: Floats, n_sets: int) -> None:
        self.points, self.n_sets = points, n_sets
        mean = points.mean(axis=0)
        axes = principal_axes(points - mean)[1][:, : n_sets - 1]
        # R means to drop duplicates here, but its rounding keeps most apart (spectral-start-pool).
        self.candidates = mean + (points - mean) @ axes @ axes.T

    def __call__(self, stream: RRandom) -> Callable[[], Ints]:
        return partial(self._cluster, np.sort(stream.sample(len(self.candidates), self.n_sets)) - 1)

    def _cluster(self, chosen: Ints) -> Ints:
        if self.n_sets in (1, len(self.points)):
            return np.arange(len(self.points), dtype=np.int64) % self.n_sets
        labels, _, fault = hartigan_wong(self.points, self.candidates[chosen], 100_000)
        if fault == EMPTY_CLUSTER:  # R stops here
            labels = nearest(self.points, self.candidates[chosen])
            while not (sizes := np.bincount(labels, minlength=self.n_sets)).all():
                labels[np.flatnonzero(labels == sizes.argmax())[0]] = sizes.argmin()
        return labels
