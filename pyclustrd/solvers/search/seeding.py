"""Fresh partitions to start from."""

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats, Ints


def spread_labels(points: Floats, n_clusters: int, random: Generator) -> Ints:
    """k-means++ (Arthur & Vassilvitskii 2007) on points (d x n): each centre is a row far from the rest.

    With many clusters, each is the best of several draws.
    """
    points = points - points[:, random.integers(points.shape[1]), None]  # the first centre
    squares = np.einsum("ij,ij->j", points, points)
    labels, errors = np.zeros(len(squares), np.int64), squares
    for cluster, draws in enumerate(random.random((n_clusters - 1, min(1 + n_clusters // 4, 6))), start=1):
        totals = errors.cumsum()
        rows = totals.searchsorted(draws * totals[-1]).clip(0, len(labels) - 1)
        trials = np.minimum(squares - 2 * points[:, rows].T @ points + squares[rows, None], errors)
        best = trials[trials.sum(axis=1).argmin()]
        labels[best < errors], errors = cluster, best
    return labels
