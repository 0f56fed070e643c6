"""The search for the best fit of reduced and factorial k-means."""

from dataclasses import dataclass
from functools import partial
from typing import ClassVar

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, row_blocks
from pyclustrd.core.inputs import Data, check_choice, check_number
from pyclustrd.fitting.categories import encode
from pyclustrd.fitting.search import JointSearch, effort_spent
from pyclustrd.fitting.solution import Solution
from pyclustrd.methods.subspace.solution import ALPHAS, ROTATIONS, subspace_solution
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.search import subspace_optimum
from pyclustrd.solvers.subspace_problem import build_problem


@dataclass(eq=False, repr=False, kw_only=True)
class FactorialSearch(JointSearch):
    alpha: ClassVar[float] = ALPHAS["FKM"]
    center: bool = True
    scale: bool = True
    rotation: str | None = "none"

    def solve(self, data: Data) -> Solution:
        n_clusters, n_axes = self._counts(data)
        alpha = check_number("alpha", self.alpha, 0, 1)
        rotation = check_choice("rotation", "none" if self.rotation is None else self.rotation, ROTATIONS)
        with parallel.single_blas_thread():
            encoded = encode(data, self.center, self.scale)
            problem = build_problem(encoded.matrix, n_clusters, n_axes, alpha, encoded.column_name)
            best = self._run(partial(subspace_optimum, problem), encoded, n_clusters, n_axes)
            criterion = problem.criterion(best.labels, best.loadings)
            found = by_size(best.labels), best.loadings, best.scores, criterion
            return subspace_solution(encoded, *found, alpha, rotation, **effort_spent(best))

    def _loss(self, fit: Solution, data: Data, scores: Floats, within: float) -> float:
        axes, outside = fit.rule.measured(fit.loadings), 0.0
        for block in row_blocks(len(scores), len(axes)):
            outside += ((fit.encoder.encode(data.values[block]) - scores[block] @ axes.T) ** 2).sum()
        return self.alpha * outside + (1 - self.alpha) * within


@dataclass(eq=False, repr=False, kw_only=True)
class ReducedSearch(FactorialSearch):
    """The same search, with alpha as a parameter."""

    alpha: float = ALPHAS["RKM"]  # type: ignore[misc]
