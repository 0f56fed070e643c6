"""Means over the rows of each level."""

from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.core.jit import index, kernel
from pyclustrd.rbase.clusters import as_axes
from pyclustrd.solvers.matrix import DataMatrix


def level_means(matrix: DataMatrix, points: Floats) -> Floats:
    """For each level (L x d), the mean of its rows' points (n x d)."""
    categories: Any = matrix.categories
    sums, counts = np.zeros((len(categories.heights), points.shape[1])), np.zeros(len(categories.heights))
    _sum_by_level(categories.codes, as_axes(points), sums, counts)
    return sums / counts[:, None]


@kernel
def _sum_by_level(codes: Any, axes: Floats, sums: Floats, counts: Floats) -> None:
    for row in range(len(codes)):
        for variable in range(codes.shape[1]):
            level = index(codes[row, variable])
            counts[level] += 1.0
            for axis in range(len(axes)):
                sums[level, axis] += axes[axis, row]
