"""CDPCA as a scikit-learn estimator."""

import numpy as np

from pyclustrd import parallel, solution
from pyclustrd.arrays import Floats
from pyclustrd.estimators.searching import SearchingClusterer
from pyclustrd.inputs import Data
from pyclustrd.rbase.clusters import as_axes
from pyclustrd.solution import Solution
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.disjoint import between_ss, exact_components
from pyclustrd.solvers.disjoint_search import DisjointLandscape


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
            best = self._search(DisjointLandscape(as_axes(scaled), n_clusters, n_axes), scaled, n_axes)
            labels = by_size(best.labels)
            groups, loadings = exact_components(scaled, labels, best.groups, n_axes)
            order = np.argsort(-(scaled @ loadings).var(axis=0), kind="stable")
            loadings, self.variable_labels_ = fix_signs(loadings[:, order]), np.argsort(order)[groups]
            value = between_ss(scaled, labels, loadings)
            return solution.build("CDPCA", data, scaled, scaling, labels, loadings, value, "F", disjoint=True)

    def _score(self, scaled: Floats, scores: Floats, within: float) -> float:
        return (scores**2).sum() - within
