"""The trees of R's `agnes` and `diana` (Kaufman & Rousseeuw 1990), with their choice among ties.

Both come as a banner: the rows in the order of the leaves, and between each two the height at which they
part. Nodes are numbered as in SciPy, the rows from 0 and then the merges, and a pair is left and right.
"""

import math

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, index, kernel
from pyclustrd.rbase.agglomeration import fetch_distances, rank, slot_of
from pyclustrd.rbase.distances import row_offset

METHODS = ("average", "single", "complete", "ward", "weighted", "flexible", "gaverage")
_AVERAGE, _SINGLE, _COMPLETE, _WARD, _WEIGHTED, _FLEXIBLE, _GAVERAGE = range(7)
_EPSILON = float(np.finfo(float).eps)
_UNKNOWN = -1


def nest(condensed: Floats, n_rows: int, method: str, parameters: Floats) -> tuple[Ints, Floats]:
    """The merges of `agnes`, and their heights, which are NaN from where a distance overflows.

    It uses up `condensed`. `parameters` are the four of Lance and Williams, for the methods that average.
    """
    pairs, heights = np.zeros((n_rows - 1, 2), np.int64), np.full(n_rows - 1, np.nan)
    work = np.empty((4, n_rows), np.int64), np.empty((4, n_rows)), parallel.stop_flag()
    parallel.interruptible(
        10 * len(condensed), _nest, condensed, METHODS.index(method), parameters, pairs, heights, *work
    )
    return pairs, heights


@kernel
def _nest(
    condensed: Floats,
    method: int,
    parameters: Floats,
    pairs: Ints,
    heights: Floats,
    places: Ints,
    work: Floats,
    stop: Ints,
) -> None:
    """R merges the last of the closest pairs, into the place of the first of the two.

    The places that hold a cluster are listed in `alive`, and all else goes by their slots in that list.
    `least` is never above a place's distance to any later place. Its `nearest` is the last that is so near,
    and once a merge has put that in doubt, it is sought again only when `least` is the lowest of all.
    """
    offsets, alive, nodes, nearest, n_rows = places[0], places[1], places[2], places[3], len(heights) + 1
    least, sizes, to_kept, to_gone = work[0], work[1], work[2], work[3]
    for place in range(n_rows):
        alive[place] = nodes[place] = place
        offsets[place], sizes[place] = row_offset(place, n_rows), 1.0
    for slot in range(n_rows):
        _seek(condensed, offsets, alive, slot, n_rows, to_kept, nearest, least)
    for merge in range(n_rows - 1):
        n_alive = n_rows - merge - 1  # after this merge
        own = _last_least(least, any_int(0), n_alive)
        while nearest[own] == _UNKNOWN:
            _seek(condensed, offsets, alive, own, n_alive + 1, to_kept, nearest, least)
            own = _last_least(least, any_int(0), n_alive)
        kept, gone, between = alive[own], nearest[own], least[own]
        end = slot_of(alive, n_alive + 1, gone)
        n_kept, n_gone, left, right = sizes[own], sizes[end], nodes[kept], nodes[gone]
        for slot in range(end, n_alive):
            at, later = index(slot), index(slot + 1)
            alive[at], nearest[at], least[at], sizes[at] = (
                alive[later],
                nearest[later],
                least[later],
                sizes[later],
            )

        fetch_distances(condensed, offsets, kept, alive[:n_alive], own, own + 1, to_kept)
        fetch_distances(condensed, offsets, gone, alive[:n_alive], end, end, to_gone)
        to_kept[own] = between  # of no use, but a number
        if stop[0] or not _unite(
            method, parameters, between, n_kept, n_gone, sizes[:n_alive], to_kept, to_gone
        ):
            return
        pairs[merge, 0], pairs[merge, 1], heights[merge] = left, right, between
        nodes[kept], sizes[own] = n_rows + merge, n_kept + n_gone
        for slot in range(own):
            condensed[index(offsets[index(alive[slot])] + kept)] = to_kept[slot]
        for slot in range(own + 1, n_alive):
            condensed[index(offsets[kept] + alive[index(slot)])] = to_kept[index(slot)]
        for slot in range(end):
            if slot < own and to_kept[slot] <= least[slot]:
                nearest[slot], least[slot] = kept if to_kept[slot] < least[slot] else _UNKNOWN, to_kept[slot]
            elif nearest[slot] == kept or nearest[slot] == gone:
                nearest[slot] = _UNKNOWN
        _seek(condensed, offsets, alive, own, n_alive, to_kept, nearest, least)


@kernel
def _seek(
    condensed: Floats,
    offsets: Ints,
    alive: Ints,
    own: int,
    n_alive: int,
    room: Floats,
    nearest: Ints,
    least: Floats,
) -> None:
    nearest[own], least[own] = _UNKNOWN, math.inf
    if own + 1 < n_alive:
        fetch_distances(condensed, offsets, alive[own], alive[:n_alive], any_int(0), own + 1, room)
        found = _last_least(room, own + 1, n_alive)
        nearest[own], least[own] = alive[found], room[found]


@kernel
def _last_least(values: Floats, begin: int, end: int) -> int:
    lowest = rank(math.inf)
    for at in range(begin, end):
        lowest = min(lowest, rank(values[index(at)] + 0.0))  # adding zero makes -0.0 and 0.0 alike
    found = begin
    for at in range(begin, end):
        found = max(found, at if rank(values[index(at)] + 0.0) == lowest else begin)
    return found


@kernel
def _unite(
    method: int,
    parameters: Floats,
    between: float,
    n_a: float,
    n_b: float,
    sizes: Floats,
    a: Floats,
    b: Floats,
) -> bool:
    """Turn the distances `a` to the first of two clusters into those to their union, with R's rounding.

    Returns whether they are all finite.
    """
    of_a, of_b, of_between, of_gap = parameters[0], parameters[1], parameters[2], parameters[3]
    if method in (_AVERAGE, _GAVERAGE):
        of_a, of_b = of_a * n_a / (n_a + n_b), of_b * n_b / (n_a + n_b)
    finite = True
    for k in range(len(sizes)):
        if method == _SINGLE:
            a[k] = min(a[k], b[k])
        elif method == _COMPLETE:
            a[k] = max(a[k], b[k])
        elif method == _WARD:
            n_k, total = sizes[k], n_a + n_b + sizes[k]
            both = (n_a + n_k) / total * a[k] * a[k] + (n_b + n_k) / total * b[k] * b[k]
            a[k] = math.sqrt(both - n_k / total * between * between)
        else:
            a[k] = of_a * a[k] + of_b * b[k] + of_between * between + of_gap * abs(a[k] - b[k])
        finite &= abs(a[k]) < math.inf
    return finite


def divide(condensed: Floats, n_rows: int) -> tuple[Ints, Floats]:
    """The merges that undo the splits of `diana`, and their heights, which are the clusters' diameters."""
    order, banner = np.arange(n_rows), np.full(n_rows - 1, np.nan)
    work = np.empty((3, n_rows), np.int64), np.empty((2, n_rows)), parallel.stop_flag()
    parallel.interruptible(20 * len(condensed), _divide, condensed, order, banner, *work)
    joints = n_rows - 2 - np.argsort(banner[::-1], kind="stable")  # of equal heights R takes the last first
    pairs = np.empty((n_rows - 1, 2), np.int64)
    _join_runs(joints, order, np.arange(n_rows), pairs)
    return pairs, banner[joints]


@kernel
def _divide(condensed: Floats, order: Ints, banner: Floats, places: Ints, sums: Floats, stop: Ints) -> None:
    """A cluster is a run of `order`, in which the rows rise. A run ends where the banner has a height."""
    offsets, moved, waiting, n_rows = places[0], places[1], places[2], len(order)
    for row in range(n_rows):
        offsets[row] = row_offset(row, n_rows)
    begin = 0
    while begin < n_rows - 1 and not stop[0]:
        end = begin + 1
        while end < n_rows and math.isnan(banner[end - 1]):
            end += 1
        rows = order[begin:end]
        diameter = _measure_run(condensed, offsets, rows, sums[0])
        if diameter == 0:  # a row on its own, or equal rows, which leave one by one in their order
            for joint in range(begin, end - 1):
                banner[joint] = 0.0
            begin = end
            continue
        _splinter(condensed, offsets, rows, diameter, sums[0], sums[1], moved)
        n_first = n_second = 0  # the part with the first row comes first
        for slot in range(len(rows)):
            if moved[slot] == moved[0]:
                rows[n_first] = rows[slot]
                n_first += 1
            else:
                waiting[n_second] = rows[slot]
                n_second += 1
        for slot in range(n_second):
            rows[n_first + slot] = waiting[slot]
        banner[begin + n_first - 1] = diameter


@kernel
def _measure_run(condensed: Floats, offsets: Ints, rows: Ints, totals: Floats) -> float:
    """Sum each row's distances to the others, in their order. Returns the largest distance."""
    diameter = 0.0
    for slot in range(len(rows)):
        totals[slot] = 0.0
    for slot in range(len(rows)):
        offset, total = offsets[rows[slot]], totals[slot]
        for later in range(slot + 1, len(rows)):
            distance = condensed[index(offset + rows[index(later)])]
            totals[index(later)] += distance
            total, diameter = total + distance, max(diameter, distance)
        totals[slot] = total
    return diameter


@kernel
def _splinter(
    condensed: Floats, offsets: Ints, rows: Ints, diameter: float, totals: Floats, lost: Floats, moved: Ints
) -> None:
    """Move the remotest row, and then always the one that most prefers the moved rows, while one does.

    Running sums estimate each row's preference. Where rounding could decide, R's own sums are made.
    """
    size, mover = len(rows), 0
    for slot in range(size):
        moved[slot], lost[slot] = 0, 0.0
        if totals[slot] > totals[mover]:
            mover = slot
    for n_moved in range(1, size):
        moved[mover], n_rest = 1, size - n_moved - 1
        if n_rest == 0:
            return
        of_rest, of_moved, highest = 1 / n_rest, 1 / n_rest + 1 / n_moved, 0.0
        for slot in range(size):
            if not moved[slot]:
                lost[slot] += _between(condensed, offsets, rows[slot], rows[mover])
                highest = max(highest, totals[slot] * of_rest - lost[slot] * of_moved)
        enough, best = highest - 8 * _EPSILON * diameter * size * (size / n_rest + 1), 0.0
        for slot in range(size):
            if not moved[slot] and totals[slot] * of_rest - lost[slot] * of_moved >= enough:
                to_rest = to_moved = 0.0
                for other in range(size):
                    distance = _between(condensed, offsets, rows[slot], rows[other])
                    to_rest += 0.0 if moved[other] else distance
                    to_moved += distance if moved[other] else 0.0
                if to_rest / n_rest - to_moved / n_moved > best:
                    mover, best = slot, to_rest / n_rest - to_moved / n_moved
        if best == 0:
            return


@kernel
def _between(condensed: Floats, offsets: Ints, a: int, b: int) -> float:
    return condensed[index(offsets[index(min(a, b))] + max(a, b))] if a != b else 0.0


@kernel
def _join_runs(joints: Ints, nodes: Ints, other_ends: Ints, pairs: Ints) -> None:
    """Merge the runs on either side of each joint. The two ends of a run know its node, and each other."""
    for merge in range(len(joints)):
        joint = joints[merge]
        begin, end = other_ends[joint], other_ends[joint + 1]
        pairs[merge, 0], pairs[merge, 1] = nodes[joint], nodes[joint + 1]
        other_ends[begin], other_ends[end] = end, begin
        nodes[begin] = nodes[end] = len(nodes) + merge


def joints_of(pairs: Ints, order: Ints) -> Ints:
    """For each merge, the place in the banner at which its two sides meet. `order` counts from 0."""
    lasts = np.empty(2 * len(order) - 1, np.int64)
    lasts[order] = np.arange(len(order))
    _find_lasts(pairs, lasts)
    return lasts[pairs[:, 0]]


@kernel
def _find_lasts(pairs: Ints, lasts: Ints) -> None:
    for merge in range(len(pairs)):
        lasts[len(pairs) + 1 + merge] = lasts[pairs[merge, 1]]
