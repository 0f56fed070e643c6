"""k-means by the search, and tandem analysis as the rival that a joint fit must not lose to."""

import operator
from functools import partial

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.search.clusterless import ROWS_TO_JUDGE, clusterless
from pyclustrd.solvers.search.landscape import Optimum
from pyclustrd.solvers.search.lloyd import Clustering, rounding, settled
from pyclustrd.solvers.search.refining import Descent, affordable_steps, labels_from, scores_of
from pyclustrd.solvers.search.sampling import Sampler
from pyclustrd.solvers.search.seeding import spread_labels
from pyclustrd.solvers.search.stages import MANY_CLUSTERS, clustered, sample_size, search
from pyclustrd.solvers.search.subspace import SubspaceLandscape
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem

_THOROUGH = 1000  # descents, a quarter of whose rounds began in the natural subspace
_SLACK = 0.02  # the most that a whole search gains on a quick k-means with swaps, as a rule


def kmeans(
    points: Floats, n_clusters: int, budget: int | None, seed: int, start: Ints | None, n_jobs: int | None
) -> Optimum:
    """k-means is reduced k-means with room for all the centroids. Its labels are settled."""
    n_axes = min(n_clusters - 1, points.shape[1])
    mean = points.mean(axis=0)
    centred = points if mean @ mean <= rounding(points.T) else points - mean  # a copy only if needed
    problem = build_problem(centred, n_clusters, n_axes, REDUCED, str)
    best = search(SubspaceLandscape(problem.model, n_clusters, n_axes), budget, seed, start, n_jobs)
    return best._replace(labels=settled(np.ascontiguousarray(points.T), best.labels, n_clusters))


def from_tandem(landscape: SubspaceLandscape, budget: int | None, seed: int, n_jobs: int | None) -> Optimum:
    """The descent from the partition that tandem analysis finds with the same seed."""
    axes = landscape.natural_axes()[0]
    tandem = kmeans(landscape.matrix @ axes.T, landscape.n_clusters, budget, seed, None, n_jobs)
    descent = Descent(landscape, tandem._replace(loadings=axes)).run(affordable_steps(landscape) // 2)
    return descent.optimum._replace(effort=tandem.effort)


def no_worse_than_tandem(
    landscape: SubspaceLandscape, seed: int, n_jobs: int | None, columns: Floats | None
) -> Optimum:
    """The default search, or the descent from tandem analysis where that is better."""
    own = partial(search, landscape, None, seed, None, n_jobs, columns)
    tandem = partial(from_tandem, landscape, None, seed, n_jobs)
    if _tandem_is_likely(landscape, seed):
        best, rival = parallel.run(operator.call, [own, tandem], n_jobs)
    else:
        best = own()
        if not _tandem_may_win(landscape, best, seed):
            return best
        rival = tandem()
    return rival._replace(effort=best.effort) if rival.value < best.value else best


def _tandem_is_likely(landscape: SubspaceLandscape, seed: int) -> bool:
    """It is where a long table's principal components show no clusters. The two can then run side by side."""
    stride = landscape.matrix.shape[0] // ROWS_TO_JUDGE
    if not stride or landscape.model.alpha < REDUCED:
        return False
    rows = landscape.matrix.take(np.arange(ROWS_TO_JUDGE) * stride)
    scores = np.ascontiguousarray((rows @ landscape.natural_axes()[0].T).T)
    labels = spread_labels(scores, landscape.n_clusters, np.random.default_rng(seed))
    labels = labels_from(scores, cluster_means(scores.T, labels, landscape.n_clusters))
    return clusterless(scores, cluster_means(scores.T, labels, landscape.n_clusters))


def _tandem_may_win(landscape: SubspaceLandscape, best: Optimum, seed: int) -> bool:
    """Where the best subspace is nearly the principal one, luck in k-means would decide between the two."""
    thorough = best.effort.n_descents >= _THOROUGH or best.effort.n_best >= 4
    if thorough and landscape.n_clusters < MANY_CLUSTERS:
        return False
    model, n_clusters, random = landscape.model, landscape.n_clusters, np.random.default_rng(seed)
    scores, axes = scores_of(landscape, landscape.natural_axes()[0]), np.eye(landscape.n_axes)
    sample = Sampler(as_matrix(scores.T), random).draw(sample_size(n_clusters))
    centres = sample.centres(clustered(sample, axes, n_clusters, random, swaps=True).labels, axes, n_clusters)
    quick = Clustering(scores, centres).descend(4).measure()
    outside = model.total + len(quick.labels) * np.sum(model.mean**2) - np.vdot(scores, scores)
    least = model.alpha * outside + (1 - model.alpha) * (1 - _SLACK) * quick.errors.sum()
    return bool(quick.sizes.all() and least < best.value)
