"""Moves centres from where they are least needed to where the error is largest.

A swap adds a few centres, runs k-means, and takes as many away again, as in Fritzke's breathing k-means.
"""

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats
from pyclustrd.solvers.search.lloyd import Clustering

_PASSES = 12  # of k-means, after each half of a swap
_LEAST_GAIN = 1e-4  # a smaller share of the error is no sign of a new optimum


def swapped(scores: Floats, centres: Floats, most_swaps: int, random: Generator) -> Floats:
    """Centres whose error on the scores (d x n) is no larger."""
    best = Clustering(scores, centres).descend(_PASSES).measure()
    count, spare_failures = 1 + len(centres) // 10, 4
    for _ in range(most_swaps):
        if not best.errors.any():
            break
        more = np.vstack([best.centres, _needed(best, count, random)])
        fewer = _without_idlest(Clustering(scores, more).descend(_PASSES).measure(), len(centres))
        trial = Clustering(scores, fewer).descend(2 * _PASSES).measure()
        error, record = trial.errors.sum(), best.errors.sum()
        if error < record:
            best = trial
        if error > record * (1 - _LEAST_GAIN):
            if count == 1 and not spare_failures:
                break
            count, spare_failures = max(count - 1, 1), spare_failures - (count == 1)
    return best.centres


def _needed(clustering: Clustering, count: int, random: Generator) -> Floats:
    """The farthest row of all, and a row of each of `count` clusters. Large errors are the likeliest."""
    labels, errors = clustering.labels, clustering.errors
    totals = np.bincount(labels, errors)
    rows = [errors.argmax()]
    for cluster in np.argsort(-totals * random.uniform(0.5, 1, len(totals)))[:count]:
        if totals[cluster]:
            members = np.flatnonzero(labels == cluster)
            rows.append(random.choice(members, p=errors[members] / totals[cluster]))
    return clustering.scores[:, rows].T


def _without_idlest(clustering: Clustering, n_kept: int) -> Floats:
    centres = clustering.centres
    losses = np.bincount(clustering.labels, clustering.regrets(), len(centres))
    kept = np.ones(len(centres), bool)
    for _ in range(len(centres) - n_kept):
        idlest = np.flatnonzero(kept)[losses[kept].argmin()]
        kept[idlest] = False
        # Its neighbour seemed idle only because the two shared their rows.
        gaps = ((centres[kept] - centres[idlest]) ** 2).sum(axis=1)
        if clustering.sizes[idlest]:
            losses[np.flatnonzero(kept)[gaps.argmin()]] += clustering.sizes[idlest] * gaps.min()
    return centres[kept]
