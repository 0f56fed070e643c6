"""Tandem analysis: principal components first, then a clustering of their scores."""

from typing import Any

import numpy as np

from pyclustrd.core import parallel, solution
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.inputs import Data, check_cluster_count, check_flag
from pyclustrd.core.solution import Solution
from pyclustrd.methods.estimator import SubspaceClusterer
from pyclustrd.methods.searching import check_effort, draw_seed
from pyclustrd.methods.tandem.importance import USUAL_SHARE, check_components, describe_kept, importance
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.principal import principal_axes
from pyclustrd.solvers.search import kmeans_labels
from pyclustrd.solvers.validity import within_squares


class Tandem(SubspaceClusterer):
    """The step that the tandem estimators share. `objective_` is the within-cluster SS of the scores.

    Attributes:
        importance_: each principal component's eigenvalue, and percent and cumulative percent of variance.
        n_components_: the number of components kept.
    """

    n_components: float | None
    center: bool
    scale: bool

    def _cluster(self, data: Data, scaled: Floats, scores: Floats) -> tuple[str, Ints]:
        """The name of the method, and the labels."""
        raise NotImplementedError

    def _solve(self, data: Data) -> Solution:
        scaled, scaling = data.scaled(check_flag("center", self.center), check_flag("scale", self.scale))
        with parallel.single_blas_thread():
            deviations, axes = principal_axes(scaled)
            if self.n_components is not None:
                axes = axes[:, : check_components("n_components", self.n_components, deviations)]
            self.importance_, self.n_components_ = importance(deviations), axes.shape[1]
            axes = fix_signs(axes)
            scores = scaled @ axes
            method, labels = self._cluster(data, scaled, scores)
        labels = by_size(labels)
        within = float(
            np.sum(within_squares(scores, labels, cluster_means(scores, labels, labels.max() + 1)))
        )
        return solution.build(method, data, scaled, scaling, labels, axes, within, "within-cluster SS")

    def _summary_lines(self) -> list[str]:
        return [describe_kept(self.importance_, self.n_components_)]


class TandemKMeans(Tandem):
    """Principal components, then k-means on their scores, by the search that the other estimators use.

    Args:
        n_clusters: the number of clusters.
        n_components: a count of components, a share of the variance that they must hold, or None for all.
        center, scale: standardise the columns first, as R does.
        n_init: the number of descents. "auto" stops when independent rounds agree, or at a budget.
        random_state: a seed or a `RandomState`.
        n_jobs: the number of threads; by default all cores. It never changes the fit.
    """

    def __init__(
        self,
        n_clusters: int = 3,
        n_components: float | None = USUAL_SHARE,
        *,
        center: bool = True,
        scale: bool = True,
        n_init: int | str = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters, self.n_components = n_clusters, n_components
        self.center, self.scale = center, scale
        self.n_init, self.random_state, self.n_jobs = n_init, random_state, n_jobs

    def _cluster(self, data: Data, scaled: Floats, scores: Floats) -> tuple[str, Ints]:
        count = check_fillable(self.n_clusters, scaled, scores)
        effort, seed = check_effort(self.n_init), draw_seed(self.random_state)
        return "Tandem analysis", kmeans_labels(scores, count, effort, seed, self.n_jobs)


def check_fillable(n_clusters: Any, scaled: Floats, scores: Floats) -> int:
    """Distinct rows can share their scores, and rounding can part the scores of equal rows."""
    return check_cluster_count("n_clusters", check_cluster_count("n_clusters", n_clusters, scaled), scores)
