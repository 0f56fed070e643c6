"""CDPCA as a scikit-learn estimator."""

from functools import partial

import numpy as np

from pyclustrd.core import parallel, solution
from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import Data
from pyclustrd.core.solution import Solution
from pyclustrd.methods.searching import SearchingClusterer
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.disjoint import between_ss
from pyclustrd.solvers.search import disjoint_optimum


class CDPCA(SearchingClusterer):
    """Clustering and disjoint PCA (Vichi & Saporta 2009): each variable loads on one component.

    Maximises the between-cluster sum of squares of the scores of the data, standardised with divisor n;
    `objective_` is R's `F`. The loadings are the exact optimum for the final partitions, and the components
    come in order of variance. The arguments are those of `ReducedKMeans`.

    Attributes:
        variable_labels_: the component that each variable belongs to.
    """

    def _solve(self, data: Data) -> Solution:
        n_clusters, n_axes = self._sizes(data)
        with parallel.single_blas_thread():
            scaled, scaling = data.scaled(center=True, scale=True, ddof=0)
            optimum = partial(disjoint_optimum, scaled, n_clusters, n_axes)
            best = self._search(optimum, scaled, n_clusters, n_axes)
            labels, groups, loadings = by_size(best.labels), best.groups, best.loadings
            order = np.argsort(-best.scores.var(axis=0), kind="stable")
            loadings, self.variable_labels_ = fix_signs(loadings[:, order]), np.argsort(order)[groups]
            value = between_ss(scaled, labels, loadings)
            return solution.build("CDPCA", data, scaled, scaling, labels, loadings, value, "F", disjoint=True)

    def _score(self, scaled: Floats, scores: Floats, within: float) -> float:
        return (scores**2).sum() - within
