"""R's `dist`, to the last bit: a tree takes the first of equal distances, so rounding must be R's too.

Distances are condensed: those of row 0 to each later row, then those of row 1, and so on.
"""

import math

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, inlined_kernel, kernel

METRICS = ("euclidean", "maximum", "manhattan", "canberra", "binary", "minkowski")
_EUCLIDEAN, _MAXIMUM, _MANHATTAN, _CANBERRA, _BINARY, _MINKOWSKI = range(6)
_TILE = 512  # the sums of this many pairs stay in the fastest cache
_TINY = float(np.finfo(float).tiny)


def row_starts(n_rows: int) -> Ints:
    """Where each row's distances to the later rows begin."""
    rows = np.arange(n_rows, dtype=np.int64)
    return rows * n_rows - rows * (rows + 1) // 2


@inlined_kernel
def row_offset(row: int, n_rows: int) -> int:
    """The distance of rows a < b is at a's offset plus b."""
    return row * n_rows - (row + 1) * (row + 2) // 2


def distances(points: Floats, metric: str = "euclidean", power: float = 2.0) -> Floats:
    """A pair leaves out the columns in which it has a NaN, and is NaN if that leaves none."""
    columns, code = np.array(points.T, np.float64, order="C"), METRICS.index(metric)
    condensed = np.empty(len(points) * (len(points) - 1) // 2)

    def fill(pairs: slice) -> None:
        _fill(columns, code, power, pairs.start, pairs.stop, np.empty(_TILE), condensed)

    # A pair costs an eighth of its multiply-adds, since several are made at once.
    parallel.run(fill, parallel.batches(len(condensed), len(columns) / 8))
    return condensed


@kernel
def _fill(
    columns: Floats, metric: int, power: float, first: int, end: int, used: Floats, condensed: Floats
) -> None:
    """The rows whose distances begin from `first` to `end`.

    Each pair is summed column by column, as in R, and many pairs advance together.
    """
    (n_columns, n_rows), counting = columns.shape, metric in (_CANBERRA, _BINARY)
    for column in range(n_columns):
        for row in range(n_rows):
            counting |= math.isnan(columns[column, row])
    for row in range(n_rows):
        offset = row_offset(row, n_rows)
        for begin in range(row + 1, n_rows if first <= offset + row + 1 < end else 0, _TILE):
            width, at = min(_TILE, n_rows - begin), offset + begin
            totals = condensed[at : at + width]
            if metric == _EUCLIDEAN and not counting:
                plain_distances(columns, row, begin, totals)
                continue
            for pair in range(width):
                totals[pair], used[pair] = 0.0, 0 if counting else n_columns
            for column in range(n_columns):
                own, others = columns[column, row], columns[column, begin : begin + width]
                _add_terms(metric, power, own, others, totals)
                if counting:
                    _count_terms(metric, own, others, used)
            _finish(metric, power, n_columns, used, totals)


@kernel
def plain_distances(columns: Floats, row: int, begin: int, totals: Floats) -> None:
    """The usual case: Euclidean, and without gaps. It takes four columns a pass while it can."""
    whole = len(columns) - len(columns) % 4
    for column in range(0, whole, 4):
        a, b, c, d = columns[column], columns[column + 1], columns[column + 2], columns[column + 3]
        own_a, own_b, own_c, own_d = a[row], b[row], c[row], d[row]
        for pair in range(len(totals)):
            other = index(begin + pair)
            total = (totals[pair] if column else 0.0) + (own_a - a[other]) ** 2 + (own_b - b[other]) ** 2
            totals[pair] = total + (own_c - c[other]) ** 2 + (own_d - d[other]) ** 2
    for column in range(whole, len(columns)):
        own = columns[column, row]
        for pair in range(len(totals)):
            gap = own - columns[column, index(begin + pair)]
            totals[pair] = (totals[pair] if column else 0.0) + gap * gap
    for pair in range(len(totals)):
        totals[pair] = math.sqrt(totals[pair])


@kernel
def _add_terms(metric: int, power: float, own: float, others: Floats, totals: Floats) -> None:
    """A term that is NaN fails every comparison, and so adds nothing."""
    if metric == _EUCLIDEAN or (metric == _MINKOWSKI and power == 2):
        for pair in range(len(totals)):
            square = (own - others[pair]) ** 2
            totals[pair] += square if square > 0 else 0.0
    elif metric == _MAXIMUM:
        for pair in range(len(totals)):
            gap = abs(own - others[pair])
            totals[pair] = gap if gap > totals[pair] else totals[pair]
    elif metric == _MANHATTAN:
        for pair in range(len(totals)):
            gap = abs(own - others[pair])
            totals[pair] += gap if gap > 0 else 0.0
    elif metric == _CANBERRA:
        for pair in range(len(totals)):
            size = abs(own) + abs(others[pair])
            totals[pair] += abs(own - others[pair]) / size if size > _TINY else 0.0
    elif metric == _BINARY:
        for pair in range(len(totals)):
            differ = (abs(own) + abs(others[pair]) > 0) & ((own == 0) | (others[pair] == 0))
            totals[pair] += 1.0 if differ else 0.0
    else:
        for pair in range(len(totals)):
            gap = abs(own - others[pair])
            totals[pair] += gap**power if gap > 0 else 0.0


@kernel
def _count_terms(metric: int, own: float, others: Floats, used: Floats) -> None:
    """Two zeros are no term of the Canberra or the binary distance. The latter notes that it saw them."""
    least = _TINY if metric == _CANBERRA else 0.0 if metric == _BINARY else -1.0
    for_zeros = _TINY if metric == _BINARY else 0.0  # vanishes beside a whole count
    for pair in range(len(others)):
        size = abs(own) + abs(others[pair])
        used[pair] += 1.0 if size > least else for_zeros if size == 0 else 0.0


@kernel
def _finish(metric: int, power: float, n_columns: int, used: Floats, totals: Floats) -> None:
    """A sum over fewer columns is scaled up to all of them."""
    for pair in range(len(totals)):
        if used[pair] != n_columns or metric == _BINARY:
            divisor = (
                used[pair] if metric == _BINARY else 1.0 if metric == _MAXIMUM else used[pair] / n_columns
            )
            totals[pair] = totals[pair] / divisor if used[pair] else math.nan
    if metric == _EUCLIDEAN:
        for pair in range(len(totals)):
            totals[pair] = math.sqrt(totals[pair])
    elif metric == _MINKOWSKI:
        for pair in range(len(totals)):
            totals[pair] = totals[pair] * totals[pair] if power == 0.5 else totals[pair] ** (1 / power)
