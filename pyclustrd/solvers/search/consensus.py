"""A short search for tables of factors, which is enough where the clusters are clear.

Most of an indicator's variance is noise, so each borderline row pulls the axes its own way, and stays in
whichever cluster it was put. One set of clusters thus has a great many optima of nearly one value. Rounds
that must agree on the value spend thousands of descents among those; these need only agree on the clusters.
"""

import numpy as np

from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.search.landscape import Effort, Landscape, Optimum, Round, ranked
from pyclustrd.solvers.search.refining import agree
from pyclustrd.solvers.search.shaking import PATIENCE

_QUORUM, _MOST_DISSENT = 6, 2  # rounds
_DESCENTS = 5  # in each
_CLEAR = 1.25  # times the mean variance of a direction


def consensus(landscape: Landscape, seed: int) -> Optimum | None:
    """The best fit of some short rounds, shaken further; or None, unless the clusters are clear."""
    seeds = iter(np.random.default_rng(seed).integers(2**31, size=_QUORUM + _MOST_DISSENT + 1).tolist())
    fits: list[Optimum] = []
    spent = n_agreeing = 0
    while n_agreeing < _QUORUM:
        optimum, used = landscape.explore(Round(len(fits), next(seeds), _DESCENTS, None))
        fits, spent = ranked([*fits, optimum]), spent + used
        if fits[0] is optimum:
            n_agreeing = sum(agree(optimum.labels, fit.labels) for fit in fits)
        else:
            n_agreeing += agree(fits[0].labels, optimum.labels)
        if len(fits) - n_agreeing > _MOST_DISSENT:
            return None
    if _a_level_could_rival(landscape, fits[0]):
        return None
    best, used = landscape.explore(Round(len(fits), next(seeds), PATIENCE, fits[0]))
    return best._replace(effort=Effort(len(fits), n_agreeing, spent + used, by_consensus=True))


def _a_level_could_rival(landscape: Landscape, optimum: Optimum) -> bool:
    """A cluster that is merely one level explains a whole direction's variance, and a little more.

    Short rounds seldom find such a cluster, so each of their axes must explain clearly more than that.
    """
    matrix, n_clusters = landscape.matrix, landscape.n_clusters
    centroids = cluster_means(matrix @ optimum.loadings[: n_clusters - 1].T, optimum.labels, n_clusters)
    explained = np.bincount(optimum.labels, minlength=n_clusters) @ centroids**2
    return bool(explained.min() < _CLEAR * matrix.moments()[1] / (matrix.shape[1] - matrix.n_variables))
