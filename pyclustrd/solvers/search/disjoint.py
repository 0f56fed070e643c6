"""CDPCA, as the search sees it. Its value is minus F."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats
from pyclustrd.solvers.disjoint import descent_work, new_state
from pyclustrd.solvers.matrix import DataMatrix
from pyclustrd.solvers.partition import Partition
from pyclustrd.solvers.search.disjoint_round import fit_groups, run_round
from pyclustrd.solvers.search.landscape import Optimum, Round
from pyclustrd.solvers.search.seeding import spread_labels
from pyclustrd.solvers.search.shaking import new_stream

_GROUPINGS = 30  # tried on a given partition, before any row moves


@dataclass(frozen=True)
class DisjointLandscape:
    matrix: DataMatrix
    n_clusters: int
    n_axes: int

    @property
    def work(self) -> float:
        return descent_work(self.matrix, self.n_clusters, self.n_axes)

    @property
    def n_pursued(self) -> int:
        return self.matrix.shape[1]

    def on(self, matrix: DataMatrix) -> DisjointLandscape:
        return DisjointLandscape(matrix, self.n_clusters, self.n_axes)

    def natural_axes(self) -> list[Floats]:
        if self.matrix.shape[1] > self.matrix.shape[0]:
            return [np.linalg.svd(self.matrix.dense(slice(None)), full_matrices=False)[2][: self.n_axes]]
        return [np.linalg.eigh(self.matrix.cross_products())[1].T[::-1][: self.n_axes]]

    def narrowed(self, leads: list[Floats], sampled: bool) -> None:
        """The groups are groups of the columns as they are."""

    def explore(self, plan: Round) -> tuple[Optimum, int]:
        random = np.random.default_rng(plan.seed)
        state = new_state(self.matrix, self.n_clusters, self.n_axes)
        labels, groups = state.partition.labels, state.parts.groups
        groups[:] = random.permutation(len(groups)) % self.n_axes
        # No one kind of fresh start suits all data: rows spread or random, groups fitted to them or not.
        groupings = int(plan.number % 4 < 2)
        if isinstance(plan.start, Optimum):
            labels[:], groups[:], groupings = plan.start.labels, plan.start.groups, 0
        elif plan.start is not None:
            labels[:], groupings = plan.start, _GROUPINGS
        elif plan.number % 4 == 3:
            labels[:] = random.integers(self.n_clusters, size=len(labels))
        else:
            labels[:] = spread_labels(self.matrix.numeric, self.n_clusters, random)
        best = Optimum(0.0, np.empty_like(labels), np.empty_like(state.loadings), np.empty_like(groups))
        arguments = self.matrix, state, new_stream(plan.seed), groupings, plan.descents, *best[1:4]
        value, used = parallel.interruptible(plan.descents * self.work, run_round, *arguments)
        return best._replace(value=-value), used

    def fit_axes(self, optimum: Optimum, partition: Partition) -> Optimum:
        """One climb over the groups of variables, from those that the fit has, if any."""
        state = new_state(self.matrix.take(np.arange(0)), self.n_clusters, self.n_axes)  # it needs no rows
        state = state._replace(partition=partition._replace(sizes=np.maximum(partition.sizes, 1)))
        groups = state.parts.groups
        groups[:] = optimum.groups if len(optimum.groups) else np.arange(len(groups)) % self.n_axes
        return Optimum(-fit_groups(state), partition.labels, state.loadings, groups)
