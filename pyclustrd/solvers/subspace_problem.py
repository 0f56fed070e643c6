"""Sets scaled data up for the descent of reduced and factorial k-means, and reads a fit back from it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.linalg

from pyclustrd.core.arrays import Floats, Ints, first_copies
from pyclustrd.rbase.clusters import as_axes, cluster_means
from pyclustrd.solvers.matrix import DataMatrix, as_matrix, project
from pyclustrd.solvers.principal import principal_axes
from pyclustrd.solvers.span import dependent_columns, span_of
from pyclustrd.solvers.subspace import REDUCED, SubspaceModel

_EPSILON = np.finfo(float).eps
_NOISE = 1e-28  # residuals whose squares are this share of the data's are rounding errors
_MOST_NAMES = 10
_CELLS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Problem:
    matrix: DataMatrix
    n_clusters: int
    n_axes: int
    model: SubspaceModel
    basis: Floats | None  # p x r: where the data span fewer than p directions, the model works in those

    def loadings(self, found: Floats) -> Floats:
        """A descent's loadings (d x r) in the data's own variables (p x d)."""
        return found.T.copy() if self.basis is None else self.basis @ found.T

    def best_loadings(self, labels: Ints, found: Floats) -> Floats:
        """As `loadings`, with the axes that reduced k-means leaves free set to principal axes of the rest."""
        matrix, mean = self.model.matrix, self.model.mean
        centred = (mean**2).sum() * len(labels) <= _EPSILON * self.model.total
        n_determined = self.n_clusters - centred
        if self.model.alpha == REDUCED and self.n_axes > n_determined:
            free = np.linalg.qr(found[:n_determined].T, mode="complete")[0][:, n_determined:]
            principal = principal_axes(free.T @ matrix.cross_products() @ free)[1]
            found = np.vstack([found[:n_determined], (free @ principal[:, : self.n_axes - n_determined]).T])
        return self.loadings(found)

    def principal_axes(self) -> Floats:
        """The loadings (p x d) of the leading principal components."""
        axes = principal_axes(self.model.matrix.cross_products())[1]  # X'X has the axes of X
        return self.loadings(axes.T[: self.n_axes])

    def criterion(self, labels: Ints, loadings: Floats) -> float:
        """alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2, for orthonormal loadings (p x d)."""
        alpha, scores = self.model.alpha, self.matrix @ loadings
        within = 0.0
        for axis, centroids in zip(scores.T, cluster_means(scores, labels, self.n_clusters).T, strict=True):
            gaps = axis - centroids[labels]
            within += gaps @ gaps
        value = float((1 - alpha) * within + (alpha and alpha * self._outside(scores, loadings)))
        return 0.0 if alpha and value < _NOISE * self._whole else value

    @property
    def _whole(self) -> float:
        """|X|^2."""
        return self.model.total + self.matrix.shape[0] * float(np.sum(self.model.mean**2))

    def _outside(self, scores: Floats, loadings: Floats) -> float:
        """|X - X A A'|^2: by Pythagoras or, where that difference would lose digits, from the residuals."""
        outside = (whole := self._whole) - float(np.vdot(scores.T, scores.T))
        if outside < 1e-2 * whole:
            outside = 0.0
            for first in range(0, len(scores), step := max(1, _CELLS_AT_ONCE // len(loadings))):
                rows = slice(first, first + step)
                residuals = self.matrix.dense(rows).T - loadings @ scores[rows].T
                outside += float(np.vdot(residuals, residuals))
        return outside


def build_model(
    matrix: DataMatrix,
    n_clusters: int,
    alpha: float,
    products: Floats | None = None,
    basis: Floats | None = None,
) -> SubspaceModel:
    """`products` is X'X, and `basis` the `span_of` a matrix with categories, if they are at hand."""
    n_rows, n_columns = matrix.shape
    (mean, total), centred = matrix.moments(), matrix
    if n_rows * (mean @ mean) > _EPSILON * total:
        centred = matrix.shifted(mean)
        total, products = centred.moments()[1], None
    fixed = np.empty((0, 0))
    if alpha != REDUCED or n_clusters > n_columns:
        products = centred.cross_products() if products is None else products
        fixed = (2 * alpha - 1) * products + alpha * n_rows * np.outer(mean, mean)
        if alpha < REDUCED and matrix.categories is not None:
            # Indicators cannot be turned into their span without being written out. Instead, the directions
            # in which the data do not vary get an eigenvalue below all others, and are never chosen.
            if basis is None:
                basis = span_of(matrix, products + n_rows * np.outer(mean, mean))
            if basis is not None:
                fixed -= 2 * np.linalg.norm(products) * (np.eye(n_columns) - basis @ basis.T)
    least_steps = _least_steps(alpha, basis)
    return SubspaceModel(matrix, mean.reshape(1, -1), total, fixed, float(alpha), least_steps)


def _least_steps(alpha: float, basis: Floats | None) -> int:
    """Two, where the first step seems to gain nothing although the descent is far from done.

    With alpha = 1 that step only finds the principal axes. With alpha = 0, random loadings that reach out of
    the data's span give a criterion which no real fit can match.
    """
    return 2 if alpha == 1 or (alpha == 0 and basis is not None) else 1


def build_problem(
    scaled: Floats | DataMatrix, n_clusters: int, n_axes: int, alpha: float, column_name: Callable[[int], str]
) -> Problem:
    """Below alpha = 0.5 a direction without variance would beat real ones, so the fit keeps to the span.

    Where the data are turned into that, equal rows stay exactly equal. K-means would take another path
    among rows that rounding has parted.
    """
    matrix = as_matrix(scaled)
    n_rows, n_columns = matrix.shape
    wide = n_columns > n_rows
    basis = products = None
    if alpha < REDUCED and n_clusters > 1:
        products = None if wide else matrix.cross_products()
        basis = span_of(matrix, products)
        _check_span(matrix, basis, n_clusters, n_axes, alpha, column_name)
    elif wide and n_rows >= n_axes:
        rows = matrix.dense(slice(None))
        factors: Any = scipy.linalg.qr(rows.T, mode="economic", check_finite=False)  # X' = Q R, so X Q = R'
        model = build_model(as_matrix(factors[1].T[first_copies(rows)]), n_clusters, alpha)
        return Problem(matrix, n_clusters, n_axes, model, factors[0])
    if basis is None or (matrix.categories is not None and not wide):
        model = build_model(matrix, n_clusters, alpha, products, basis)
        return Problem(matrix, n_clusters, n_axes, model, None)
    turned = np.empty((basis.shape[1], n_rows))
    project(matrix, as_axes(basis), turned, matrix.level_scratch())  # BLAS can round a row by its position
    model = build_model(as_matrix(turned.T), n_clusters, alpha)
    return Problem(matrix, n_clusters, n_axes, model._replace(least_steps=_least_steps(alpha, basis)), basis)


def _check_span(
    matrix: DataMatrix,
    basis: Floats | None,
    n_clusters: int,
    n_axes: int,
    alpha: float,
    column_name: Callable[[int], str],
) -> None:
    n_rows, n_columns = matrix.shape
    rank = n_columns if basis is None else basis.shape[1]
    if alpha == 0:
        # Rows vary within clusters in at most n - k directions, and any other direction scores zero.
        distinct = matrix.count_distinct(rank + n_clusters)
        if rank > n_rows - n_clusters or rank - n_axes >= distinct - n_clusters:
            raise ValueError(
                f"factorial k-means cannot be fitted: the data have rank {rank}, more than the {distinct} "
                f"distinct rows less the {n_clusters} clusters, so any partition has an axis that scores "
                "zero. Use RKM (reduced k-means), or fewer variables"
            )
    if n_axes > rank:
        raise ValueError(f"{n_axes} dimensions were asked for, but the columns span only {rank}")
    if basis is not None and n_columns < n_rows and (involved := dependent_columns(matrix, basis)):
        names = ", ".join(map(column_name, involved[:_MOST_NAMES]))
        if len(involved) > _MOST_NAMES:
            names += ", ..."
        warnings.warn(
            f"the columns are linearly dependent ({names}), so the fit keeps to the "
            f"{rank} directions that the {n_columns} columns span",
            stacklevel=5,
        )
