"""Partitioning around medoids (Kaufman & Rousseeuw 1990), making the swaps that each of R's variants makes.

On ratings many swaps gain the same, and R takes the one that its rounding favours. So the search has two
tiers. A table estimates what every swap would change, at the cost of one pass over the distances for all
medoids (Schubert & Rousseeuw 2021), and after a swap it is corrected only for the rows that were affected.
The few swaps that may be the best, given the table's rounding, are then summed term by term as R sums them.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, index, kernel

VARIANTS = ("original", "o_1", "o_2", "f_3", "f_4", "f_5", "faster")  # R's `pamonce` counts them from 0
_ORIGINAL, _O_1, _O_2, _F_3, _F_4, _F_5, _FASTER = range(7)
_EPSILON = float(np.finfo(float).eps)
_WINDOW = 64  # the candidates that "faster" estimates at a time, since it takes the first that gains
_MOST_IDLE = 100  # swaps in a row that only rounding calls a gain. R can go round among those for ever.


class _Search(NamedTuple):
    """A medoid keeps its slot until it is swapped out."""

    square: Floats
    medoids: Ints  # by slot
    chosen: Ints  # by row: 1 for a medoid
    slots: Ints  # by row: its nearest medoid, and the distances to that and to the second nearest
    near: Floats
    second: Floats
    tabled_slots: Ints  # the same three, as the table has them
    tabled_near: Floats
    tabled_second: Floats
    table: Floats  # to swap a slot for a row changes the total by the slot's line plus the last line
    rounding: Floats  # the number of terms in a cell of the table, and a bound on any sum of them
    partners: Ints  # by slot: its best swap, and what that changes
    changes: Floats
    stop: Ints


class Medoids(NamedTuple):
    rows: Ints  # rising
    built: float  # the mean distance to the nearest medoid, before and after the swaps
    swapped: float


def find_medoids(
    square: Floats, largest: float, count: int, start: Ints | None, variant: int | None
) -> Medoids:
    """`start` takes the place of the greedy build. Without a `variant` nothing is swapped."""
    n_rows, beyond = len(square), largest * 1.1 + 1  # R's distance to a medoid that is not there
    whole, real = np.zeros((3, n_rows), np.int64), np.full((4, n_rows), beyond)
    search = _Search(
        square,
        np.zeros(count, np.int64),
        *(whole[0], whole[1], real[0], real[1], whole[2], real[2], real[3]),
        np.empty((count + 1, n_rows)),
        np.zeros(2),
        np.zeros(count, np.int64),
        np.empty(count),
        parallel.stop_flag(),
    )
    if start is None:
        parallel.interruptible(square.size, _build, search)
    else:
        search.medoids[:], search.chosen[start] = start, 1
    search.medoids.sort()
    built = swapped = _locate(search, beyond)
    if variant is not None and (count > 1 or start is not None):
        swapped = parallel.interruptible(5 * square.size, _swap_all, search, variant, beyond, built)
    return Medoids(np.sort(search.medoids), built / n_rows, swapped / n_rows)


@kernel
def _build(search: _Search) -> None:
    """Add the row that gains most, and the last of those that gain as much. No row has a second medoid."""
    n_rows, estimates = len(search.square), search.table[len(search.medoids)]
    for slot in range(len(search.medoids)):
        if search.stop[0]:
            return
        slack, least = _update_table(search), math.inf
        for row in range(n_rows):
            if not search.chosen[row] and estimates[row] < least:
                least = estimates[row]
        best, best_change = 0, math.inf
        for row in range(n_rows):
            if not search.chosen[row] and estimates[row] <= least + 2 * slack:
                change = _change(search, any_int(_ORIGINAL), any_int(-1), row)
                if change <= best_change:
                    best, best_change = row, change
        search.medoids[slot], search.chosen[best] = best, 1
        for row in range(n_rows):
            search.near[row] = search.second[row] = min(search.near[row], search.square[best, row])


@kernel
def _swap_all(search: _Search, variant: int, beyond: float, total: float) -> float:
    """Swap while that gains more than rounding. Returns the total distance, as R keeps count of it."""
    resume, idle, lowest = any_int(0), 0, total
    while idle < _MOST_IDLE and not search.stop[0]:
        if variant == _FASTER:
            slot = _first_gain(search, resume)
        else:
            _find_partners(search, variant, _update_table(search), any_int(0), len(search.square))
            slot = _best_slot(search, variant)
        if not search.changes[slot] < -16 * _EPSILON * abs(total):
            break
        while search.changes[slot] < -16 * _EPSILON * abs(total):
            row, change = search.partners[slot], search.changes[slot]
            search.chosen[search.medoids[slot]], search.chosen[row] = 0, 1
            search.medoids[slot], search.changes[slot], resume = row, 0.0, row + 1
            recounted = _locate(search, beyond)
            idle, lowest = 0 if recounted < lowest else idle + 1, min(recounted, lowest)
            total = recounted if variant in (_F_3, _FASTER) else total + change
            if variant in (_F_4, _F_5):  # these go on to the other slots' best swaps, while those still gain
                slot = _best_slot(search, variant)
                if search.changes[slot] < -16 * _EPSILON * abs(total):
                    search.changes[slot] = _change(search, any_int(_ORIGINAL), slot, search.partners[slot])
    return total


@kernel
def _first_gain(search: _Search, resume: int) -> int:
    """The best slot for the first row, from `resume` on and round again, that gains anything."""
    n_rows, seen = len(search.square), 0
    while seen < n_rows:
        begin = (resume + seen) % n_rows
        end = min(begin + _WINDOW, n_rows)
        slack = _fill_table(search, begin, end)
        for row in range(begin, end):
            _find_partners(search, any_int(_FASTER), slack, row, row + 1)
            slot = _best_slot(search, any_int(_FASTER))
            if search.changes[slot] < 0:
                return slot
        seen += end - begin
    return 0


@kernel
def _find_partners(search: _Search, variant: int, slack: float, begin: int, end: int) -> None:
    """For each slot, the first of these rows that gains most. Its change is 0 if none gains."""
    table, shared = search.table, len(search.medoids)
    for slot in range(shared):
        least, search.changes[slot] = 0.0, 0.0
        for row in range(begin, end):
            estimate = table[slot, index(row)] + table[shared, index(row)]
            if estimate < least and not search.chosen[row]:
                least = estimate
        for row in range(begin, end):
            estimate = table[slot, index(row)] + table[shared, index(row)]
            if estimate <= least + 2 * slack and not search.chosen[row]:
                change = _change(search, variant, slot, row)
                if change < search.changes[slot]:
                    search.partners[slot], search.changes[slot] = row, change


@kernel
def _best_slot(search: _Search, variant: int) -> int:
    """Of equal swaps, two variants take the first by the new row, and the others the first by slot."""
    best, changes, partners = 0, search.changes, search.partners
    for slot in range(1, len(changes)):
        better = changes[slot] < changes[best]
        if changes[slot] == changes[best] and variant in (_ORIGINAL, _F_3):
            better = partners[slot] < partners[best]
            if partners[slot] == partners[best] and variant == _ORIGINAL:
                better = search.medoids[slot] < search.medoids[best]
        if better:
            best = slot
    return best


@kernel
def _change(search: _Search, variant: int, slot: int, row: int) -> float:
    """What putting `row` into `slot` changes in the total, with the terms and the order of this variant."""
    distances, slots, near, second = search.square[row], search.slots, search.near, search.second
    change = removal = regained = 0.0
    if variant == _ORIGINAL:
        for other in range(len(near)):
            change += (
                min(distances[other], second[other] if slots[other] == slot else near[other]) - near[other]
            )
        return change
    for other in range(len(near)):
        removal += second[other] - near[other] if slots[other] == slot else 0.0
    first = row if variant in (_O_2, _F_5, _FASTER) else -1  # these take the row's own term before the rest
    if variant <= _O_2:
        change = removal if first < 0 else removal - (second[row] if slots[row] == slot else near[row])
        for other in range(len(near)):
            if other != first:
                change += min(
                    distances[other] - (second[other] if slots[other] == slot else near[other]), 0.0
                )
        return change
    if first >= 0:
        change, regained = -near[row], near[row] - second[row] if slots[row] == slot else 0.0
    for other in range(len(near)):
        if other != first:
            change += min(distances[other] - near[other], 0.0)
            back = min(max(distances[other], near[other]) - second[other], 0.0)
            regained += back if slots[other] == slot else 0.0
    return regained + change + removal


@kernel
def _locate(search: _Search, beyond: float) -> float:
    """Find each row's two nearest medoids. Returns the total distance to the nearest."""
    slots, near, second = search.slots, search.near, search.second
    for row in range(len(near)):
        near[row] = second[row] = beyond
    for slot in range(len(search.medoids)):
        distances = search.square[search.medoids[slot]]
        for row in range(len(near)):
            distance, nearest = distances[row], near[row]
            slots[row] = slot if distance < nearest else slots[row]
            near[row], second[row] = min(distance, nearest), min(max(distance, nearest), second[row])
    total = 0.0
    for row in range(len(near)):
        total += near[row]
    return total


@kernel
def _update_table(search: _Search) -> float:
    """Correct the table for the rows whose medoids have changed. Returns how far an estimate may be off."""
    n_rows, n_stale = len(search.square), 0
    for row in range(n_rows):
        n_stale += _is_stale(search, row)
    if not search.rounding[0] or 3 * n_stale > 2 * n_rows:
        return _fill_table(search, any_int(0), n_rows)
    for row in range(n_rows):
        if _is_stale(search, row):
            _count_row(search, row, -1.0, any_int(0), n_rows)
            _count_row(search, row, 1.0, any_int(0), n_rows)
    return _slack(search)


@kernel
def _fill_table(search: _Search, begin: int, end: int) -> float:
    search.rounding[0] = search.rounding[1] = 0.0
    for line in range(len(search.table)):
        for row in range(begin, end):
            search.table[line, index(row)] = 0.0
    for row in range(len(search.square)):
        _count_row(search, row, 1.0, begin, end)
    return _slack(search)


@kernel
def _is_stale(search: _Search, row: int) -> bool:
    moved = search.near[row] != search.tabled_near[row] or search.second[row] != search.tabled_second[row]
    return moved or search.slots[row] != search.tabled_slots[row]


@kernel
def _slack(search: _Search) -> float:
    """Twice the classical bound on the rounding of a sum, since R's own sum is off as well."""
    return 2 * _EPSILON * (search.rounding[0] + 4) * search.rounding[1]


@kernel
def _count_row(search: _Search, row: int, sign: float, begin: int, end: int) -> None:
    """Add a row's terms to the table, or with the sign -1 take out those that it has there."""
    if sign > 0:
        search.tabled_slots[row] = search.slots[row]
        search.tabled_near[row], search.tabled_second[row] = search.near[row], search.second[row]
    near, second, slot = search.tabled_near[row], search.tabled_second[row], index(search.tabled_slots[row])
    square, table, shared = search.square, search.table, index(len(search.medoids))
    search.rounding[0] += 1
    search.rounding[1] += second
    for other in range(begin, end):
        distance = square[index(row), index(other)]
        table[shared, index(other)] += sign * min(distance - near, 0.0)
    for other in range(begin, end if second > near else begin):
        distance = square[index(row), index(other)]
        table[slot, index(other)] += sign * (min(max(distance, near), second) - near)


@kernel
def extremes(square: Floats, labels: Ints, farthest_in: Floats, nearest_out: Floats) -> None:
    """Raise each row's largest distance within its cluster, and lower its least to a row outside."""
    for row in range(len(square)):
        own = labels[row]
        for other in range(len(square)):
            distance, inside = square[row, other], labels[other] == own
            farthest_in[other] = max(farthest_in[other], distance if inside else 0.0)
            nearest_out[other] = min(nearest_out[other], math.inf if inside else distance)
