"""Reduced and factorial k-means as scikit-learn estimators."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyclustrd import parallel, solution
from pyclustrd.arrays import Floats
from pyclustrd.estimators.searching import SearchingClusterer
from pyclustrd.inputs import Data, check_flag, check_number
from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.solution import Solution
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem, method_name
from pyclustrd.solvers.subspace_search import SubspaceLandscape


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
            if n_clusters == 1:
                self.n_rounds_ = self.n_best_ = self.n_descents_ = 1
                labels, loadings = np.zeros(len(scaled), np.int64), problem.principal_axes()
            else:
                best = self._search(SubspaceLandscape(problem.model, n_clusters, n_axes), scaled, n_axes)
                labels, loadings = best.labels, problem.best_loadings(best.labels, best.loadings)
            loadings = fix_signs(loadings)
            # On very many rows the search may stop just short of a fixed point. As in scikit-learn's KMeans,
            # the labels are then those that the centroids predict.
            scores = (loadings.T @ scaled.T).T
            centroids = cluster_means(scores, labels, n_clusters)
            predicted = nearest(scores, centroids)
            found = predicted if np.bincount(predicted, minlength=n_clusters).all() else labels
            labels = by_size(found)
            centroids[labels] = centroids[found]
            criterion = problem.criterion(labels, loadings)
            fit = solution.build(
                method_name(alpha), data, scaled, scaling, labels, loadings, criterion, "criterion"
            )
        return replace(fit, centroids=centroids)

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
