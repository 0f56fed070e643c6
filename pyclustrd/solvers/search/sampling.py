"""Samples of rows that do not miss the few far ones.

A far row is drawn with a chance in proportion to its squared distance from the mean. The descents know no
weights, so a row of weight w is instead pulled towards the mean by the root of w: it then adds to every sum
of squares what it should, and still lies outside the bulk of the rows.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.solvers.matrix import DataMatrix, as_matrix

_CELLS_AT_ONCE = 200_000


class Sample(NamedTuple):
    matrix: DataMatrix  # far rows pulled in
    rows: Ints | slice
    true: DataMatrix  # the same rows as they are
    weights: Floats

    def centres(self, labels: Ints, loadings: Floats, n_clusters: int) -> Floats:
        """The estimate of the clusters' means in the subspace, on all rows."""
        weights = self.weights
        sums = [np.bincount(labels, axis * weights, n_clusters) for axis in (self.true @ loadings.T).T]
        sizes = np.bincount(labels, weights, n_clusters)
        return np.column_stack(sums) / np.where(sizes > 0, sizes, 1)[:, None]


class Sampler:
    def __init__(self, matrix: DataMatrix, random: Generator) -> None:
        self._matrix, self._random = matrix, random

    def draw(self, size: int) -> Sample:
        """About `size` rows, or the whole table, if it has no more."""
        n_rows = self._matrix.shape[0]
        if size >= n_rows:
            return Sample(self._matrix, slice(None), self._matrix, np.broadcast_to(1.0, n_rows))
        share, (mean, importance) = size / n_rows, self._importance
        rows = np.flatnonzero(self._random.random(n_rows) < share * importance)
        true = self._matrix.take(rows)
        weights = np.maximum(share, 1 / importance[rows])
        far = np.flatnonzero(weights < 1)
        if not len(far):
            return Sample(true, rows, true, weights)
        values = true.dense(slice(None)).copy(order="F")
        values[far] = mean + (values[far] - mean) * np.sqrt(weights[far, None])
        return Sample(as_matrix(values), rows, true, weights)

    @cached_property
    def _importance(self) -> tuple[Floats, Floats]:
        """The mean, and how many times likelier each row is to be drawn than an ordinary one."""
        (n_rows, n_columns), mean = self._matrix.shape, self._matrix.moments()[0]
        squares, stretch = np.empty(n_rows), max(1, _CELLS_AT_ONCE // n_columns)
        for first in range(0, n_rows, stretch):
            gaps = self._matrix.dense(slice(first, first + stretch)) - mean
            squares[first : first + stretch] = np.einsum("ij,ij->i", gaps, gaps)
        # The mean as a floor at most doubles the sample.
        ordinary = max(2 * np.quantile(squares[:: max(1, n_rows // 20_000)], 0.99), squares.mean())
        return mean, np.maximum(squares / (ordinary or 1), 1)
