"""R's single linkage from a minimum spanning tree (Gower & Ross 1969), without a copy of the distances.

In the order in which Prim's algorithm reaches the rows, every cluster is a run, and the gap between two runs
is the height at which they merge. That leaves only the order of merges at one height, for which the rules of
`agglomeration` come to this. Of the clusters that merge at that height, the one in the first place takes in
its neighbours one by one, the first place first, until it has none. Only its first choice can be another,
since it may remember a neighbour from before.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, by_reference, index, step, vectorised
from pyclustrd.rbase.distances import row_offset


@by_reference
class _Forest(NamedTuple):
    """A row's position is where it stands in Prim's order. A cluster's place is its first row."""

    offsets: Ints  # by row: see `row_offset`
    positions: Ints  # by row
    rows: Ints  # by position
    homes: Ints  # by position: the place of the row's cluster
    begins: Ints  # by place: the run of its cluster
    ends: Ints
    nodes: Ints
    kept: Ints  # by merge: its two places
    gone: Ints
    waiting: Ints  # the rows whose clusters are not yet known as neighbours
    neighbours: Ints
    reached: Ints  # by place: the first merge of the last cluster to which it was a neighbour
    touching: Ints  # likewise, but set by row, for those that are themselves so near


def link_nearest(condensed: Floats, pairs: Ints, heights: Floats) -> None:
    """Fill `pairs` and `heights` as `agglomerate` returns them."""
    n_rows, cost, stop = len(pairs) + 1, 5 * len(condensed), parallel.stop_flag()
    gaps, work = np.empty(n_rows + 1), np.empty((len(_Forest._fields), n_rows), np.int64)
    parallel.interruptible(cost, _span, condensed, work, np.empty(n_rows), gaps, stop)
    parallel.interruptible(cost, _link_all, condensed, gaps, gaps.argsort(), work, pairs, heights, stop)


@step
def _forest(w: Ints) -> _Forest:
    """Python would take longer to hand over so many arrays than a small tree takes to grow."""
    return _Forest(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12])


@step
def _span(condensed: Floats, work: Ints, reach: Floats, gaps: Floats, stop: Ints) -> None:
    """Prim's algorithm. `left` lists the rows outside the tree, and `reach` their distances to it."""
    forest, n_rows, chosen = _forest(work), len(reach), 0
    offsets, left, least = forest.offsets, forest.waiting, math.nan
    for row in range(n_rows):
        offsets[row], left[row], reach[row] = row_offset(row, n_rows), row, math.inf
    gaps[n_rows] = math.nan  # the gaps at both ends equal no height, and are sorted last
    for position in range(n_rows):
        if stop[0]:
            return
        row, own = left[chosen], chosen
        forest.rows[position], gaps[position], least, chosen = row, least, math.inf, 0
        for slot in range(own):
            reach[slot] = near = min(reach[slot], condensed[index(offsets[index(left[slot])] + row)])
            if near < least:
                least, chosen = near, slot
        offset = offsets[row]
        for slot in range(own, n_rows - position - 1):  # these move up, into the row's slot
            left[index(slot)] = other = left[index(slot + 1)]
            reach[index(slot)] = near = min(reach[index(slot + 1)], condensed[index(offset + other)])
            if near < least:
                least, chosen = near, slot


@step
def _link_all(
    condensed: Floats, gaps: Floats, by_height: Ints, work: Ints, pairs: Ints, heights: Floats, stop: Ints
) -> None:
    """`level` is the first merge at the present height."""
    if stop[0]:  # there is no spanning tree
        return
    forest, n_rows, merge, level = _forest(work), len(pairs) + 1, 0, 0
    homes, begins, ends, nodes = forest.homes, forest.begins, forest.ends, forest.nodes
    for position in range(n_rows):
        row = homes[position] = forest.rows[position]
        forest.positions[row], begins[row], ends[row], nodes[row] = position, position, position + 1, row
        forest.reached[row] = forest.touching[row] = -1
    while merge < n_rows - 1 and not stop[0]:
        height, kept = gaps[by_height[merge]], n_rows
        if height != gaps[by_height[level]]:
            level = merge
        for gap in by_height[level:]:
            if gaps[gap] != height:
                break
            if homes[gap - 1] != homes[gap]:
                kept = min(kept, homes[gap - 1], homes[gap])
        begin, end, last = begins[kept], ends[kept], merge
        while gaps[begin] == height:
            begin, last = begins[homes[begin - 1]], last + 1
        while gaps[end] == height:
            end, last = ends[homes[end]], last + 1
        if last == merge + 1:
            forest.gone[merge] = max(homes[begin], homes[end - 1])
        else:
            _order_neighbours(condensed, forest, kept, height, begin, end, merge, last)
        for number in range(merge, last):
            own, other = nodes[kept], nodes[forest.gone[number]]
            pairs[number, 0], pairs[number, 1], heights[number] = min(own, other), max(own, other), height
            forest.kept[number], nodes[kept] = kept, n_rows + number
        _rehome(homes[begin : begins[kept]], kept)
        _rehome(homes[ends[kept] : end], kept)
        begins[kept], ends[kept], merge = begin, end, last


@vectorised
def _rehome(homes: Ints, place: int) -> None:
    for position in range(len(homes)):
        homes[position] = place


@step
def _order_neighbours(
    condensed: Floats, forest: _Forest, kept: int, height: float, begin: int, end: int, first: int, last: int
) -> None:
    """Fill `gone` from `first` to `last`, with the clusters that `kept` takes in from `begin` to `end`."""
    offsets, positions, rows, homes, begins, ends, _, _, gone, waiting, neighbours, reached, touching = forest
    n_waiting, n_neighbours, n_stale, newest = 0, 0, 0, kept
    for row in range(kept, len(rows)):  # in the rows' own order, in which their distances are stored
        waiting[index(n_waiting)], position = row, positions[index(row)]
        n_waiting += (begin <= position) & (position < end) & (homes[index(position)] != kept)
    for merge in range(first, last):
        for member in rows[begins[newest] : ends[newest]]:
            if 8 * n_stale > n_waiting:  # `_remembered` needs each row that touches, and later steps only one
                n_listed, n_waiting, n_stale = n_waiting, 0, 0
                for row in waiting[:n_listed]:
                    mark = touching[row] if merge == first else reached[homes[positions[row]]]
                    waiting[index(n_waiting)], n_waiting = row, n_waiting + (mark != first)
            slot = _next_at(condensed, offsets, member, waiting[:n_waiting], any_int(0), height)
            while slot < n_waiting:
                row = waiting[slot]
                home, touching[row] = homes[positions[row]], first
                if reached[home] != first:
                    neighbours[n_neighbours], n_neighbours, reached[home] = home, n_neighbours + 1, first
                    n_stale += ends[home] - begins[home]
                n_stale += 1
                slot = _next_at(condensed, offsets, member, waiting[:n_waiting], slot + 1, height)
        wanted = _remembered(forest, kept, first) if merge == first and n_neighbours > 1 else -1
        chosen = 0
        for slot in range(n_neighbours):
            if neighbours[slot] == wanted or (wanted < 0 and neighbours[slot] < neighbours[chosen]):
                chosen = slot
        gone[merge] = newest = neighbours[chosen]
        n_neighbours -= 1
        neighbours[chosen] = neighbours[n_neighbours]


@step
def _next_at(condensed: Floats, offsets: Ints, row: int, others: Ints, slot: int, height: float) -> int:
    """The next slot of the sorted `others` whose row is at this distance from `row`, or their number."""
    while slot < len(others) and others[index(slot)] < row:
        if condensed[index(offsets[index(others[index(slot)])] + row)] == height:
            return slot
        slot += 1
    offset = offsets[row]
    while slot < len(others):
        if others[index(slot)] != row and condensed[index(offset + others[index(slot)])] == height:
            return slot
        slot += 1
    return slot


@step
def _remembered(forest: _Forest, place: int, now: int) -> int:
    """Go through the merges so far: `place` looked for its first neighbour when it or that one merged."""
    touching, first = forest.touching, place
    while touching[first] != now:
        first += 1
    nearest = first
    for merge in range(now):
        kept, gone = forest.kept[merge], forest.gone[merge]
        if touching[gone] == now:
            touching[kept], first = now, min(first, kept)
        if (kept == place) | (kept == nearest) | (gone == nearest):
            nearest = first
    return nearest
