"""The models' objectives and indices, from their definitions. Nothing here is shared with the solvers."""

from __future__ import annotations

from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.spatial.distance import cdist

from pyclustrd.core.arrays import Floats, Ints


def standardise(values: Floats, center: Any = True, scale: Any = True, ddof: int = 1) -> Floats:
    """R's `scale`, which takes flags or vectors. CDpca's has `ddof=0`."""
    values = values - centres(values, center)
    return values / divisors(values, scale, ddof)


def centres(values: Floats, center: Any) -> Any:
    return np.asarray(center, float) if np.ndim(center) else values.mean(axis=0) if center else 0.0


def divisors(centred: Floats, scale: Any, ddof: int = 1) -> Any:
    if np.ndim(scale):
        return np.asarray(scale, float)
    return np.sqrt((centred**2).sum(axis=0) / (len(centred) - ddof)) if scale else 1.0


def means(points: Floats, labels: Ints) -> Floats:
    """The mean of each cluster that has rows, in the order of the labels."""
    points, labels = np.asarray(points), np.asarray(labels)
    return np.array([points[labels == label].mean(axis=0) for label in np.unique(labels)])


def fitted(points: Floats, labels: Ints) -> Floats:
    """Each row replaced by the mean of its cluster."""
    return means(points, labels)[np.unique(labels, return_inverse=True)[1]]


def basis(loadings: Floats) -> Floats:
    """An orthonormal basis of the loadings' span, which promax loadings are not."""
    return orth(loadings)


def span(scaled: Floats) -> Floats:
    """An orthonormal basis of the directions in which the rows vary, to 1e-7 whatever the units."""
    lengths = np.linalg.norm(scaled, axis=0)
    lengths[lengths <= 1e-14 * lengths.max()] = 0
    _, strengths, directions = np.linalg.svd(scaled / np.where(lengths, lengths, np.inf), full_matrices=False)
    kept = directions[strengths > 1e-7 * strengths[0]]
    return np.eye(len(kept)) if len(kept) == len(lengths) else np.linalg.qr((kept * lengths).T)[0]


def criterion(scaled: Floats, labels: Ints, loadings: Floats, alpha: float) -> float:
    """alpha |X - XAA'|^2 + (1 - alpha) |XA - UY|^2, which cluspca minimises."""
    axes = basis(loadings)
    scores = scaled @ axes
    lost, within = scaled - scores @ axes.T, scores - fitted(scores, labels)
    return float(alpha * (lost**2).sum() + (1 - alpha) * (within**2).sum())


def ranked_axes(scaled: Floats, labels: Ints, alpha: float, inside: Floats) -> tuple[Floats, Floats]:
    """What each axis within the orthonormal basis `inside` takes off the criterion, falling, and the axes."""
    points = scaled @ inside
    within = points - fitted(points, labels)
    gains, axes = np.linalg.eigh(alpha * points.T @ points - (1 - alpha) * within.T @ within)
    return gains[::-1], inside @ axes[:, ::-1]


def best_loadings(scaled: Floats, labels: Ints, n_axes: int, alpha: float) -> Floats:
    """The loadings with the least criterion for this partition, within the span of the data."""
    inside = span(scaled) if alpha < 0.5 or scaled.shape[1] > len(scaled) else np.eye(scaled.shape[1])
    return ranked_axes(scaled, labels, alpha, inside)[1][:, :n_axes]


def between_ss(scaled: Floats, labels: Ints, loadings: Floats) -> float:
    """|UY|^2, the F that CDpca maximises."""
    return float((fitted(scaled @ basis(loadings), labels) ** 2).sum())


def reassigned(scaled: Floats, labels: Ints, loadings: Floats) -> Ints:
    """Each row given to the nearest centroid in the subspace."""
    scores = scaled @ basis(loadings)
    return cdist(scores, means(scores, labels)).argmin(axis=1)


def silhouettes(points: Floats, labels: Ints, are_distances: bool = False) -> Floats:
    """(b - a) / max(a, b) for each row: a is its mean distance to its own cluster, b to the next."""
    members = labels[:, None] == np.unique(labels)
    sizes = members.sum(axis=0)
    blocks = np.array_split(points, 1 + len(points) // 500)
    sums = np.vstack([(block if are_distances else cdist(block, points)) @ members for block in blocks])
    companions = members @ sizes - 1
    a, b = sums[members] / np.maximum(companions, 1), np.where(members, np.inf, sums / sizes).min(axis=1)
    return np.divide(b - a, np.maximum(a, b), out=np.zeros(len(a)), where=(companions > 0) & (a != b))


def calinski_harabasz(points: Floats, labels: Ints, are_distances: bool = False) -> float:
    count = len(np.unique(labels))
    if are_distances:
        together, squares = labels[:, None] == labels, points**2 / 2
        within = (squares * together / together.sum(axis=0)).sum()
        between = squares.sum() / len(points) - within
    else:
        centres = fitted(points, labels)
        between, within = ((centres - points.mean(axis=0)) ** 2).sum(), ((points - centres) ** 2).sum()
    return float(between / (count - 1) / (within / (len(points) - count)))
