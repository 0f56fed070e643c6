"""Reduced and factorial k-means, as the search sees them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.canonical import fix_signs
from pyclustrd.solvers.low_rank import Spectrum
from pyclustrd.solvers.matrix import DataMatrix
from pyclustrd.solvers.partition import Partition
from pyclustrd.solvers.search.landscape import Optimum, Round
from pyclustrd.solvers.search.pursuit import entropies
from pyclustrd.solvers.search.seeding import spread_labels
from pyclustrd.solvers.search.shaking import new_stream
from pyclustrd.solvers.search.subspace_round import Shakes, run_round
from pyclustrd.solvers.subspace import (
    REDUCED,
    SubspaceModel,
    descent_work,
    loadings_scratch,
    new_state,
    spectrum_if_useful,
    update_loadings,
)
from pyclustrd.solvers.subspace_problem import build_model

_LARGEST_EIGENPROBLEM = 48  # that the rounds solve at every step
_SPARE_AXES = 6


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

    @property
    def n_pursued(self) -> int:
        """An indicator is far from normal even if it is noise, and only factorial k-means wants that."""
        return self.matrix.shape[1] if self.model.alpha < REDUCED else len(self.matrix.numeric)

    def on(self, matrix: DataMatrix) -> SubspaceLandscape:
        model = build_model(matrix, self.n_clusters, self.model.alpha)
        if (
            self.matrix.categories is not None
            and model.alpha < REDUCED
            and len(model.fixed) == self.matrix.shape[1]
        ):
            # Once written out, indicators no longer show the directions in which they cancel.
            constant = self._principal_axes[len(self._varying_axes) :]
            model = model._replace(fixed=model.fixed - 2 * model.total * constant.T @ constant)
        return SubspaceLandscape(model, self.n_clusters, self.n_axes)

    def natural_axes(self) -> list[Floats]:
        major, minor = self._principal_axes[: self.n_axes], self._varying_axes[-self.n_axes :]
        return [major, minor] if self.model.alpha < REDUCED else [major]

    def narrowed(self, leads: list[Floats], sampled: bool) -> Floats | None:
        """Fewer directions make a descent cheaper, and leave it less of a sample's noise to follow."""
        if not sampled and len(self.model.fixed) <= _LARGEST_EIGENPROBLEM:
            return None
        axes, count = self._varying_axes, 2 * self.n_axes + _SPARE_AXES
        if len(axes) < self.n_axes or self.matrix.shape[1] <= count:
            return None
        favoured = axes[-count:] if self.model.alpha < REDUCED / 2 else axes[:count]
        chosen = np.vstack([*leads, favoured, axes[: self.n_axes], axes[-self.n_axes :]]) @ axes.T
        lengths = np.maximum(np.linalg.norm(chosen, axis=1, keepdims=True), 1e-300)
        _, strengths, basis = np.linalg.svd(chosen / lengths, full_matrices=False)
        return basis[strengths > 0.01] @ axes

    def explore(self, plan: Round) -> tuple[Optimum, int]:
        random = np.random.default_rng(plan.seed)
        state, start = new_state(self.model, self.n_clusters, self.n_axes), plan.start
        state.loadings[:] = random.uniform(-1, 1, state.loadings.shape)
        labels_lead = True
        if start is None:
            start, labels_lead = self._fresh_start(plan.number, state.loadings, random)
        state.partition.labels[:] = start.labels if isinstance(start, Optimum) else start
        # Annealing suits many rows, and wastes time on few.
        annealing = min(0.4, self.matrix.shape[0] / 500) * (plan.seed % 3 > 0)
        labels, loadings = np.empty_like(state.partition.labels), np.empty_like(state.loadings)
        stretches = self._stretches if plan.descents > 1 else np.empty(0)  # one descent has no shake
        shakes = Shakes(new_stream(plan.seed), annealing, stretches)
        arguments = self.model, state, shakes, labels_lead, plan.descents, labels, loadings
        value, used = parallel.interruptible(plan.descents * self.work, run_round, *arguments)
        return Optimum(value, labels, loadings), used

    def fit_axes(self, optimum: Optimum, partition: Partition) -> Optimum:
        model, loadings = self.model, optimum.loadings.copy()
        scratch = loadings_scratch(model, self.n_clusters, self.n_axes, self._spectrum_of_fixed)
        update_loadings(model, partition, loadings, scratch)
        gain = (1 - model.alpha) * np.sum((scratch.means @ loadings.T) ** 2)
        if len(model.fixed):
            gain += np.vdot(loadings @ model.fixed, loadings)
        whole = model.total + self.matrix.shape[0] * np.sum(model.mean**2)
        return Optimum(float(model.alpha * whole - gain), partition.labels, loadings)

    def _fresh_start(self, number: int, loadings: Floats, random: Generator) -> tuple[Ints, bool]:
        """A partition, and whether it is to choose the first loadings. No one kind suits all data."""
        factorial, turn = self.model.alpha < REDUCED / 2, number % 4
        if self.matrix.categories is None and turn % 2:
            points = self.matrix.numeric
            if factorial and number % 8 != 1:
                points = points[random.permutation(self._splitting_columns)[: self.n_axes]]
            if factorial or turn == 1:
                return spread_labels(points, self.n_clusters, random), True
        if turn == 0:
            axes = self.natural_axes()[-1 if factorial else 0]
            loadings[: len(axes)] = axes
        return spread_labels((self.matrix @ loadings.T).T, self.n_clusters, random), False

    @cached_property
    def _splitting_columns(self) -> Ints:
        columns = self.matrix.numeric - self.model.mean.T
        columns /= np.maximum(columns.std(axis=1, keepdims=True), 1e-300)
        return np.argsort(entropies(columns), kind="stable")[: 2 * self.n_axes]

    @cached_property
    def _stretches(self) -> Floats:
        """Factorial k-means bends its subspace to hold each row where it is, the more so the greater the
        row's leverage h. As in regression, the row's residual would be 1 / (1 - h) times as large without it.
        Twice that gain has proved best for freeing rows.
        """
        if self.model.alpha >= REDUCED / 2:
            return np.zeros(self.matrix.shape[0])
        variances, axes = self._spectrum
        varying = variances > 1e-12 * variances[0]
        leverages = (self.matrix @ axes[varying].T) ** 2 @ (1 / variances[varying])
        leverages = np.minimum(leverages * (1 - self.n_axes / len(axes)), 0.7)  # outside the subspace
        return 2 * leverages / (1 - leverages)

    @cached_property
    def _spectrum_of_fixed(self) -> Spectrum | None:
        return spectrum_if_useful(self.model, self.n_clusters, self.n_axes)

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        variances, axes = np.linalg.eigh(self.matrix.cross_products())
        return variances[::-1], fix_signs(axes).T[::-1]  # so that rounding cannot flip a start

    @property
    def _principal_axes(self) -> Floats:
        return self._spectrum[1]

    @property
    def _varying_axes(self) -> Floats:
        """The principal axes, less any on which indicator columns cancel."""
        variances, axes = self._spectrum
        return axes if self.matrix.categories is None else axes[variances > 1e-12 * variances[0]]
