"""The models' objectives, straight from their definitions. Nothing here is shared with the solvers."""

from __future__ import annotations

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.spatial.distance import cdist

from pyclustrd.core.arrays import Floats, Ints


def standardise(values: Floats, center: bool = True, scale: bool = True, ddof: int = 1) -> Floats:
    """R's `scale`. CDpca's has `ddof=0`."""
    if center:
        values = values - values.mean(axis=0)
    return values / np.sqrt((values**2).sum(axis=0) / (len(values) - ddof)) if scale else values


def means(points: Floats, labels: Ints) -> Floats:
    """The mean of each cluster that has rows, in the order of the labels."""
    return pd.DataFrame(points).groupby(labels).mean().to_numpy()


def fitted(points: Floats, labels: Ints) -> Floats:
    """Each row replaced by the mean of its cluster."""
    return means(points, labels)[np.unique(labels, return_inverse=True)[1]]


def basis(loadings: Floats) -> Floats:
    """An orthonormal basis of the loadings' span, which promax loadings are not."""
    return orth(loadings)


def criterion(scaled: Floats, labels: Ints, loadings: Floats, alpha: float) -> float:
    """alpha |X - XAA'|^2 + (1 - alpha) |XA - UY|^2, which cluspca minimises."""
    axes = basis(loadings)
    scores = scaled @ axes
    lost, within = scaled - scores @ axes.T, scores - fitted(scores, labels)
    return float(alpha * (lost**2).sum() + (1 - alpha) * (within**2).sum())


def best_loadings(scaled: Floats, labels: Ints, n_axes: int, alpha: float) -> Floats:
    """The loadings with the least criterion for this partition, within the span of the data."""
    span = basis(scaled.T)
    inside = scaled @ span
    within = inside - fitted(inside, labels)
    cost = (1 - alpha) * within.T @ within - alpha * inside.T @ inside
    return span @ np.linalg.eigh(cost)[1][:, :n_axes]


def between_ss(scaled: Floats, labels: Ints, loadings: Floats) -> float:
    """|UY|^2, the F that CDpca maximises."""
    return float((fitted(scaled @ basis(loadings), labels) ** 2).sum())


def reassigned(scaled: Floats, labels: Ints, loadings: Floats) -> Ints:
    """Each row given to the nearest centroid in the subspace."""
    scores = scaled @ basis(loadings)
    return cdist(scores, means(scores, labels)).argmin(axis=1)
