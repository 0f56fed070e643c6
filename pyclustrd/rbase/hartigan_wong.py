"""k-means by Hartigan & Wong (1979, Applied Statistics algorithm 136), making the transfers that R makes.

A point moves from a cluster of a rows to one of b rows when b / (b + 1) times its squared distance to the new
centre is less than a / (a - 1) times that to its own. Two things here are faster than the published
algorithm and change no transfer: distances are computed for blocks of points, and the quick stage passes
over points that the centres cannot yet have drifted far enough to affect.
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import any_int, index, step
from pyclustrd.rbase.clusters import (
    BLOCK,
    as_axes,
    block_distances,
    distance_space,
    squared_distance,
    two_nearest,
    update_means,
)

# R's `ifault` codes.
CONVERGED, EMPTY_CLUSTER, TOO_MANY_ITERATIONS, TOO_MANY_CLUSTERS, TOO_MANY_QUICK_STEPS = range(5)
_QUICK_PASSES = 50  # R's cap on the quick stage, in passes over the points
_SCREEN_FROM = 24  # below this cluster size, one transfer moves a centre too far for screening to pay


class Workspace(NamedTuple):
    """Scratch space for one k-means at a time."""

    seconds: Ints  # each point's most likely next cluster
    safe_until: Floats  # each point stays put until the centres' drift passes this
    counts: Ints  # per cluster, in the rows named below
    weights: Floats  # likewise
    anchors: Floats  # the centres as they stood when the present pass began
    distances: Floats
    stop: Ints  # see `parallel.stop_flag`


SIZE, _LIVE_UNTIL, _CHANGED_UNTIL = range(3)  # rows of `counts`
_JOIN, _LEAVE = range(2)  # rows of `weights`: b / (b + 1) and a / (a - 1)


def workspace(n_points: int, n_clusters: int, n_axes: int) -> Workspace:
    return Workspace(
        np.zeros(n_points, np.int64),
        np.empty(n_points),
        np.empty((3, n_clusters), np.int64),
        np.empty((2, n_clusters)),
        np.empty((n_clusters, n_axes)),
        distance_space(n_clusters),
        parallel.stop_flag(),
    )


@step
def _resize(counts: Ints, weights: Floats, cluster: int, size: int) -> None:
    counts[SIZE, cluster] = size
    weights[_JOIN, cluster] = size / (size + 1.0)
    weights[_LEAVE, cluster] = size / (size - 1.0) if size > 1 else np.inf


@step
def _transfer(
    axes: Floats, centres: Floats, counts: Ints, weights: Floats, point: int, source: int, target: int
) -> None:
    leaving, joining = counts[SIZE, source], counts[SIZE, target]
    for axis in range(len(axes)):
        centres[source, axis] = (centres[source, axis] * leaving - axes[axis, point]) / (leaving - 1.0)
        centres[target, axis] = (centres[target, axis] * joining + axes[axis, point]) / (joining + 1.0)
    _resize(counts, weights, source, leaving - 1)
    _resize(counts, weights, target, joining + 1)


@step
def _optimal_stage(axes: Floats, centres: Floats, labels: Ints, space: Workspace, calm: int) -> int:
    """Offer each point every cluster. `calm` counts the points seen since the last transfer."""
    seconds, _, counts, weights, _, distances, _ = space
    n_clusters, n_points = len(centres), len(labels)
    for cluster in range(n_clusters):
        counts[_CHANGED_UNTIL, cluster] = 0
    for first in range(0, n_points, BLOCK):
        count = BLOCK if first + BLOCK < n_points else n_points - first
        for cluster in range(n_clusters):
            block_distances(axes, first, count, centres, cluster, distances)
        for slot in range(count):
            point = first + slot
            own, second = labels[index(point)], seconds[index(point)]
            gain = distances[index(own), slot] * weights[_LEAVE, index(own)]
            cost, target = distances[index(second), slot] * weights[_JOIN, index(second)], second
            # For most points no third cluster comes near the second; this finds them without a branch.
            n_close, near_cost = 0, cost * (1 + 1e-15)
            for cluster in range(n_clusters):
                n_close += (distances[cluster, slot] * weights[_JOIN, cluster] <= near_cost) & (
                    cluster != own
                )
            calm += 1
            if (n_close > 1 or cost < gain) and counts[SIZE, own] > 1:
                own_live = point + 1 < counts[_LIVE_UNTIL, own]
                for cluster in range(n_clusters if n_close > 1 else 0):
                    distance, weight = distances[cluster, slot], weights[_JOIN, cluster]
                    live = own_live or point + 1 < counts[_LIVE_UNTIL, cluster]
                    if distance < cost / weight and live and cluster != own and cluster != second:
                        cost, target = distance * weight, cluster
                seconds[point] = target
                if cost < gain:
                    calm = 0
                    labels[point], seconds[point] = target, own
                    _transfer(axes, centres, counts, weights, point, own, target)
                    for cluster in (own, target):
                        counts[_LIVE_UNTIL, cluster] = n_points + point + 1
                        counts[_CHANGED_UNTIL, cluster] = point + 1
                        block_distances(axes, first, count, centres, cluster, distances)
            if calm == n_points:
                return calm
    for cluster in range(n_clusters):
        counts[_LIVE_UNTIL, cluster] -= n_points
    return calm


@step
def _quick_stage(axes: Floats, centres: Floats, labels: Ints, space: Workspace) -> int:
    """Offer a point its second cluster, lap after lap. Returns the last transfer's step, or -1 at the cap.

    While no cluster falls below `floor` rows, a transfer needs far < ratio * near for the point's two
    distances. So the point is safe until some centre has moved by (far - ratio * near) / (1 + ratio).
    """
    seconds, safe_until, counts, weights, anchors, _, stop = space
    n_clusters, n_points = len(centres), len(labels)
    floor = n_points
    for cluster in range(n_clusters):
        if counts[SIZE, cluster] // 2 < floor:
            floor = counts[SIZE, cluster] // 2
    screening = 2 * floor >= _SCREEN_FROM
    ratio = math.sqrt((floor + 1.0) / (floor - 1.0)) if screening else 0.0
    share = (1 - 1e-9) / (1 + ratio)  # a little short, for rounding
    for point in range(n_points):
        safe_until[point] = 0.0
    last_transfer, earlier_drift, drift = (
        0,
        0.0,
        0.0,
    )  # the most that a centre moved: before, and in, this pass
    for lap in range(_QUICK_PASSES):
        earlier_drift, drift = earlier_drift + drift, 0.0
        for cluster in range(n_clusters):
            for axis in range(len(axes)):
                anchors[cluster, axis] = centres[cluster, axis]
        before = lap * n_points + 1  # steps count from 1
        end = n_points - 1 if lap == _QUICK_PASSES - 1 else n_points
        reach = earlier_drift if screening else np.inf
        for point in range(end):
            if safe_until[point] > reach:
                continue
            now = before + point
            if now > last_transfer + n_points:
                return last_transfer
            own, target = labels[point], seconds[point]
            if counts[SIZE, index(own)] == 1:
                continue
            near = squared_distance(axes, point, centres, own)
            far = squared_distance(axes, point, centres, target)
            if far >= near * weights[_LEAVE, index(own)] / weights[_JOIN, index(target)]:
                if screening:
                    margin = (math.sqrt(far) - ratio * math.sqrt(near)) * share
                    safe_until[point] = earlier_drift - drift + margin
            elif now < counts[_CHANGED_UNTIL, own] or now < counts[_CHANGED_UNTIL, target]:
                last_transfer = now
                labels[point], seconds[point] = target, own
                _transfer(axes, centres, counts, weights, point, own, target)
                screening = screening and counts[SIZE, own] >= floor
                for cluster in (own, target):
                    counts[_LIVE_UNTIL, cluster] = n_points + 1
                    counts[_CHANGED_UNTIL, cluster] = now + n_points
                    moved = 0.0
                    for axis in range(len(axes) if screening else 0):
                        gap = centres[cluster, axis] - anchors[cluster, axis]
                        moved += gap * gap
                    if moved > drift * drift:
                        drift = math.sqrt(moved)
                reach = earlier_drift + drift if screening else np.inf
        if before + end > last_transfer + n_points or stop[0]:
            return last_transfer
    return -1


@step
def transfer_points(
    axes: Floats, centres: Floats, labels: Ints, space: Workspace, max_iter: int
) -> tuple[int, int]:
    """k-means from `centres`, which it overwrites, into `labels`. Returns R's `iter` and `ifault`."""
    n_clusters, n_points = len(centres), len(labels)
    if n_clusters < 2 or n_clusters >= n_points:
        return 0, TOO_MANY_CLUSTERS
    counts = space.counts
    two_nearest(axes, centres, labels, space.seconds, space.distances)
    if update_means(axes, labels, centres, counts[SIZE]):
        return 0, EMPTY_CLUSTER
    for cluster in range(n_clusters):
        _resize(counts, space.weights, cluster, counts[SIZE, cluster])
        counts[_LIVE_UNTIL, cluster] = n_points + 1
    calm = any_int(0)
    for iteration in range(1, max_iter + 1):
        calm = _optimal_stage(axes, centres, labels, space, calm)
        if calm == n_points or space.stop[0]:
            return iteration, CONVERGED
        last_transfer = _quick_stage(axes, centres, labels, space)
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
