"""Iterated local search, for either model.

A round begins from a fresh start, then repeatedly shakes its best fit and descends again, until that has
failed many times running. Rounds run in waves of a fixed size, each with its own seed, so the number of
workers cannot change the result.
"""

from typing import NamedTuple, Protocol, Self

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.solvers.matrix import DataMatrix

PATIENCE = 40  # failed shakes that end a round
_WAVE = 8  # rounds
_ENOUGH_HITS = 8  # independent rounds that must agree before the automatic search stops early
_SAMPLE_ROWS = 5000
_NO_GROUPS = np.empty(0, np.int64)
_SAME = 1e-10  # values this close, relatively, are one optimum


class Found(NamedTuple):
    value: float  # lower is better
    labels: Ints
    loadings: Floats  # d x p
    descents: int
    groups: Ints = _NO_GROUPS  # CDPCA's partition of the variables


class Round(NamedTuple):
    number: int  # chooses the kind of fresh start
    seed: int
    descents: int  # the most that it may use
    start: Ints | Found | None  # a partition or a fit, or None for a fresh start


class Landscape(Protocol):
    """A model on some data."""

    @property
    def matrix(self) -> DataMatrix: ...

    @property
    def n_clusters(self) -> int: ...

    @property
    def work(self) -> float:
        """A rough count of the multiply-adds in one descent."""

    def explore(self, plan: Round) -> Found:
        """Run one round."""

    def refine(self, found: Found) -> Found:
        """Improve a fit that was found on a sample."""

    def on_rows(self, rows: Ints) -> Self:
        """The same model on a sample of the rows."""


class Searched(NamedTuple):
    best: Found
    n_rounds: int
    n_hits: int  # independent rounds that ended at the best value
    n_descents: int


def search(
    landscape: Landscape, effort: int | None, seed: int, start: Ints | None, n_jobs: int | None
) -> Searched:
    """The best fit in `effort` descents; None stops when the rounds agree or a budget is spent."""
    random = np.random.default_rng(seed)
    (n_rows, n_variables), n_clusters = landscape.matrix.shape, landscape.n_clusters
    sample_size = max(_SAMPLE_ROWS, 20 * n_variables, 200 * n_clusters)
    if n_rows <= 2 * sample_size or start is not None:
        return _waves(landscape, effort, random, start, n_jobs)
    sample = landscape.on_rows(np.sort(random.choice(n_rows, sample_size, replace=False)))
    rough = _waves(sample, effort, random, None, n_jobs)
    best = rough.best
    while sample is not landscape:  # ten times the rows at each stage, so that most steps are cheap
        sample_size *= 10
        larger = landscape
        if n_rows > 4 * sample_size:
            larger = landscape.on_rows(np.sort(random.choice(n_rows, sample_size, replace=False)))
        best, sample = larger.refine(carried_over(best, sample, larger)), larger
    return rough._replace(best=best)


def carried_over(found: Found, source: Landscape, target: Landscape) -> Found:
    """The fit with each of the target's rows at its nearest centroid."""
    scores = source.matrix @ found.loadings.T
    centroids = cluster_means(scores, found.labels, source.n_clusters)
    if target is not source:
        scores = target.matrix @ found.loadings.T
    return found._replace(labels=nearest(scores, centroids))


def _automatic_effort(work: float) -> int:
    """Some thousands of descents on small data, and about a second's worth on larger, but never very few."""
    return int(max(48, min(2.4e6 / work**0.5, 4e9 / work)))


def _waves(
    landscape: Landscape,
    effort: int | None,
    random: np.random.Generator,
    start: Ints | None,
    n_jobs: int | None,
) -> Searched:
    budget = effort or _automatic_effort(landscape.work)
    values: list[float] = []
    best: Found | None = None
    spent = n_hits = 0
    while spent < budget and (effort or n_hits < _ENOUGH_HITS):
        left = budget - spent
        # The first wave leaves room for later ones, in which some rounds take up the best fit so far.
        size = min(_WAVE, left) if best is None or left > 4 * _WAVE * PATIENCE else min(2, left)
        share = max(1, left // size // (2 if best is None else 1))
        n_fresh = size if best is None else size - 2
        plans = [
            Round(len(values) + place, int(random.integers(2**31)), share, start if place < n_fresh else best)
            for place in range(size)
        ]
        results = parallel.run(landscape.explore, plans, n_jobs, "Search")
        best = min(results if best is None else [best, *results], key=lambda found: found.value)
        spent += sum(found.descents for found in results)
        values += [found.value for found in results[: max(n_fresh, 0)]]
        n_hits = sum(value - best.value <= _SAME * abs(best.value) for value in values)
    assert best is not None
    return Searched(best, len(values), max(n_hits, 1), spent)
