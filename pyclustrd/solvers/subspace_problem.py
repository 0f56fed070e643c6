"""Sets scaled data up for the descent of reduced and factorial k-means, and reads a fit back from it."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pyclustrd.core.arrays import Floats, Ints, count_distinct
from pyclustrd.rbase.clusters import as_axes, cluster_means
from pyclustrd.solvers.subspace import REDUCED, Model

_EPSILON = np.finfo(float).eps
_MOST_NAMES = 10


@dataclass(frozen=True)
class Problem:
    scaled: Floats  # n x p
    n_clusters: int
    n_axes: int
    model: Model
    basis: Floats | None  # p x r: where the data span fewer than p directions, the model works in those

    def loadings(self, found: Floats) -> Floats:
        """A descent's loadings (d x r) in the data's own variables (p x d)."""
        return found.T.copy() if self.basis is None else self.basis @ found.T

    def best_loadings(self, labels: Ints, found: Floats) -> Floats:
        """As `loadings`, with the axes that reduced k-means leaves free set to principal axes of the rest."""
        columns, mean = self.model.columns, self.model.mean
        centred = (mean**2).sum() * len(labels) <= _EPSILON * self.model.total
        n_determined = self.n_clusters - centred
        if self.model.alpha == REDUCED and self.n_axes > n_determined:
            free = np.linalg.qr(found[:n_determined].T, mode="complete")[0][:, n_determined:]
            principal = np.linalg.eigh(free.T @ (columns @ columns.T) @ free)[1][:, ::-1]
            found = np.vstack([found[:n_determined], (free @ principal[:, : self.n_axes - n_determined]).T])
        return self.loadings(found)

    def principal_axes(self) -> Floats:
        """The loadings (p x d) of the leading principal components."""
        columns = self.model.columns
        return self.loadings(np.linalg.eigh(columns @ columns.T)[1].T[::-1][: self.n_axes])

    def criterion(self, labels: Ints, loadings: Floats) -> float:
        """alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2, summed from the residuals themselves."""
        alpha, scores = self.model.alpha, self.scaled @ loadings
        within = scores - cluster_means(scores, labels, self.n_clusters)[labels]
        outside = 0.0
        for first in range(0, len(scores) if alpha else 0, step := max(1, 200_000 // len(loadings))):
            residuals = self.scaled[first : first + step].T - loadings @ scores[first : first + step].T
            outside += np.einsum("ij,ij", residuals, residuals)
        return float(alpha * outside + (1 - alpha) * np.einsum("ij,ij", within, within))


def method_name(alpha: float) -> str:
    named = {REDUCED: "Reduced k-means", 0.0: "Factorial k-means"}
    return named.get(alpha, f"Subspace k-means (alpha = {alpha:g})")


def build_model(columns: Floats, n_clusters: int, alpha: float) -> Model:
    n_variables, n_rows = columns.shape
    mean = columns.mean(axis=1, keepdims=True)
    total = float(np.einsum("ij,ij", columns, columns))
    centred = columns
    if n_rows * (mean**2).sum() > _EPSILON * total:
        centred = columns - mean
        total = float(np.einsum("ij,ij", centred, centred))
    fixed = np.empty((0, 0))
    if alpha != REDUCED or n_clusters > n_variables:
        fixed = (2 * alpha - 1) * (centred @ centred.T) + alpha * n_rows * (mean @ mean.T)
    return Model(columns, mean.reshape(1, -1), total, fixed, alpha)


def build_problem(
    scaled: Floats, n_clusters: int, n_axes: int, alpha: float, column_name: Callable[[int], str]
) -> Problem:
    """Below alpha = 0.5 a direction without variance would beat real ones, so the fit keeps to the span."""
    n_rows, n_variables = scaled.shape
    basis = None
    if alpha < REDUCED and n_clusters > 1:
        basis = _span(scaled)
        rank = n_variables if basis is None else basis.shape[1]
        if alpha == 0:
            _refuse_perfect_fit(scaled, rank, n_clusters, n_axes)
        if n_axes > rank:
            raise ValueError(f"{n_axes} dimensions were asked for, but the columns span only {rank}")
        if basis is not None and n_variables < n_rows:
            warnings.warn(_dependence(scaled, basis, column_name), stacklevel=4)
    elif n_variables > n_rows >= n_axes:
        basis = np.linalg.qr(scaled.T)[0]
    columns = as_axes(scaled) if basis is None else basis.T @ scaled.T
    return Problem(scaled, n_clusters, n_axes, build_model(columns, n_clusters, alpha), basis)


def _refuse_perfect_fit(scaled: Floats, rank: int, n_clusters: int, n_axes: int) -> None:
    """Rows vary within clusters in at most n - k directions, and any other direction scores zero."""
    distinct = count_distinct(scaled, rank + n_clusters)
    if rank > len(scaled) - n_clusters or rank - n_axes >= distinct - n_clusters:
        raise ValueError(
            f"factorial k-means cannot be fitted: the data have rank {rank}, more than the {distinct} "
            f"distinct rows less the {n_clusters} clusters, so any partition has an axis that scores zero. "
            "Use RKM (reduced k-means), or fewer variables"
        )


def _span(scaled: Floats) -> Floats | None:
    """An orthonormal basis for the rows, or None if they span all variables. Units do not sway the rank."""
    n_rows, n_variables = scaled.shape
    lengths = np.sqrt(np.einsum("ij,ij->j", scaled, scaled))
    lengths[lengths <= 1e-14 * lengths.max()] = np.inf  # a constant column, centred
    if n_variables <= n_rows:
        if np.linalg.eigvalsh(scaled.T @ scaled / np.outer(lengths, lengths))[0] > 1e-10:
            return None
        scaled = np.asarray(np.linalg.qr(scaled, mode="r"))
    _, values, directions = np.linalg.svd(scaled / lengths, full_matrices=False)
    # The descent works on cross-products, where a direction this much weaker is lost in rounding.
    rank = int((values > 1e-7 * values[0]).sum())
    if rank == n_variables:
        return None
    return np.linalg.qr((directions[:rank] * np.where(np.isinf(lengths), 0, lengths)).T)[0]


def _dependence(scaled: Floats, basis: Floats, column_name: Callable[[int], str]) -> str:
    involved = np.flatnonzero(1 - (basis**2).sum(axis=1) > 1e-12)
    names = ", ".join(map(column_name, involved[:_MOST_NAMES])) + ", ..." * (len(involved) > _MOST_NAMES)
    return (
        f"the columns are linearly dependent ({names}), so the fit keeps to the "
        f"{basis.shape[1]} directions that the {scaled.shape[1]} columns span"
    )
