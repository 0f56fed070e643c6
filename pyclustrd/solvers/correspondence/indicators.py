"""The two passes over the rows that each step makes, for a table of categories alone.

They give the very bits of `matrix.project` and `partition.recount`, sooner, from tables that a thread keeps.
"""

from typing import Any, NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, step
from pyclustrd.rbase.lanes import WIDTH, load, store
from pyclustrd.solvers.matrix import Categories, DataMatrix
from pyclustrd.solvers.partition import Partition

_TILE = 64


class Indicators(NamedTuple):
    categories: Categories
    counts: Ints  # k x L: the rows of each cluster at each level
    parts: Floats  # what each level adds to a row's scores on some axes, and then what all rows begin with
    tile: Floats  # those scores, for some rows


def new_indicators(matrix: DataMatrix, n_clusters: int) -> Indicators:
    categories: Any = matrix.categories
    n_levels = matrix.shape[1]
    counts = np.empty((n_clusters, n_levels), np.int64)
    room = np.zeros((n_levels + 2) * WIDTH)
    first = -room.ctypes.data // room.itemsize % WIDTH  # parts that straddle cache lines are slower to read
    parts = room[first : first - WIDTH].reshape(-1, WIDTH)
    return Indicators(categories, counts, parts, np.empty((_TILE, WIDTH)))


@step
def score_rows(indicators: Indicators, loadings: Floats, scores: Floats) -> None:
    """scores (d x n) = loadings (d x L) times X'. The axes are the lanes."""
    (codes, _, heights, offsets), _, parts, tile = indicators
    for first_axis in range(0, len(loadings), WIDTH):
        n_lanes = min(WIDTH, len(loadings) - first_axis)
        for lane in range(n_lanes):
            shift = 0.0
            for level in range(len(heights)):
                parts[level, lane] = heights[level] * loadings[first_axis + lane, level]
                shift += offsets[level] * loadings[first_axis + lane, level]
            parts[len(heights), lane] = 0.0 - shift
        for first in range(0, len(codes), _TILE):
            count = min(_TILE, len(codes) - first)
            _sum_parts(codes[first : first + count], parts, tile)
            for lane in range(n_lanes):
                out = scores[first_axis + lane][first:]
                for row in range(count):
                    out[row] = tile[row, lane]


@step
def _sum_parts(codes: Any, parts: Floats, tile: Floats) -> None:
    """Four rows at a time, since each sum must wait for its last term. The last row fills the last four."""
    start, last = load(parts, (len(parts) - 1, 0)), len(codes) - 1
    if parts.shape[1] != WIDTH:  # never: it spares each load a test
        return
    for row in range(0, len(codes), 4):
        a, b, c, d = (
            codes[row],
            codes[min(row + 1, last)],
            codes[min(row + 2, last)],
            codes[min(row + 3, last)],
        )
        of_a = of_b = of_c = of_d = start
        for variable in range(codes.shape[1]):
            of_a = of_a + load(parts, (np.int64(a[variable]), 0))
            of_b = of_b + load(parts, (np.int64(b[variable]), 0))
            of_c = of_c + load(parts, (np.int64(c[variable]), 0))
            of_d = of_d + load(parts, (np.int64(d[variable]), 0))
        store(tile, (row, 0), of_a)
        store(tile, (row + 1, 0), of_b)
        store(tile, (row + 2, 0), of_c)
        store(tile, (row + 3, 0), of_d)


@step
def count_levels(indicators: Indicators, partition: Partition) -> int:
    """Bring the sums up to date with the labels, and return the number of rows that moved."""
    (codes, _, heights, offsets), counts, _, _ = indicators
    labels, counted, sums, sizes, _, _ = partition
    n_moved = 0
    for cluster in range(len(sizes)):
        for level in range(0 if sizes[cluster] else len(heights)):  # so `forget` clears the counts too
            counts[cluster, level] = 0
    for row in range(len(labels)):
        source, target = counted[row], labels[row]
        if source == target:
            continue
        levels, joined, left = codes[row], counts[index(target)], counts[source]
        counted[row], n_moved = target, n_moved + 1
        sizes[index(target)] += 1
        if source < 0:
            for variable in range(len(levels)):
                joined[index(levels[variable])] += 1
            continue
        sizes[index(source)] -= 1
        for variable in range(len(levels)):
            level = index(levels[variable])
            joined[level] += 1
            left[level] -= 1
    for cluster in range(len(sizes)):
        for level in range(len(heights)):
            sums[cluster, level] = counts[cluster, level] * heights[level] - sizes[cluster] * offsets[level]
    return n_moved
