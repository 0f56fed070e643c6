"""Lloyd's k-means on scores (d x n), for any number of rows.

A row cannot change cluster until the centres have moved by half the gap between its two nearest, so late
passes look at few rows (after Hamerly 2010).
"""

import math
from typing import NamedTuple

import numpy as np

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.jit import kernel
from pyclustrd.rbase.clusters import BLOCK, cluster_means, distance_space, two_nearest

_WORK_AT_ONCE = 200_000_000  # multiply-adds between two chances for Ctrl-C
_ROUNDING = 1e-24  # a squared distance below this share of the mean squared score is none
_FEW_DISTANCES = 100_000
_IDLE_PASSES = 200  # without a gain: rounding can pass equal rows between equal centres for ever


class _Tally(NamedTuple):
    labels: Ints
    errors: Floats  # each row's squared distance from its centre, when the row was last looked at
    safe_until: Floats  # each row stays put until the centres' drift passes this
    sums: Floats  # k x d
    sizes: Ints
    block: Floats  # scratch: the scores of the rows to look at
    slots: Ints  # scratch: those rows, their nearest centres and their second nearest
    distances: Floats


class Clustering:
    """Every row at its nearest centre. `errors` and `regrets` hold only until the centres move."""

    def __init__(self, scores: Floats, centres: Floats) -> None:
        n_axes, n_rows = scores.shape
        self.scores, self.centres, self._drift = scores, np.array(centres, float, order="C"), 0.0
        self._tally = _Tally(
            np.full(n_rows, -1, np.int64),
            np.empty(n_rows),
            np.zeros(n_rows),
            np.zeros(centres.shape),
            np.zeros(len(centres), np.int64),
            np.zeros((n_axes, BLOCK)),
            np.zeros((3, BLOCK), np.int64),
            distance_space(len(centres)),
        )
        self.labels, self.errors, self.sizes = self._tally.labels, self._tally.errors, self._tally.sizes
        self._assign()

    def regrets(self) -> Floats:
        """What each row's error would gain if its centre were gone."""
        return (np.sqrt(self.errors) + 2 * (self._tally.safe_until - self._drift)) ** 2 - self.errors

    def descend(self, most_passes: float) -> "Clustering":
        """Move the centres and the rows by turns, until no row moves.

        Where clusters touch, the centres creep one way for hundreds of passes. So they gather speed, as in
        Nesterov's method, and go back to the last means whenever that loses ground.
        """
        previous, record, run, passes = self.centres, 0.0, 0, 0
        best, gained_at = -math.inf, 0
        while passes < min(most_passes, gained_at + _IDLE_PASSES):
            passes += 1
            means = self._means()
            explained = float(self.sizes @ (means**2).sum(axis=1))
            if explained > best * (1 + 1e-14):
                best, gained_at = explained, passes
            if run > 1 and (explained < record or not self.sizes.all()):
                self._move_to(previous)
                run = 0
                continue
            speed = run / (run + 3) if passes < most_passes - 1 else 0.0
            run = run + 1 if self.sizes.all() else 0
            if not self._move_to(means + speed * (means - previous)):
                if not speed:
                    break
                run = 0
            previous, record = means, explained
        return self

    def _means(self) -> Floats:
        """The clusters' means. One empty cluster gets the farthest row."""
        means = self._tally.sums / np.maximum(self.sizes, 1)[:, None]
        if not self.sizes.all():
            means[self.sizes == 0] = self.centres[self.sizes == 0]
            farthest = self.measure().errors.argmax()
            if self.errors[farthest] > rounding(self.scores):
                means[self.sizes.argmin()] = self.scores[:, farthest]
        return means

    def _move_to(self, centres: Floats) -> int:
        self._drift += math.sqrt(((centres - self.centres) ** 2).sum(axis=1).max())
        self.centres = centres
        return self._assign()

    def measure(self) -> "Clustering":
        """Look at every row again."""
        self._tally.safe_until[:] = self._drift = 0.0
        self._assign()
        return self

    def _assign(self) -> int:
        n_rows, stretch = len(self.labels), max(BLOCK, _WORK_AT_ONCE // self.centres.size)
        return sum(
            _assign(self.scores, self.centres, self._drift, first, min(first + stretch, n_rows), self._tally)
            for first in range(0, n_rows, stretch)
        )


def rounding(scores: Floats) -> float:
    return _ROUNDING * float(np.vdot(scores, scores)) / scores.shape[1]


def settled(scores: Floats, labels: Ints, n_clusters: int) -> Ints:
    """Labels that are the nearest centroids of their own means, with no cluster empty."""
    negligible = rounding(scores)
    centres = cluster_means(scores.T, labels, n_clusters)
    if scores.size * n_clusters < _FEW_DISTANCES:  # most small fits are settled, and need compile nothing
        distances = ((scores - centres[:, :, None]) ** 2).sum(axis=1)
        own = distances[labels, np.arange(len(labels))]
        alone = (distances <= own + negligible).sum() == len(labels)
        if alone and np.bincount(labels, minlength=n_clusters).all():
            return labels
    for _ in range(n_clusters):
        # Centres that only rounding parts would share out equal rows: make them one, and refill the rest.
        twins = [(((centres - centre) ** 2).sum(axis=1) <= negligible).argmax() for centre in centres]
        clustering = Clustering(scores, centres[twins]).descend(math.inf)
        centres = clustering.centres
        n_filled = np.count_nonzero(clustering.sizes)
        if n_filled < n_clusters:
            break
        if all((((centres - centre) ** 2).sum(axis=1) <= negligible).sum() == 1 for centre in centres):
            return clustering.labels
    raise ValueError(
        f"{n_clusters} clusters were asked for, but the rows have only {n_filled} distinct scores in the "
        "best subspace, and equal rows must share a cluster. Ask for fewer clusters, or more dimensions"
    )


@kernel
def _assign(scores: Floats, centres: Floats, drift: float, first: int, end: int, tally: _Tally) -> int:
    """Give each row that may have moved its nearest centre. Returns how many did move."""
    labels, errors, safe_until, sums, sizes, block, slots, distances = tally
    n_moved = 0
    while first < end:
        count = 0
        while first < end and count < BLOCK:
            slots[0, count] = first
            count += safe_until[first] <= drift
            first += 1
        for axis in range(len(scores)):
            for slot in range(count):
                block[axis, slot] = scores[axis, slots[0, slot]]
        two_nearest(block, centres, slots[1], slots[2], distances)
        for slot in range(count):
            row, target = slots[0, slot], slots[1, slot]
            errors[row] = distances[len(centres), slot]
            gap = math.sqrt(distances[len(centres) + 1, slot]) - math.sqrt(errors[row])
            safe_until[row] = drift + gap / 2
            source = labels[row]
            if source != target:
                n_moved += 1
                labels[row] = target
                sizes[target] += 1
                for axis in range(len(scores)):
                    sums[target, axis] += block[axis, slot]
                if source >= 0:
                    sizes[source] -= 1
                    for axis in range(len(scores)):
                        sums[source, axis] -= block[axis, slot]
    return n_moved
