"""The search for the best optimum of each model. The estimators call these functions and nothing else.

What they return is settled on all rows: each label is the nearest centroid, each centroid the mean of its
rows, and no cluster is empty. Where the rows have too few distinct scores for that, they raise a ValueError.
"""

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.canonical import fix_signs
from pyclustrd.solvers.matrix import DataMatrix, as_matrix
from pyclustrd.solvers.search.consensus import consensus
from pyclustrd.solvers.search.disjoint import DisjointLandscape
from pyclustrd.solvers.search.landscape import Optimum, Round
from pyclustrd.solvers.search.lloyd import settled
from pyclustrd.solvers.search.stages import needs_sample, search
from pyclustrd.solvers.search.subspace import SubspaceLandscape
from pyclustrd.solvers.search.tandem import from_tandem, kmeans, no_worse_than_tandem
from pyclustrd.solvers.subspace_problem import Problem


def subspace_optimum(
    problem: Problem, budget: int | None, seed: int, start: Ints | None, n_jobs: int | None
) -> Optimum:
    """The best fit of reduced or factorial k-means in `budget` descents, or by default in a budget."""
    matrix, n_clusters = problem.matrix, problem.n_clusters
    if n_clusters == 1:
        loadings = problem.principal_axes()
        return Optimum(np.nan, np.zeros(matrix.shape[0], np.int64), loadings.T, scores=matrix @ loadings)
    _check_distinct_rows(matrix, n_clusters)
    if problem.model.alpha == 1:  # the partition has no say in the loadings
        loadings = fix_signs(problem.principal_axes())
        best = kmeans(matrix @ loadings, n_clusters, budget, seed, start, n_jobs)
        return _settled_optimum(best, matrix, loadings, n_clusters)
    landscape = SubspaceLandscape(problem.model, n_clusters, problem.n_axes)
    if start is None and problem.n_axes == landscape.matrix.shape[1]:  # there is no subspace to choose
        best = from_tandem(landscape, budget, seed, n_jobs)
    elif start is None and budget is None:
        # Numeric columns can hide clusters that every short round misses, and only pursuit finds.
        quick = None if landscape.n_pursued or needs_sample(landscape) else consensus(landscape, seed)
        best = quick or no_worse_than_tandem(landscape, seed, n_jobs, problem.basis)
    else:
        best = search(landscape, budget, seed, start, n_jobs, problem.basis)
    return _settled_optimum(best, matrix, problem.best_loadings(best.labels, best.loadings), n_clusters)


def nearest_optimum(problem: Problem, start: Ints) -> Optimum:
    """One descent from a partition, for where a search would mislead. It is not settled."""
    landscape = SubspaceLandscape(problem.model, problem.n_clusters, problem.n_axes)
    best, _ = landscape.explore(Round(number=0, seed=0, descents=1, start=start))
    loadings = problem.best_loadings(best.labels, best.loadings)
    return best._replace(loadings=loadings.T, scores=problem.matrix @ loadings)


def disjoint_optimum(
    scaled: Floats,
    n_clusters: int,
    n_axes: int,
    budget: int | None,
    seed: int,
    start: Ints | None,
    n_jobs: int | None,
) -> Optimum:
    """The best fit of CDPCA."""
    matrix = as_matrix(scaled)
    _check_distinct_rows(matrix, n_clusters)
    landscape = DisjointLandscape(matrix, n_clusters, n_axes)
    if n_clusters == 1:
        budget, start = 1, np.zeros(len(scaled), np.int64)
    best = search(landscape, budget, seed, start, n_jobs)
    return _settled_optimum(best, matrix, best.loadings.T, n_clusters)


def kmeans_labels(points: Floats, n_clusters: int, budget: int | None, seed: int, n_jobs: int | None) -> Ints:
    """Plain k-means by the same search."""
    if n_clusters == 1:
        return np.zeros(len(points), np.int64)
    _check_distinct_rows(as_matrix(points), n_clusters)
    return kmeans(points, n_clusters, budget, seed, None, n_jobs).labels


def _check_distinct_rows(matrix: DataMatrix, n_clusters: int) -> None:
    if (count := matrix.count_distinct(n_clusters)) < n_clusters:
        raise ValueError(f"{n_clusters} clusters were asked for, but there are only {count} distinct rows")


def _settled_optimum(best: Optimum, matrix: DataMatrix, loadings: Floats, n_clusters: int) -> Optimum:
    scores = matrix @ loadings
    labels = settled(np.ascontiguousarray(scores.T), best.labels, n_clusters)
    return best._replace(labels=labels, loadings=loadings.T, scores=scores)
