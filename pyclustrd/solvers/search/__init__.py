"""The search for the best optimum of each model. The estimators call these functions and nothing else."""

from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.rbase.clusters import cluster_means, nearest
from pyclustrd.solvers.disjoint import exact_components
from pyclustrd.solvers.matrix import as_matrix
from pyclustrd.solvers.search.disjoint import DisjointLandscape
from pyclustrd.solvers.search.rounds import search
from pyclustrd.solvers.search.subspace import SubspaceLandscape
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import Problem, build_problem


class Optimum(NamedTuple):
    """The best fit found, and the effort that it took."""

    labels: Ints
    loadings: Floats  # p x d
    scores: Floats  # n x d
    n_rounds: int = 1
    n_hits: int = 1  # independent rounds that ended at the best value
    n_descents: int = 1
    groups: Ints | None = None  # CDPCA's partition of the variables


def subspace_optimum(
    problem: Problem, effort: int | None, seed: int, start: Ints | None, n_jobs: int | None
) -> Optimum:
    """The best fit of reduced or factorial k-means in `effort` descents, or by default in a budget."""
    scaled, n_clusters = problem.matrix, problem.n_clusters
    if n_clusters == 1:
        loadings = problem.principal_axes()
        return Optimum(np.zeros(scaled.shape[0], np.int64), loadings, scaled @ loadings)
    landscape = SubspaceLandscape(problem.model, n_clusters, problem.n_axes)
    best, n_rounds, n_hits, n_descents = search(landscape, effort, seed, start, n_jobs)
    loadings = problem.best_loadings(best.labels, best.loadings)
    scores = scaled @ loadings
    labels = best.labels
    while ((predicted := nearest(scores, cluster_means(scores, labels, n_clusters))) != labels).any():
        if not np.bincount(predicted, minlength=n_clusters).all():
            break
        labels = predicted
    return Optimum(labels, loadings, scores, n_rounds, n_hits, n_descents)


def disjoint_optimum(
    scaled: Floats,
    n_clusters: int,
    n_axes: int,
    effort: int | None,
    seed: int,
    start: Ints | None,
    n_jobs: int | None,
) -> Optimum:
    """The best fit of CDPCA. Its loadings are the exact optimum for its two partitions."""
    landscape = DisjointLandscape(as_matrix(scaled), n_clusters, n_axes)
    best, n_rounds, n_hits, n_descents = search(
        landscape, effort if n_clusters > 1 else 1, seed, start, n_jobs
    )
    groups, loadings = exact_components(scaled, best.labels, best.groups, n_axes)
    return Optimum(best.labels, loadings, scaled @ loadings, n_rounds, n_hits, n_descents, groups)


def kmeans_labels(points: Floats, n_clusters: int, effort: int | None, seed: int, n_jobs: int | None) -> Ints:
    """Plain k-means by the same search: it is reduced k-means with room for all the centroids."""
    n_axes = max(min(n_clusters - 1, points.shape[1]), 1)
    problem = build_problem(points - points.mean(axis=0), n_clusters, n_axes, REDUCED, str)
    return subspace_optimum(problem, effort, seed, None, n_jobs).labels
