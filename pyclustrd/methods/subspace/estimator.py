"""Reduced and factorial k-means as scikit-learn estimators."""

from functools import partial
from typing import Any

from pyclustrd.core import parallel, solution
from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import Data, check_flag, check_number
from pyclustrd.core.solution import Solution
from pyclustrd.methods.searching import SearchingClusterer
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.search import subspace_optimum
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem, method_name


class _SubspaceKMeans(SearchingClusterer):
    alpha: float
    center: bool
    scale: bool

    def _solve(self, data: Data) -> Solution:
        n_clusters, n_axes = self._sizes(data)
        alpha = check_number("alpha", self.alpha, 0, 1)
        with parallel.single_blas_thread():
            scaled, scaling = data.scaled(check_flag("center", self.center), check_flag("scale", self.scale))
            problem = build_problem(scaled, n_clusters, n_axes, alpha, data.column_name)
            best = self._search(partial(subspace_optimum, problem), scaled, n_clusters, n_axes)
            labels, loadings = by_size(best.labels), fix_signs(best.loadings)
            criterion = problem.criterion(labels, loadings)
            return solution.build(
                method_name(alpha), data, scaled, scaling, labels, loadings, criterion, "criterion"
            )

    def _score(self, scaled: Floats, scores: Floats, within: float) -> float:
        return -(self.alpha * ((scaled - scores @ self.components_) ** 2).sum() + (1 - self.alpha) * within)


class ReducedKMeans(_SubspaceKMeans):
    """Reduced k-means (De Soete & Carroll 1994): the centroids that best fit the data from within a subspace.

    Minimises alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2; `objective_` is R's `criterion`.

    Args:
        n_clusters: the number of clusters.
        n_components: the number of dimensions; by default n_clusters - 1.
        alpha: 0.5 is reduced k-means, 0 factorial k-means, 1 tandem analysis.
        center, scale: standardise the columns first, as R does.
        init: "search" mixes kinds of start. "k-means", "tandem" or a label for each row is a warm start,
            and the fit never ends worse than that.
        n_init: the number of descents. "auto" stops when independent rounds agree, or at a budget.
        random_state: a seed or a `RandomState`.
        n_jobs: the number of threads; by default all cores. It never changes the fit.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        n_components: int | None = None,
        *,
        alpha: float = REDUCED,
        center: bool = True,
        scale: bool = True,
        init: Any = "search",
        n_init: int | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            n_clusters, n_components, init=init, n_init=n_init, random_state=random_state, n_jobs=n_jobs
        )
        self.alpha, self.center, self.scale = alpha, center, scale


class FactorialKMeans(_SubspaceKMeans):
    """Factorial k-means (Vichi & Kiers 2001): the subspace in which the clusters are tightest.

    Minimises |X A - U Y|^2; `objective_` is R's `criterion`. The arguments are those of `ReducedKMeans`.
    """

    alpha = 0.0

    def __init__(
        self,
        n_clusters: int = 3,
        n_components: int | None = None,
        *,
        center: bool = True,
        scale: bool = True,
        init: Any = "search",
        n_init: int | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(
            n_clusters, n_components, init=init, n_init=n_init, random_state=random_state, n_jobs=n_jobs
        )
        self.center, self.scale = center, scale
