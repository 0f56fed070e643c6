"""Improves fits on any number of rows, within a budget, by passes over the data."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.partition import empty_partition, recount
from pyclustrd.solvers.search.clusterless import ROWS_TO_JUDGE, clusterless
from pyclustrd.solvers.search.landscape import Landscape, Optimum, ranked
from pyclustrd.solvers.search.lloyd import Clustering
from pyclustrd.solvers.search.swaps import swapped

_PASSES = 10  # of k-means, between two updates of the loadings
_BUDGET = 8e8  # in the units of `affordable_steps`
_LEAST_STEPS, _MOST_STEPS = 6, 80
_LONG_TABLE = 100_000  # rows, beyond which the k-means within a step takes many more passes
_ROUGH = 1e-4  # a step that gains less than this share of the value cannot change the order of the fits
_CREEP = 1e-5  # without clusters, the steps go on gaining about this much for ever
_FINE = 1e-7
_SAME_PARTITION = 0.93  # the share of rows on which two partitions must agree


def affordable_steps(landscape: Landscape, budget: int | None = None) -> int:
    """Fewer on large tables, and for a user who asked for few descents."""
    n_rows, n_columns = landscape.matrix.shape
    most = _MOST_STEPS if n_rows <= _LONG_TABLE else _MOST_STEPS // 4
    most = min(_LEAST_STEPS + 2 * budget, most) if budget else most
    per_row = landscape.matrix.n_variables + landscape.n_clusters * (landscape.n_axes + 4)
    return int(np.clip(_BUDGET / (n_rows * per_row + n_columns**3 / 4), _LEAST_STEPS, most))


def scores_of(landscape: Landscape, loadings: Floats) -> Floats:
    return np.ascontiguousarray((landscape.matrix @ loadings.T).T)


def labels_from(scores: Floats, centres: Floats) -> Ints:
    return Clustering(scores, centres).descend(_PASSES).labels


class Descent:
    """A fit that steps improve: k-means on the scores, then the best loadings for the new partition."""

    def __init__(self, landscape: Landscape, optimum: Optimum) -> None:
        self._landscape, self.optimum = landscape, optimum
        self._partition = empty_partition(*landscape.matrix.shape, landscape.n_clusters, 0)
        self._partition.counted[:], self._partition.sums[:], self._partition.sizes[:] = -1, 0, 0
        self._adopt(optimum.labels)

    def run(self, most_steps: int, tolerance: float = _FINE) -> "Descent":
        for _ in range(most_steps):
            before = self.optimum.value
            self._adopt(labels_from(self._scores, self._centres()))
            if before - self.optimum.value <= tolerance * abs(before):
                break
        return self

    def swap(self, most_swaps: int, random: Generator) -> "Descent":
        self._adopt(labels_from(self._scores, swapped(self._scores, self._centres(), most_swaps, random)))
        return self

    def clusterless(self) -> bool:
        return len(self.optimum.labels) >= ROWS_TO_JUDGE and clusterless(self._scores, self._centres())

    @cached_property
    def _scores(self) -> Floats:
        return scores_of(self._landscape, self.optimum.loadings)

    def _centres(self) -> Floats:
        return self._partition.sums @ self.optimum.loadings.T / np.maximum(self._partition.sizes, 1)[:, None]

    def _adopt(self, labels: Ints) -> None:
        partition = self._partition = self._partition._replace(labels=labels)
        if recount(self._landscape.matrix, partition):
            self.optimum = self._landscape.fit_axes(self.optimum, partition)
            vars(self).pop("_scores", None)


def refined(
    landscape: Landscape, candidates: Iterable[Optimum], steps: int, random: Generator, last: bool
) -> list[Optimum]:
    """The candidates after a few steps each, best first. The leaders get swaps and more steps.

    At the `last` stage only the best is returned, after `steps` more.
    """
    fits, leader = [], None
    for optimum in candidates:
        descent = Descent(landscape, optimum).run(steps // 20, _ROUGH)
        fits.append(descent.optimum)
        if leader is None or descent.optimum.value < leader.optimum.value:
            leader = descent
    assert leader is not None
    fits = distinct(fits, steps // 3)
    if leader.clusterless():
        return [leader.run(steps, _CREEP).optimum] if last else fits[:1]
    for place, optimum in enumerate(fits[: 1 + (steps > 20)]):
        descent = Descent(landscape, optimum) if place else leader
        for _ in range(1 + steps // 30):
            before = descent.optimum.value
            descent.swap(steps // 4, random).run(steps // 8, _ROUGH)
            if before - descent.optimum.value <= _ROUGH * abs(before):
                break
        fits[place] = descent.run(steps // 8).optimum
        if descent.optimum.value < leader.optimum.value:
            leader = descent
    return [leader.run(steps).optimum] if last else ranked(fits)


def distinct(fits: list[Optimum], count: int) -> list[Optimum]:
    """The best `count` fits whose partitions differ."""
    kept: list[Optimum] = []
    for optimum in ranked(fits):
        if len(kept) < count and not any(agree(optimum.labels, other.labels) for other in kept):
            kept.append(optimum)
    return kept


def agree(first: Ints, second: Ints) -> bool:
    """Whether two partitions are the same, but for a few rows."""
    stride = 1 + len(first) // 200_000
    first, second = first[::stride], second[::stride]
    count = max(first.max(), second.max()) + 1
    shared = np.bincount(first * count + second, minlength=count**2).reshape(count, count)
    # Clusters count alike, so that two fits differ if only one of them has found a rare cluster.
    overlaps = shared.max(axis=1) / np.maximum(shared.sum(axis=1), 1)
    reverse = shared.max(axis=0) / np.maximum(shared.sum(axis=0), 1)
    return bool(min(overlaps.mean(), reverse.mean()) > _SAME_PARTITION)
