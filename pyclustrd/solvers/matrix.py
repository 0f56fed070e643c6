"""The data matrix X, and the few operations through which the solvers reach it.

Its columns are numeric ones, then one for each level of each categorical variable. A level's column is
`height * indicator - offset`, and is never written out: memory and time grow with rows times variables.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyclustrd.core.arrays import Floats, Ints, count_distinct
from pyclustrd.core.jit import index, kernel
from pyclustrd.rbase.clusters import as_axes
from pyclustrd.rbase.lanes import WIDTH, load, store
from pyclustrd.solvers.linalg import multiply

_TILE = 64  # rows whose scores are summed together


class Categories(NamedTuple):
    """Categorical variables, whose L levels are numbered straight through."""

    codes: NDArray[np.int32]  # n x v: each row's levels
    variables: Ints  # L: the variable that each level belongs to
    heights: Floats  # L
    offsets: Floats  # L


def code_categories(codes: Sequence[Any], n_levels: Sequence[int], heights: Any, offsets: Any) -> Categories:
    """From each variable's codes (from 0) and number of levels, and each level's height and offset."""
    numbered = np.empty((len(codes[0]), len(codes)), np.int32)
    first = 0
    for variable, (column, count) in enumerate(zip(codes, n_levels, strict=True)):
        if not 0 <= np.min(column) <= np.max(column) < count:  # the kernels check no index
            raise ValueError(f"the codes of categorical variable {variable} must lie from 0 to {count - 1}")
        numbered[:, variable] = np.asarray(column, np.int32) + first
        first += count
    heights, offsets = (np.array(np.broadcast_to(values, first), float) for values in (heights, offsets))
    if not (heights > 0).all():
        raise ValueError("the height of each level must be positive")
    return Categories(numbered, np.repeat(np.arange(len(codes), dtype=np.int64), n_levels), heights, offsets)


class DataMatrix(NamedTuple):
    """X (n x p). Build one with `as_matrix`. Kernels use the fields, and Python the methods."""

    numeric: Floats  # one row a column of X
    categories: Categories | None  # with None, no code for categories is compiled

    @property
    def shape(self) -> tuple[int, int]:
        n_numeric, n_rows = self.numeric.shape
        return n_rows, n_numeric + (0 if self.categories is None else len(self.categories.heights))

    @property
    def n_variables(self) -> int:
        """The values that a pass reads for each row: a categorical variable counts once."""
        return len(self.numeric) + (0 if self.categories is None else self.categories.codes.shape[1])

    def __matmul__(self, loadings: Floats) -> Floats:
        """The scores X A (n x d)."""
        scores = loadings[: len(self.numeric)].T @ self.numeric
        if self.categories is not None:
            _add_level_scores(self.categories, as_axes(loadings), scores, self.level_scratch())
        return scores.T

    def level_scratch(self) -> Floats | None:
        """Scratch space for `project`, which needs it only for categories."""
        if self.categories is None:
            return None
        scratch = np.zeros((_TILE + len(self.categories.heights) + 2) * WIDTH)
        # Lanes that straddle cache lines are slow to read.
        first = -scratch.ctypes.data // scratch.itemsize % WIDTH
        return scratch[first : first - WIDTH].reshape(-1, WIDTH)

    def take(self, rows: Ints) -> DataMatrix:
        """The matrix of the chosen rows."""
        categories = self.categories
        if categories is not None:
            categories = categories._replace(codes=categories.codes[rows])
        return DataMatrix(self.numeric.take(rows, axis=1), categories)

    def dense(self, rows: Ints | slice) -> Floats:
        """The chosen rows, written out."""
        numeric = self.numeric[:, rows].T
        if self.categories is None:
            return numeric
        codes, _, heights, offsets = self.categories
        indicators = np.zeros((len(numeric), len(heights)))
        np.put_along_axis(indicators, codes[rows], 1.0, axis=1)
        return np.hstack([numeric, indicators * heights - offsets])

    def count_distinct(self, enough: int) -> int:
        """The number of distinct rows, counted no further than `enough`."""
        if self.categories is None:
            return count_distinct(self.numeric.T, enough)
        rows: Any = map(np.append, self.numeric.T, self.categories.codes)
        return count_distinct(rows, enough)

    def moments(self) -> tuple[Floats, float]:
        """The mean of each column, and the sum of all squares."""
        n_rows, cells = self.shape[0], self.numeric.ravel()
        mean, squares = self.numeric @ np.ones(n_rows) / n_rows, cells @ cells
        if self.categories is not None:
            codes, _, heights, offsets = self.categories
            shares = sum(np.bincount(column, minlength=len(heights)) for column in codes.T) / n_rows
            mean = np.append(mean, heights * shares - offsets)
            squares += n_rows * np.sum(shares * (heights - offsets) ** 2 + (1 - shares) * offsets**2)
        return mean, float(squares)

    def cross_products(self) -> Floats:
        """X'X."""
        products = self.numeric @ self.numeric.T
        if self.categories is None:
            return products
        codes, _, heights, offsets = self.categories
        pairs, sums = np.zeros((len(heights), len(heights))), np.zeros((len(heights), len(products)))
        _tabulate(self.numeric, codes, pairs, sums)
        counts = pairs.diagonal()
        # About the indicators' means first, which loses no digits.
        pairs = (pairs + np.triu(pairs, 1).T - np.outer(counts, counts) / len(codes)) * np.outer(
            heights, heights
        )
        mean = heights * counts / len(codes) - offsets
        mixed = heights[:, None] * sums - np.outer(offsets, self.numeric.sum(axis=1))
        return np.block([[products, mixed.T], [mixed, pairs + len(codes) * np.outer(mean, mean)]])

    def shifted(self, by: Floats) -> DataMatrix:
        """The matrix with `by` taken from each row. It copies the numeric columns."""
        categories, n_numeric = self.categories, len(self.numeric)
        if categories is not None:
            categories = categories._replace(offsets=categories.offsets + by[n_numeric:])
        return DataMatrix(self.numeric - by[:n_numeric, None], categories)

    def constant_directions(self) -> Floats:
        """Orthonormal loadings (p x v) on which all rows score alike, as a variable's indicators sum to 1."""
        directions = np.zeros((self.shape[1], self.n_variables - len(self.numeric)))
        if self.categories is not None:
            levels = np.arange(len(self.numeric), len(directions))
            directions[levels, self.categories.variables] = 1 / self.categories.heights
        return directions / np.linalg.norm(directions, axis=0)


def as_matrix(numeric: Floats | DataMatrix, categories: Categories | None = None) -> DataMatrix:
    """From numeric columns (n x q, where q may be 0), which are not copied if stored by column."""
    if isinstance(numeric, DataMatrix):
        return numeric
    if categories is not None and len(categories.codes) != len(numeric):
        raise ValueError(f"{len(numeric)} numeric rows do not match {len(categories.codes)} rows of codes")
    return DataMatrix(as_axes(numeric), categories)


@kernel
def _tabulate(numeric: Floats, codes: NDArray[np.int32], pairs: Floats, sums: Floats) -> None:
    """Count the pairs of levels (in the upper triangle), and sum the numeric columns within each level."""
    for row in range(len(codes)):
        for variable in range(codes.shape[1]):
            level = index(codes[row, variable])
            for other in range(variable, codes.shape[1]):
                pairs[level, index(codes[row, index(other)])] += 1.0
            for column in range(len(numeric)):
                sums[level, column] += numeric[column, row]


@kernel
def _add_level_scores(categories: Categories | None, loadings: Floats, scores: Floats, scratch: Any) -> None:
    """The axes are the lanes. `parts` holds what each level adds, and then what all rows begin with."""
    if categories is None:
        return
    codes, _, heights, offsets = categories
    parts, tile, n_numeric = scratch[_TILE:], scratch[:_TILE], loadings.shape[1] - len(heights)
    for first_axis in range(0, len(loadings), WIDTH):
        n_lanes = min(WIDTH, len(loadings) - first_axis)
        for lane in range(n_lanes):
            weights, shift = loadings[first_axis + lane][n_numeric:], 0.0
            for level in range(len(heights)):
                parts[level, lane] = heights[level] * weights[level]
                shift += offsets[level] * weights[level]
            parts[len(heights), lane] = 0.0 - shift
        for first in range(0, len(codes), _TILE):
            count = min(_TILE, len(codes) - first)
            _sum_parts(codes[first : first + count], parts, tile)
            for lane in range(n_lanes):
                out = scores[first_axis + lane][first:]
                for row in range(count):
                    out[row] = out[row] + tile[row, lane] if n_numeric else tile[row, lane]


@kernel
def _sum_parts(codes: Any, parts: Floats, tile: Floats) -> None:
    if parts.shape[1] != WIDTH:  # never: it spares each load a test
        return
    for row in range(len(codes)):
        total = load(parts, (len(parts) - 1, 0))
        for variable in range(codes.shape[1]):
            total = total + load(parts, (np.int64(codes[row, variable]), 0))
        store(tile, (row, 0), total)


@kernel
def project(matrix: DataMatrix, loadings: Floats, scores: Floats, scratch: Floats | None) -> None:
    """scores (d x n) = loadings (d x p) times X'. Each thread needs its own `matrix.level_scratch()`."""
    multiply(matrix.numeric, loadings, scores)
    _add_level_scores(matrix.categories, loadings, scores, scratch)


@kernel
def _move_levels(
    categories: Categories | None, sources: Ints, targets: Ints, sums: Floats, sizes: Ints
) -> None:
    """The offsets touch every level, so the sums become counts for the moves, and then sums again."""
    if categories is None:
        return
    codes, _, heights, offsets = categories
    first = sums.shape[1] - len(heights)
    for cluster in range(len(sums)):
        for level in range(len(heights)):
            count = (sums[cluster, first + level] + sizes[cluster] * offsets[level]) / heights[level]
            sums[cluster, first + level] = np.rint(count)
    for row in range(len(codes)):
        source, target = sources[row], targets[row]
        if source == target:
            continue
        levels, joined, left = codes[row], sums[index(target)][first:], sums[source][first:]
        if source < 0:
            for variable in range(len(levels)):
                joined[index(levels[variable])] += 1.0
        else:
            for variable in range(len(levels)):
                level = index(levels[variable])
                joined[level] += 1.0
                left[level] -= 1.0
    for cluster in range(len(sums)):
        size = 0.0
        for level in range(len(heights)):
            size += sums[cluster, first + level]
        size /= codes.shape[1]
        for level in range(len(heights)):
            sums[cluster, first + level] = (
                sums[cluster, first + level] * heights[level] - size * offsets[level]
            )


@kernel
def move_rows(matrix: DataMatrix, sources: Ints, targets: Ints, sums: Floats, sizes: Ints) -> int:
    """Move each row from its source cluster (-1 for none) to its target, in the clusters' `sums` and `sizes`.

    It costs only for the rows that move, and returns their number. The sources become the targets.
    """
    numeric = matrix.numeric
    _move_levels(matrix.categories, sources, targets, sums, sizes)
    n_moved = 0
    for row in range(len(targets)):
        source, target = sources[row], targets[row]
        if source == target:
            continue
        n_moved += 1
        sources[row] = target
        sizes[index(target)] += 1
        if source < 0:
            for column in range(len(numeric)):
                sums[index(target), column] += numeric[column, row]
        else:
            sizes[source] -= 1
            for column in range(len(numeric)):
                value = numeric[column, row]
                sums[index(target), column] += value
                sums[source, column] -= value
    return n_moved
