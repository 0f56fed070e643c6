"""The merges of R's `hclust`, with its choice among equal distances.

A cluster lives in the place of its first row, and remembers its nearest cluster among the later places. Each
step merges the first of the closest such pairs. A cluster looks for its nearest again only when that one has
merged, and otherwise changes it only for one that is strictly nearer. These rules decide every tie, together
with the rounding of the updates (Lance & Williams 1967), whose operations are therefore in R's order.
"""

import math
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import index, inlined_kernel, kernel
from pyclustrd.rbase.distances import row_offset

METHODS = ("ward.D", "single", "complete", "average", "mcquitty", "median", "centroid", "ward.D2")
_WARD, _SINGLE, _COMPLETE, _AVERAGE, _MCQUITTY, _MEDIAN, _CENTROID = range(7)
_BLOCK = 64


def agglomerate(
    condensed: Floats, n_rows: int, method: str, members: Floats | None = None, overwrite: bool = False
) -> tuple[Ints, Floats]:
    """The two nodes of each merge, and its height. `members` weighs each row.

    `overwrite` lets it use up `condensed`, which spares a copy.
    Nodes are numbered as in SciPy: the rows from 0, and then the merges. The lower of a pair comes first.
    """
    pairs, heights, squares = np.empty((n_rows - 1, 2), np.int64), np.empty(n_rows - 1), method == "ward.D2"
    if squares:
        condensed = np.square(condensed, out=condensed if overwrite else None)
    elif not overwrite:
        condensed = condensed.copy()
    work, places = np.zeros((5, n_rows)), np.empty((4, n_rows), np.int64)
    work[0] = 1.0 if members is None else members
    code, stop = _WARD if squares else METHODS.index(method), parallel.stop_flag()
    parallel.interruptible(
        10 * len(condensed), _merge_all, condensed, code, work, places, pairs, heights, stop
    )
    return pairs, np.sqrt(heights) if squares else heights


@kernel
def _merge_all(
    condensed: Floats, method: int, work: Floats, places: Ints, pairs: Ints, heights: Floats, stop: Ints
) -> None:
    """`least` is each place's distance to its `nearest`. `vacancy` is infinite for an empty place, else 0."""
    weights, least, vacancy, to_kept, to_gone = work[0], work[1], work[2], work[3], work[4]
    offsets, alive, nodes, nearest, n_rows = places[0], places[1], places[2], places[3], len(least)
    for place in range(n_rows):
        alive[place] = nodes[place] = place
        offsets[place] = row_offset(place, n_rows)
        _find_nearest(condensed, offsets, vacancy, place, n_rows, nearest, least)
    for step in range(n_rows - 1):
        if stop[0]:
            return
        kept = _first_least(least, vacancy)
        gone, height = nearest[kept], least[kept]
        pairs[step, 0], pairs[step, 1] = min(nodes[kept], nodes[gone]), max(nodes[kept], nodes[gone])
        nodes[kept], heights[step] = n_rows + step, height
        vacancy[gone] = math.inf
        n_alive = n_rows - step - 1
        own, end = slot_of(alive, n_alive, kept), slot_of(alive, n_alive + 1, gone)
        first, second = weights[own], weights[end]
        for slot in range(end, n_alive):
            alive[index(slot)], weights[index(slot)] = alive[index(slot + 1)], weights[index(slot + 1)]

        fetch_distances(condensed, offsets, kept, alive[:n_alive], own, own + 1, to_kept)
        fetch_distances(condensed, offsets, gone, alive[:n_alive], end, end, to_gone)
        _update(method, height, first, second, weights[:n_alive], to_kept, to_gone)
        weights[own] = first + second
        for slot in range(own):
            condensed[index(offsets[index(alive[slot])] + kept)] = to_kept[slot]
        row = offsets[kept]
        for slot in range(own + 1, n_alive):
            condensed[index(row + alive[index(slot)])] = to_kept[index(slot)]

        for slot in range(end):
            other = alive[slot]
            if slot < own and to_kept[slot] < least[index(other)]:
                nearest[other], least[other] = kept, to_kept[slot]
            elif nearest[index(other)] == kept or nearest[index(other)] == gone:
                as_near = slot < own and to_kept[slot] == least[other]  # then the first so near is no later
                _find_nearest(
                    condensed, offsets, vacancy, other, kept + 1 if as_near else n_rows, nearest, least
                )


@inlined_kernel
def slot_of(alive: Ints, n_alive: int, place: int) -> int:
    """Where `place` is in the sorted list of the places that hold a cluster."""
    low, high = 0, n_alive
    while low < high:
        middle = (low + high) // 2
        if alive[middle] < place:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def fetch_distances(
    condensed: Floats, offsets: Ints, place: int, alive: Ints, before: int, after: int, out: Floats
) -> None:
    """The distances of `place` to the clusters in the slots up to `before`, and in those from `after`.

    Each of the former misses the cache. In so short a loop, many such reads are under way at once.
    """
    for slot in range(before):
        out[slot] = condensed[index(offsets[index(alive[slot])] + place)]
    row = offsets[place]
    for slot in range(after, len(alive)):
        out[index(slot)] = condensed[index(row + alive[index(slot)])]


@kernel
def _update(method: int, between: float, n_a: float, n_b: float, sizes: Floats, a: Floats, b: Floats) -> None:
    """Turn each cluster's distance to the first of two clusters, `a`, into that to their union."""
    for k in range(len(sizes)):
        if method == _WARD:
            n_k = sizes[k]
            a[k] = ((n_a + n_k) * a[k] + (n_b + n_k) * b[k] - n_k * between) / (n_a + n_b + n_k)
        elif method == _SINGLE:
            a[k] = min(a[k], b[k])
        elif method == _COMPLETE:
            a[k] = max(a[k], b[k])
        elif method == _AVERAGE:
            a[k] = (n_a * a[k] + n_b * b[k]) / (n_a + n_b)
        elif method == _MCQUITTY:
            a[k] = (a[k] + b[k]) / 2
        elif method == _MEDIAN:
            a[k] = (a[k] + b[k] - between / 2) / 2
        else:
            a[k] = (n_a * a[k] + n_b * b[k] - n_a * n_b * between / (n_a + n_b)) / (n_a + n_b)


@kernel
def _find_nearest(
    condensed: Floats, offsets: Ints, vacancy: Floats, place: int, end: int, nearest: Ints, least: Floats
) -> None:
    later = condensed[offsets[place] + place + 1 : offsets[place] + end]
    found = _first_least(later, vacancy[place + 1 :])
    nearest[place], least[place] = place + 1 + found, later[found] if found >= 0 else math.inf


@kernel
def _first_least(values: Floats, vacancy: Floats) -> int:
    """Or -1 if all are vacant. Finds the first block that holds the least, and then its place in there."""
    found, best = -1, rank(math.inf)
    for begin in range(0, len(values), _BLOCK):
        low = best
        for at in range(begin, min(begin + _BLOCK, len(values))):
            low = min(low, rank(values[index(at)] + vacancy[index(at)]))
        if low < best:
            found, best = begin, low
    while found >= 0 and rank(values[index(found)] + vacancy[index(found)]) != best:
        found += 1
    return found


@inlined_kernel
def rank(value: float) -> int:
    """Integers in the order of the floats. Without fastmath, only their least is found by vectors."""
    bits: Any = np.float64(value).view(np.int64)
    return bits ^ ((bits >> 63) & 0x7FFFFFFFFFFFFFFF)
