"""Reduced and factorial k-means as scikit-learn estimators."""

from pyclustrd.fitting.estimator import Clusterer
from pyclustrd.methods.subspace.spec import FactorialSpec, ReducedSpec


class ReducedKMeans(ReducedSpec, Clusterer):
    """Reduced k-means (De Soete & Carroll 1994): the centroids that best fit the data from within a subspace.

    Minimises alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2; `objective_` is R's `criterion`.

    Args:
        n_clusters: the number of clusters.
        n_components: the number of dimensions; by default n_clusters - 1.
        alpha: 0.5 is reduced k-means, 0 factorial k-means, 1 tandem analysis.
        center, scale: standardise the columns first, as R does.
        rotation: "none", "varimax" or "promax". It turns the axes after the fit, and changes no cluster.
        init: "search" mixes kinds of start. "k-means", "tandem" or a label for each row is a warm start,
            and the fit never ends worse than that.
        n_init: the number of descents. "auto" stops when independent rounds agree, or at a budget.
        random_state: a seed or a `RandomState`.
        n_jobs: the number of threads; by default all cores. It never changes the fit.

    Attributes:
        n_descents_: the descents that the search made.
        n_rounds_: its independent rounds.
        n_best_: how many of those ended at the best value. One in many suggests a larger `n_init`.
            Where clear clusters end the search of a table of factors early, how many found those.
    """


class FactorialKMeans(FactorialSpec, Clusterer):
    """Factorial k-means (Vichi & Kiers 2001): the subspace in which the clusters are tightest.

    Minimises |X A - U Y|^2; `objective_` is R's `criterion`. The arguments are those of `ReducedKMeans`.
    """
