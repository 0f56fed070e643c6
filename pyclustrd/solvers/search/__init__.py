"""The search for the best optimum of each model. The estimators call these functions and nothing else.

What they return is settled on all rows: each label is the nearest centroid, each centroid the mean of its
rows, and no cluster is empty. Where the rows have too few distinct scores for that, they raise a ValueError.
"""

from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.canonical import fix_signs
from pyclustrd.solvers.matrix import DataMatrix, as_matrix
from pyclustrd.solvers.search.consensus import consensus
from pyclustrd.solvers.search.disjoint import DisjointLandscape
from pyclustrd.solvers.search.lloyd import settled
from pyclustrd.solvers.search.rounds import Searched
from pyclustrd.solvers.search.stages import needs_sample, search
from pyclustrd.solvers.search.subspace import SubspaceLandscape
from pyclustrd.solvers.search.tandem import from_tandem, kmeans, no_worse_than_tandem
from pyclustrd.solvers.subspace_problem import Problem


class Optimum(NamedTuple):
    """The best fit found, and the effort that it took."""

    labels: Ints
    loadings: Floats  # p x d
    scores: Floats  # n x d
    n_rounds: int = 1
    n_hits: int = 1  # independent rounds that ended at the best value
    n_descents: int = 1
    by_consensus: bool = False  # the hits then agree on the clusters, and not on the value
    groups: Ints | None = None  # CDPCA's partition of the variables


def subspace_optimum(
    problem: Problem, effort: int | None, seed: int, start: Ints | None, n_jobs: int | None
) -> Optimum:
    """The best fit of reduced or factorial k-means in `effort` descents, or by default in a budget."""
    matrix, n_clusters = problem.matrix, problem.n_clusters
    if n_clusters == 1:
        loadings = problem.principal_axes()
        return Optimum(np.zeros(matrix.shape[0], np.int64), loadings, matrix @ loadings)
    _check_distinct_rows(matrix, n_clusters)
    if problem.model.alpha == 1:  # the partition has no say in the loadings
        loadings = fix_signs(problem.principal_axes())
        searched = kmeans(matrix @ loadings, n_clusters, effort, seed, start, n_jobs)
        return _settled_optimum(searched, matrix, loadings, n_clusters)
    landscape = SubspaceLandscape(problem.model, n_clusters, problem.n_axes)
    if start is None and problem.n_axes == landscape.matrix.shape[1]:  # there is no subspace to choose
        searched = from_tandem(landscape, effort, seed, n_jobs)
    elif start is None and effort is None:
        # Numeric columns can hide clusters that every short round misses, and only pursuit finds.
        quick = None if landscape.n_pursued or needs_sample(landscape) else consensus(landscape, seed)
        searched = quick or no_worse_than_tandem(landscape, seed, n_jobs, problem.basis)
    else:
        searched = search(landscape, effort, seed, start, n_jobs, problem.basis)
    best = searched.fits[0]
    return _settled_optimum(searched, matrix, problem.best_loadings(best.labels, best.loadings), n_clusters)


def disjoint_optimum(
    scaled: Floats,
    n_clusters: int,
    n_axes: int,
    effort: int | None,
    seed: int,
    start: Ints | None,
    n_jobs: int | None,
) -> Optimum:
    """The best fit of CDPCA."""
    matrix = as_matrix(scaled)
    _check_distinct_rows(matrix, n_clusters)
    landscape = DisjointLandscape(matrix, n_clusters, n_axes)
    if n_clusters == 1:
        effort, start = 1, np.zeros(len(scaled), np.int64)
    searched = search(landscape, effort, seed, start, n_jobs)
    best = searched.fits[0]
    return _settled_optimum(searched, matrix, best.loadings.T, n_clusters)._replace(groups=best.groups)


def kmeans_labels(points: Floats, n_clusters: int, effort: int | None, seed: int, n_jobs: int | None) -> Ints:
    """Plain k-means by the same search."""
    if n_clusters == 1:
        return np.zeros(len(points), np.int64)
    _check_distinct_rows(as_matrix(points), n_clusters)
    return kmeans(points, n_clusters, effort, seed, None, n_jobs).fits[0].labels


def _check_distinct_rows(matrix: DataMatrix, n_clusters: int) -> None:
    if (count := matrix.count_distinct(n_clusters)) < n_clusters:
        raise ValueError(f"{n_clusters} clusters were asked for, but there are only {count} distinct rows")


def _settled_optimum(searched: Searched, matrix: DataMatrix, loadings: Floats, n_clusters: int) -> Optimum:
    scores = matrix @ loadings
    labels = settled(np.ascontiguousarray(scores.T), searched.fits[0].labels, n_clusters)
    return Optimum(labels, loadings, scores, *searched[1:])
