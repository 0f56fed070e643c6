"""The specifications of reduced and factorial k-means."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, row_blocks
from pyclustrd.core.inputs import Data, check_choice, check_number
from pyclustrd.fitting.categories import encode
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.solution import Solution
from pyclustrd.fitting.spec import JointSpec, effort_spent
from pyclustrd.methods.subspace.solution import ALPHAS, ROTATIONS, subspace_solution
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.search import nearest_optimum, subspace_optimum
from pyclustrd.solvers.search.landscape import Optimum
from pyclustrd.solvers.subspace_problem import Problem, build_problem

_NEAR_REDUCED = "the levels of a factor alone would score zero, so this is the optimum nearest to its start"


def _levels_fit_perfectly(data: Data, n_clusters: int, n_axes: int) -> bool:
    """Whether rows that are merely grouped by their levels have no spread in that many dimensions.

    That is then the best fit of factorial k-means, whatever the data. g groups of one factor give g - 1 axes.
    """
    groups, wanted = 1, n_axes
    for count in sorted(map(np.count_nonzero, data.level_counts.values()), reverse=True):
        gained = min(int(count) - 1, wanted)
        groups, wanted = groups * (gained + 1), wanted - gained
    return wanted == 0 and groups <= n_clusters


@dataclass(eq=False, repr=False, kw_only=True)
class _SubspaceSpec(JointSpec):
    """A subclass gives `alpha`, as a parameter or as a constant."""

    alpha: ClassVar[float]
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
            if alpha == 0 and _levels_fit_perfectly(data, n_clusters, n_axes):
                best = self._near_reduced(encoded, problem)
                more: dict[str, Any] = effort_spent(best) | {"notes": (_NEAR_REDUCED,)}
            else:
                best = self._run(partial(subspace_optimum, problem), encoded, n_clusters, n_axes)
                more = effort_spent(best)
            criterion = problem.criterion(best.labels, best.loadings.T)
            found = by_size(best.labels), best.loadings.T, best.scores, criterion
            return subspace_solution(encoded, *found, alpha, rotation, **more)

    def _near_reduced(self, encoded: Encoded, problem: Problem) -> Optimum:
        """One descent from the best fit of reduced k-means, or from the user's own partition."""
        counts = problem.n_clusters, problem.n_axes
        reduced = build_problem(encoded.matrix, *counts, ALPHAS["RKM"], encoded.column_name)
        start = self._start(encoded, *counts, seed := self._draw_seed())
        if start is None:
            start = subspace_optimum(reduced, self._budget(), seed, None, self._workers()).labels
        best = nearest_optimum(problem, start)
        centroids = cluster_means(best.scores, best.labels, problem.n_clusters)
        if (np.linalg.norm(centroids[:, None] - centroids, axis=2) < 1e-7).sum() > len(centroids):
            raise ValueError(
                "factorial k-means ends in a fit that merely repeats a factor, and has fewer than "
                f"{len(centroids)} distinct centroids: use reduced k-means, an alpha above 0, or fewer "
                "clusters for each dimension"
            )
        return best

    def _losses(self, fit: Solution, data: Data, scores: Floats, within: Floats) -> Floats:
        axes, outside = fit.rule.measured(fit.loadings), np.empty(len(scores))
        for block in row_blocks(len(scores), len(axes)):
            residuals = fit.encoder.encode(data.values[block]) - scores[block] @ axes.T
            outside[block] = (residuals**2).sum(axis=1)
        return self.alpha * outside + (1 - self.alpha) * within


@dataclass(eq=False, repr=False, kw_only=True)
class ReducedSpec(_SubspaceSpec):
    alpha: float = ALPHAS["RKM"]  # type: ignore[misc]


class FactorialSpec(_SubspaceSpec):
    alpha = ALPHAS["FKM"]
