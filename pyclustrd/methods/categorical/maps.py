"""From each method's descent to its map of rows and categories, on R's scales."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.fitting.categories import category_table
from pyclustrd.fitting.encoder import Encoded
from pyclustrd.fitting.model import OwnCluster, Rule
from pyclustrd.fitting.solution import Solution
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.rbase.random import RRandom
from pyclustrd.solvers.canonical import by_size, signs
from pyclustrd.solvers.correspondence.clusca import best_clusca
from pyclustrd.solvers.correspondence.ifcb import best_ifcb
from pyclustrd.solvers.correspondence.mcak import best_mcak
from pyclustrd.solvers.levels import level_means
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem

Starts = tuple[int, RRandom, Ints | None]  # their number, their stream, and a partition to start from


@dataclass(frozen=True, eq=False)
class Map:
    """A fit with the rows, the centroids and the categories in one space."""

    method: str
    labels: Ints
    loadings: Floats  # levels x d
    scores: Floats
    centroids: Floats
    categories: Floats  # levels x d: R's `attcoord`
    criterion: float
    balance: float  # R's `gamma` divides the categories by this, and multiplies all else
    higher_is_better: bool = False
    weights: Floats | None = None  # those of `OwnCluster`, for the methods that need that rule
    shifts: Floats | None = None
    previous: Ints | None = None  # the labels before the last step, on which their results still depend

    def tidied(self, gamma: bool) -> "Map":
        """With the clusters by falling size, a fixed sign for each axis and, if asked for, in balance."""
        labels = by_size(self.labels, keep_ties=True)
        order = np.empty(len(self.centroids), np.int64)
        order[labels] = self.labels
        stretch = signs(self.categories) * (self.balance if gamma else 1)
        return replace(
            self,
            labels=labels,
            previous=None if self.previous is None else np.argsort(order)[self.previous],
            loadings=self.loadings * stretch,
            scores=self.scores * stretch,
            centroids=self.centroids[order] * stretch,
            categories=self.categories / stretch,
            weights=None if self.weights is None else self.weights[order],
            shifts=None if self.shifts is None else self.shifts[order] * stretch,
        )

    def solution(self, encoded: Encoded, **more: Any) -> Solution:
        rule, details = Rule(), {"category_coordinates": category_table(encoded, self.categories)}
        if self.weights is not None and self.shifts is not None:
            rule = OwnCluster(weights=self.weights, shifts=self.shifts)
        lagging = {} if self.previous is None else {"previous_labels": self.previous}
        return Solution.of(
            encoded,
            self.labels,
            self.loadings,
            self.scores,
            method=self.method,
            objective=self.criterion,
            objective_name="criterion",
            higher_is_better=self.higher_is_better,
            rule=rule,
            details=details | lagging | more.pop("details", {}),
            **more,
        )


def _balance(categories: Floats, centroids: Floats, count: int) -> float:
    """clustrd's factor. `count` is of the levels for clusCA, and of the variables for the other methods."""
    spread = np.sum(centroids**2)
    return float(len(centroids) / count * np.sum(categories**2) / spread) ** 0.25 if spread else 1.0


def _roots(encoded: Encoded) -> Floats:
    """Of the levels' shares, as a column."""
    encoder: Any = encoded.encoder
    return np.sqrt(encoder.shares)[:, None]


def _with_free_axes(encoded: Encoded, labels: Ints, axes: Floats, n_axes: int) -> Floats:
    """k centroids span k - 1 axes. A further one is the principal axis of what those leave."""
    if axes.shape[1] == n_axes:
        return axes
    problem = build_problem(encoded.matrix, n_axes, n_axes, REDUCED, str)
    return problem.best_loadings(labels, axes.T if problem.basis is None else axes.T @ problem.basis)


def clusca(encoded: Encoded, n_clusters: int, n_axes: int, starts: Starts) -> Map:
    labels, axes = best_clusca(encoded.matrix, n_clusters, min(n_axes, n_clusters - 1), *starts)
    return clusca_map(encoded, labels, _with_free_axes(encoded, labels, axes, n_axes))


def clusca_map(encoded: Encoded, labels: Ints, axes: Floats) -> Map:
    """From a fit of reduced k-means."""
    loadings = axes / np.sqrt(len(labels))
    scores, categories, sizes = encoded.matrix @ loadings, loadings / _roots(encoded), np.bincount(labels)
    centroids = cluster_means(scores, labels, len(sizes))
    return Map(
        "Cluster correspondence analysis",
        *(labels, loadings, scores, centroids, categories),
        criterion=float(sizes @ (centroids**2).sum(axis=1)),
        balance=_balance(categories[:, : len(sizes) - 1], centroids, len(axes)),
        higher_is_better=True,
    )


def ifcb(encoded: Encoded, n_clusters: int, n_axes: int, starts: Starts) -> Map:
    fit = best_ifcb(encoded.matrix, n_clusters, min(n_axes, n_clusters - 1), *starts)
    n_variables, free = encoded.matrix.n_variables, ((0, 0), (0, n_axes - len(fit.singular)))
    # An axis that the clusters leave free has no singular value, so nothing lies off its origin.
    loadings, scores = np.pad(fit.loadings, free), np.pad(fit.scores, free)
    categories = np.pad(fit.loadings * fit.singular, free) * n_variables**0.25 / _roots(encoded)
    centroids = cluster_means(scores, fit.labels, n_clusters)
    return Map(
        "Iterative factorial clustering",
        *(fit.labels, loadings, scores, centroids, categories),
        criterion=fit.loss,
        balance=_balance(categories, centroids, n_variables),
        weights=fit.weights,
        previous=fit.previous,
        shifts=np.zeros_like(centroids),
    )


def mcak(encoded: Encoded, n_clusters: int, n_axes: int, starts: Starts, alphak: float) -> Map:
    if alphak == 1:
        return _tandem(encoded, n_clusters, n_axes, starts)
    matrix, categories = encoded.matrix, encoded.matrix.categories
    deviations, axes = _components(encoded, n_axes)
    first = matrix @ (axes[:, :n_axes] / (deviations[:n_axes] * np.sqrt(matrix.shape[0])))
    fit = best_mcak(matrix, (deviations, axes), first, alphak, n_clusters, *starts)
    # Each category's mean score, less the plain mean of those of its variable.
    means, variables = level_means(matrix, fit.scores), categories.variables  # type: ignore[union-attr]
    means -= cluster_means(means, variables, matrix.n_variables)[variables]
    return Map(
        "MCA k-means",
        *(fit.labels, fit.loadings, fit.scores, fit.centroids, means),
        criterion=fit.loss,
        balance=_balance(means, fit.centroids, matrix.n_variables),
        weights=np.ones(n_clusters),
        shifts=fit.shifts,
        previous=fit.previous,
    )


def mca(encoded: Encoded, n_axes: int | None) -> Map:
    """Multiple correspondence analysis: the rows' principal and the categories' standard coordinates.

    By default it keeps the axes that hold more than a variable's share of the inertia, as R's `mjca` does.
    """
    (n_rows, n_variables), (deviations, axes) = encoded.data.shape, _components(encoded, n_axes or 1)
    standard = axes * np.sqrt(n_variables) / _roots(encoded)
    usual = max(int(np.count_nonzero(deviations > 1 - 1e-12)), 1)
    kept = n_axes or usual
    loadings = axes[:, :kept] / np.sqrt(n_variables)
    return Map(
        "Multiple correspondence analysis",
        *(np.zeros(n_rows, np.int64), loadings, encoded.matrix @ loadings, np.zeros((1, kept))),
        categories=standard[:, :kept],
        criterion=float(np.sum(n_variables - deviations[:kept] ** 2)),  # MCAk's, where alphak is 1
        balance=float(np.sum(standard[:, :usual] ** 2) / n_variables) ** 0.25,
    )


def _tandem(encoded: Encoded, n_clusters: int, n_axes: int, starts: Starts) -> Map:
    fit = mca(encoded, n_axes)
    labels = best_mcak(
        encoded.matrix, _components(encoded, n_axes), fit.scores, 1.0, n_clusters, *starts
    ).labels
    centroids = cluster_means(fit.scores, labels, n_clusters)
    balance = _balance(fit.categories, centroids, encoded.matrix.n_variables)
    return replace(fit, method="MCA, then k-means", labels=labels, centroids=centroids, balance=balance)


def _components(encoded: Encoded, n_axes: int) -> tuple[Floats, Floats]:
    deviations, axes = encoded.principal_axes()
    if (rank := np.count_nonzero(deviations > 1e-6 * deviations[0])) < n_axes:
        raise ValueError(f"{n_axes} dimensions were asked for, but the columns span only {rank}")
    return deviations[:rank], axes[:, :rank]
