"""The dissimilarities of R's `cluster` package, to the last bit, a tile of pairs at a time.

A `Measure` can fill any rectangle of the square table of all pairs. So one piece of code serves for data and
for stored distances, and what needs only sums of distances never holds the table.
"""

import math
from collections.abc import Callable

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, kernel
from pyclustrd.rbase.distances import distances, plain_distances, row_offset

TILE = 256  # pairs along a side. A tile stays in the processor's cache, and a line of it in the fastest.


class Measure:
    """The dissimilarities among some rows. A pair that shares no variable has NaN."""

    n_rows: int
    cost: float  # of a pair, for `parallel.batches`

    def fill(self, first_row: int, first_column: int, tile: Floats) -> None:
        """Write the rectangle that has this corner, and the shape of `tile`."""
        raise NotImplementedError

    def square(self) -> Floats:
        square = np.empty((self.n_rows, self.n_rows))
        self._by_strip(lambda first: self.fill(first, 0, square[first : first + TILE // 4]), TILE // 4)
        return square

    def condensed(self) -> Floats:
        """In the order of R's `dist`, and the caller's own to overwrite."""
        condensed = np.empty(self.n_rows * (self.n_rows - 1) // 2)

        def fill_strip(first: int) -> None:
            strip = np.empty((min(TILE // 4, self.n_rows - first), self.n_rows - first))
            self.fill(first, first, strip)
            _condense(strip, first, condensed)

        self._by_strip(fill_strip, TILE // 4)
        return condensed

    def _by_strip(self, work: Callable[[int], None], height: int) -> None:
        firsts = range(0, self.n_rows, height)
        pieces = parallel.batches(len(firsts), height * self.n_rows * self.cost)
        parallel.run(lambda piece: list(map(work, firsts[piece])), pieces)


class Spatial(Measure):
    """Euclidean or Manhattan distances. A sum that gaps have left short is scaled up to all the columns.

    Without gaps they are those of R's `dist`. With gaps, that function rounds otherwise.
    """

    def __init__(self, points: Floats, manhattan: bool = False) -> None:
        self.points, self.manhattan = points, manhattan
        self.columns = np.array(points.T, np.float64, order="C")
        self.has_gaps = bool(np.isnan(self.columns).any())
        self.n_rows, self.cost = len(points), (len(self.columns) + 4) / 8

    def fill(self, first_row: int, first_column: int, tile: Floats) -> None:
        if self.manhattan or self.has_gaps:
            _fill_spatial(self.columns, self.manhattan, first_row, first_column, np.empty(TILE), tile)
        else:
            _fill_euclidean(self.columns, first_row, first_column, tile)

    def condensed(self) -> Floats:
        if self.has_gaps:
            return super().condensed()
        return distances(self.points, "manhattan" if self.manhattan else "euclidean")


class Gower(Measure):
    """Gower's (1971) distance: the weighted mean over the variables of a difference from 0 to 1.

    `points` hold codes of levels, which differ by 0 or 1, or numbers divided by their range. A variable is
    left out for a pair with a gap in it. One with `presence` 1 is also left out if both rows lack it. A pair
    that leaves out all is at the distance `undefined`.
    """

    def __init__(
        self, points: Floats, presence: Ints, weights: Floats | None = None, undefined: float = 0.0
    ) -> None:
        self.points, self.presence, self.undefined = points, presence, undefined
        self.columns = np.array(points.T, np.float64, order="C")
        self.weights = np.ones(len(presence)) if weights is None else weights
        self.n_rows, self.cost = len(points), (len(presence) + 4) / 4

    def fill(self, first_row: int, first_column: int, tile: Floats) -> None:
        variables = self.columns, self.presence, self.weights, self.undefined
        _fill_gower(*variables, first_row, first_column, np.empty(TILE), tile)


class Condensed(Measure):
    """Distances that are stored as in R's `dist`."""

    cost = 1.0

    def __init__(self, values: Floats, n_rows: int) -> None:
        self.values, self.n_rows = np.require(values, np.float64, ["C", "W"]), n_rows

    def fill(self, first_row: int, first_column: int, tile: Floats) -> None:
        _fill_stored(self.values, self.n_rows, first_row, first_column, tile)

    def condensed(self) -> Floats:
        return self.values.copy()


@kernel
def _fill_euclidean(columns: Floats, first_row: int, first_column: int, tile: Floats) -> None:
    for begin in range(0, tile.shape[1], TILE):
        for line in range(len(tile)):
            plain_distances(columns, first_row + line, first_column + begin, tile[line][begin : begin + TILE])


@kernel
def _fill_spatial(
    columns: Floats, manhattan: bool, first_row: int, first_column: int, used: Floats, tile: Floats
) -> None:
    for begin in range(0, tile.shape[1], TILE):
        for line in range(len(tile)):
            totals = tile[line][begin : begin + TILE]
            for pair in range(len(totals)):
                totals[pair] = used[pair] = 0.0
            for column in range(len(columns)):
                own, others = columns[column, first_row + line], columns[column][first_column + begin :]
                for pair in range(len(totals)):
                    gap = abs(own - others[pair])
                    totals[pair] += (gap if manhattan else gap * gap) if gap >= 0 else 0.0
                    used[pair] += 1.0 if gap >= 0 else 0.0
            for pair in range(len(totals)):
                total = totals[pair] * (len(columns) / used[pair]) if used[pair] else math.nan
                totals[pair] = total if manhattan else math.sqrt(total)


@kernel
def _fill_gower(
    columns: Floats,
    presence: Ints,
    weights: Floats,
    undefined: float,
    first_row: int,
    first_column: int,
    used: Floats,
    tile: Floats,
) -> None:
    """Two codes differ by 1 or more, and all else by 1 or less. A gap fails every comparison."""
    for begin in range(0, tile.shape[1], TILE):
        for line in range(len(tile)):
            totals = tile[line][begin : begin + TILE]
            for pair in range(len(totals)):
                totals[pair] = used[pair] = 0.0
            for column in range(len(columns)):
                own, others = columns[column, first_row + line], columns[column][first_column + begin :]
                weight, least = weights[column], 0.0 if presence[column] and own == 0 else -1.0
                for pair in range(len(totals)):
                    gap = abs(own - others[pair])
                    totals[pair] += weight * (gap if gap < 1.0 else 1.0) if gap > least else 0.0
                    used[pair] += weight if gap > least else 0.0
            for pair in range(len(totals)):
                totals[pair] = totals[pair] / used[pair] if used[pair] else undefined


@kernel
def _fill_stored(condensed: Floats, n_rows: int, first_row: int, first_column: int, tile: Floats) -> None:
    """Left of the diagonal a line reads across the stored rows, and the next finds those in the cache."""
    for begin in range(first_column, first_column + tile.shape[1], TILE):
        end = min(begin + TILE, first_column + tile.shape[1])
        for line in range(len(tile)):
            row = first_row + line
            at = row_offset(begin, n_rows) + row
            for other in range(begin, min(row, end)):
                tile[line, index(other - first_column)] = condensed[index(at)]
                at += n_rows - other - 2
            if begin <= row < end:
                tile[line, row - first_column] = 0.0
            at = row_offset(row, n_rows)
            for other in range(max(begin, row + 1), end):
                tile[line, index(other - first_column)] = condensed[index(at + other)]


@kernel
def _condense(strip: Floats, first: int, condensed: Floats) -> None:
    """`strip` begins on the diagonal, and reaches to the last row."""
    for line in range(len(strip)):
        at = row_offset(first + line, first + strip.shape[1]) + first
        for other in range(line + 1, strip.shape[1]):
            condensed[index(at + other)] = strip[line, index(other)]
