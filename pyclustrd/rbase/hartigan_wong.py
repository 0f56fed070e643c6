"""k-means by Hartigan & Wong (1979, Applied Statistics algorithm 136), making the transfers that R makes.

A point moves from a cluster of a rows to one of b rows when b / (b + 1) times its squared distance to the new
centre is less than a / (a - 1) times that to its own. Two things here are faster than the published
algorithm and change no transfer: the optimal stage judges several points at once, and the quick stage passes
over points that the centres cannot yet have drifted far enough to affect.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, index, kernel
from pyclustrd.rbase.clusters import (
    BLOCK,
    as_axes,
    distance_space,
    lane_distances,
    two_nearest,
    update_means,
)
from pyclustrd.rbase.lanes import WIDTH, choose, first_set, load, numbers, root, spread, store

# R's `ifault` codes.
CONVERGED, EMPTY_CLUSTER, TOO_MANY_ITERATIONS, TOO_MANY_CLUSTERS, TOO_MANY_QUICK_STEPS = range(5)
_QUICK_PASSES = 50  # R's cap on the quick stage, in passes over the points
_SCREEN_FROM = 24  # below this cluster size, one transfer moves a centre too far for screening to pay
_WIDEST_RATIO = 1.09  # just over the quick stage's `ratio` for clusters of that size


class Workspace(NamedTuple):
    """Scratch space for one k-means at a time."""

    seconds: Ints  # each point's most likely next cluster
    safe_until: Floats  # each point stays put until the centres' drift passes this
    counts: Ints  # per cluster, in the rows named below
    weights: Floats  # likewise
    anchors: Floats  # the centres as they stood when the present block or lap began
    distances: Floats  # from `distance_space`
    listed: Ints  # the points of a block that may move
    # The rest of the scratch is for callers.
    first_centres: Floats  # from which k-means starts
    errors: Floats  # each point's squared distance from its own centre
    sizes: Ints  # of the clusters
    stop: Ints  # see `parallel.stop_flag`


_SIZE, _LIVE_UNTIL, _CHANGED_UNTIL = range(3)  # rows of `counts`
_JOIN, _LEAVE = range(2)  # rows of `weights`: b / (b + 1) and a / (a - 1)


def workspace(n_points: int, n_clusters: int, n_axes: int) -> Workspace:
    return Workspace(
        np.zeros(n_points, np.int64),
        np.empty(n_points),
        np.empty((3, n_clusters), np.int64),
        np.empty((2, n_clusters)),
        np.empty((n_clusters, n_axes)),
        distance_space(n_clusters),
        np.empty(BLOCK // 2, np.int64),
        np.empty((n_clusters, n_axes)),
        np.empty(n_points),
        np.empty(n_clusters, np.int64),
        parallel.stop_flag(),
    )


@kernel
def _resize(counts: Ints, weights: Floats, cluster: int, size: int) -> None:
    counts[_SIZE, cluster] = size
    weights[_JOIN, cluster] = size / (size + 1.0)
    weights[_LEAVE, cluster] = size / (size - 1.0) if size > 1 else np.inf


@kernel
def _transfer(
    axes: Floats, centres: Floats, counts: Ints, weights: Floats, point: int, source: int, target: int
) -> None:
    leaving, joining = counts[_SIZE, source], counts[_SIZE, target]
    for axis in range(len(axes)):
        centres[source, axis] = (centres[source, axis] * leaving - axes[axis, point]) / (leaving - 1.0)
        centres[target, axis] = (centres[target, axis] * joining + axes[axis, point]) / (joining + 1.0)
    _resize(counts, weights, source, leaving - 1)
    _resize(counts, weights, target, joining + 1)


@kernel
def _anchor(centres: Floats, anchors: Floats) -> None:
    for cluster in range(len(centres)):
        for axis in range(centres.shape[1]):
            anchors[cluster, axis] = centres[cluster, axis]


@kernel
def _drift(centres: Floats, anchors: Floats, source: int, target: int, drift: float) -> float:
    """The farthest that any centre has been from its anchor, now that these two have moved."""
    left = joined = 0.0
    for axis in range(centres.shape[1]):
        gap = centres[index(source), axis] - anchors[index(source), axis]
        other_gap = centres[index(target), axis] - anchors[index(target), axis]
        left, joined = left + gap * gap, joined + other_gap * other_gap
    moved = math.sqrt(left if left > joined else joined)
    return moved if moved > drift else drift


@kernel
def _optimal_stage(
    axes: Floats, centres: Floats, labels: Ints, space: Workspace, calm: int
) -> tuple[int, float]:
    """Offer each point every cluster. Returns `calm`, the points seen since the last transfer, and the drift.

    The points in the lanes are judged together, which holds as far as the first of them that moves.
    """
    seconds, safe_until, counts, weights, anchors, distances = space[:6]
    n_clusters, n_points = len(centres), len(labels)
    for cluster in range(n_clusters):
        counts[_CHANGED_UNTIL, cluster] = 0
    first, next_anchor, earlier_drift, drift = 0, 0, 0.0, 0.0
    while first < n_points and calm < n_points:
        if first >= next_anchor:
            _anchor(centres, anchors)
            next_anchor, earlier_drift, drift = first + BLOCK, earlier_drift + drift, 0.0
        owns, targets, nows = load(labels, first), load(seconds, first), numbers() + (first + 1)
        gain = cost = spread(0.0)
        own_until = spread(0)
        for cluster in range(n_clusters):
            distance = lane_distances(axes, first, centres, cluster)
            is_own, is_second = owns == cluster, targets == cluster
            store(distances, (cluster, 0), choose(is_own | is_second, np.inf, distance))
            gain = choose(is_own, distance * weights[_LEAVE, cluster], gain)
            cost = choose(is_second, distance * weights[_JOIN, cluster], cost)
            own_until = choose(is_own, counts[_LIVE_UNTIL, cluster], own_until)
        before, movable = targets, gain < np.inf  # a point that is alone stays
        for cluster in range(n_clusters):
            distance, weight = load(distances, (cluster, 0)), weights[_JOIN, cluster]
            live = movable & ((nows < own_until) | (nows < counts[_LIVE_UNTIL, cluster]))
            offer = choose(live, distance * weight, spread(np.inf))
            if first_set((offer < cost * (1 + 1e-15)) & (offer > cost * (1 - 1e-15))) < WIDTH:
                better = live & (distance < cost / weight)  # R's division is slow, and matters only here
                cost, targets = choose(better, offer, cost), choose(better, cluster, targets)
            else:
                cost, targets = choose(offer < cost, offer, cost), choose(offer < cost, cluster, targets)
        margin = (root(cost) - root(gain) * _WIDEST_RATIO) * (1 / (1 + _WIDEST_RATIO))
        store(safe_until, first, choose(movable, margin + (earlier_drift - drift), spread(0.0)))
        count = min(WIDTH, n_points - (first if first > calm else calm))
        mover = first_set(movable & (cost < gain))
        if mover >= count:
            store(seconds, first, targets)
            first, calm = first + count, calm + count
            continue
        store(seconds, first, choose(numbers() > mover, before, targets))
        point = first + mover
        own, target = labels[point], seconds[point]
        labels[point], seconds[point] = target, own
        first, calm = point + 1, 0
        _transfer(axes, centres, counts, weights, index(point), own, target)
        counts[_LIVE_UNTIL, own] = counts[_LIVE_UNTIL, target] = n_points + first
        counts[_CHANGED_UNTIL, own] = counts[_CHANGED_UNTIL, target] = first
        drift = _drift(centres, anchors, own, target, drift)
    for cluster in range(n_clusters):
        counts[_LIVE_UNTIL, cluster] -= n_points
    return calm, earlier_drift + drift


@kernel
def _list_unsafe(safe_until: Floats, first: int, end: int, reach: float, listed: Ints) -> int:
    """Listing them first spares the quick stage a test for each point that is hard to predict."""
    n_listed = 0
    for point in range(first, end):
        listed[index(n_listed)] = point
        n_listed += safe_until[index(point)] <= reach
    return n_listed


@kernel
def _quick_stage(axes: Floats, centres: Floats, labels: Ints, space: Workspace, earlier_drift: float) -> int:
    """Offer a point its second cluster, lap after lap. Returns the last transfer's step, or -1 at the cap.

    While no cluster falls below `floor` rows, a transfer needs far < ratio * near for the point's two
    distances. So the point is safe until some centre has moved by (far - ratio * near) / (1 + ratio).
    """
    seconds, safe_until, counts, weights, anchors, _, listed = space[:7]
    n_clusters, n_points = len(centres), len(labels)
    floor = n_points
    for cluster in range(n_clusters):
        if counts[_SIZE, cluster] // 2 < floor:
            floor = counts[_SIZE, cluster] // 2
    screening = 2 * floor >= _SCREEN_FROM
    ratio = math.sqrt((floor + 1.0) / (floor - 1.0)) if screening else 0.0
    share = (1 - 1e-9) / (1 + ratio)  # a little short, for rounding
    last_transfer, drift = 0, 0.0  # the most that a centre moved in this lap; `earlier_drift` is before it
    for lap in range(_QUICK_PASSES):
        earlier_drift, drift = earlier_drift + drift, 0.0
        _anchor(centres, anchors)
        before = lap * n_points + 1  # steps count from 1
        first, end = 0, n_points - 1 if lap == _QUICK_PASSES - 1 else n_points
        while first < end:
            reach = earlier_drift + drift if screening else np.inf
            block_end = first + len(listed) if first + len(listed) < end else end
            n_listed, first = _list_unsafe(safe_until, first, block_end, reach, listed), block_end
            for slot in range(n_listed):
                point = listed[slot]
                now, own, target = before + point, labels[index(point)], seconds[index(point)]
                if now > last_transfer + n_points:
                    return last_transfer
                near = far = 0.0
                for axis in range(len(axes)):
                    gap = axes[axis, index(point)] - centres[index(own), axis]
                    far_gap = axes[axis, index(point)] - centres[index(target), axis]
                    near, far = near + gap * gap, far + far_gap * far_gap
                gain, join = near * weights[_LEAVE, index(own)], weights[_JOIN, index(target)]
                if far * join > gain * (1 + 1e-15) or far >= gain / join:
                    if screening:
                        margin = (math.sqrt(far) - ratio * math.sqrt(near)) * share
                        safe_until[index(point)] = earlier_drift - drift + margin
                elif counts[_SIZE, own] > 1 and (
                    now < counts[_CHANGED_UNTIL, own] or now < counts[_CHANGED_UNTIL, target]
                ):
                    last_transfer = now
                    labels[point], seconds[point] = target, own
                    _transfer(axes, centres, counts, weights, index(point), own, target)
                    counts[_LIVE_UNTIL, own] = counts[_LIVE_UNTIL, target] = n_points + 1
                    counts[_CHANGED_UNTIL, own] = counts[_CHANGED_UNTIL, target] = now + n_points
                    if screening:
                        screening = counts[_SIZE, own] >= floor
                        drift = _drift(centres, anchors, own, target, drift)
                        if earlier_drift + drift > reach or not screening:  # the list is out of date
                            first = point + 1
                            break
        if before + end > last_transfer + n_points or space.stop[0]:
            return last_transfer
    return -1


@kernel
def transfer_points(
    axes: Floats, centres: Floats, labels: Ints, space: Workspace, max_iter: int
) -> tuple[int, int]:
    """k-means from `centres`, which it overwrites, into `labels`. Returns R's `iter` and `ifault`."""
    n_clusters, n_points = len(centres), len(labels)
    if n_clusters < 2 or n_clusters >= n_points:
        return 0, TOO_MANY_CLUSTERS
    counts = space.counts
    two_nearest(axes, centres, labels, space.seconds, space.distances)
    if update_means(axes, labels, centres, counts[_SIZE]):
        return 0, EMPTY_CLUSTER
    for cluster in range(n_clusters):
        _resize(counts, space.weights, cluster, counts[_SIZE, cluster])
        counts[_LIVE_UNTIL, cluster] = n_points + 1
    calm = any_int(0)
    for iteration in range(1, max_iter + 1):
        calm, drift = _optimal_stage(axes, centres, labels, space, calm)
        if calm == n_points or space.stop[0]:
            return iteration, CONVERGED
        last_transfer = _quick_stage(axes, centres, labels, space, drift)
        if last_transfer < 0:
            return iteration, TOO_MANY_QUICK_STEPS
        if n_clusters == 2:  # the second cluster is the only other one
            return iteration, CONVERGED
        if last_transfer:
            calm = 0
    return max_iter + 1, TOO_MANY_ITERATIONS


def hartigan_wong(points: Floats, centres: Floats, max_iter: int = 10) -> tuple[Ints, int, int]:
    """The labels from 0, the iterations used, and R's `ifault`."""
    labels = np.zeros(len(points), np.int64)
    space = workspace(len(points), *centres.shape)
    arguments = as_axes(points), np.array(centres, float, order="C"), labels, space, max_iter
    iterations, fault = parallel.interruptible(10.0 * points.size * len(centres), transfer_points, *arguments)
    return labels, iterations, fault
