"""Moves centres from where they are least needed to where the error is largest.

A swap adds a few centres, runs k-means, and takes as many away again, as in Fritzke's breathing k-means.
"""

import numpy as np
from numpy.random import Generator

from pyclustrd.core.arrays import Floats
from pyclustrd.solvers.search.lloyd import Clustering

_PASSES = 8  # of k-means, after centres are added; twice as many follow their removal
_LEAST_GAIN = 1e-4  # a smaller share of the error is no sign of a new optimum
_PATIENCE = 5  # failed swaps in a row


def swapped(scores: Floats, centres: Floats, most_swaps: int, random: Generator) -> Floats:
    """Centres whose error on the scores (d x n) is no larger."""
    best, n_clusters = Clustering(scores, centres).descend(_PASSES).measure(), len(centres)
    failures, tried = 0, np.zeros(n_clusters)
    for _ in range(most_swaps):
        if failures == _PATIENCE or not best.errors.any():
            break
        # By the total error alone, a large round cluster would always come before two small ones in one.
        totals = np.bincount(best.labels, best.errors, n_clusters)
        needs = totals / np.sqrt(best.sizes + 1) * random.uniform(0.5, 1, n_clusters) * 0.3**tried
        needy = np.argsort(-needs)[: 1 + n_clusters // (6 + 4 * failures)]
        rows = [_far_row(best, cluster, random) for cluster in needy if needs[cluster]]
        rows.append(int(best.errors.argmax()))
        more = Clustering(scores, np.vstack([best.centres, scores[:, rows].T])).descend(_PASSES).measure()
        fewer = _without_idlest(more, n_clusters)
        del more
        trial = Clustering(scores, fewer).descend(2 * _PASSES).measure()
        error, record = trial.errors.sum(), totals.sum()
        tried[needy] += 1
        failures = 0 if error < record * (1 - _LEAST_GAIN) else failures + 1
        if error < record:
            tried = tried[Clustering(np.ascontiguousarray(trial.centres.T), best.centres).labels]
            best = trial
        del trial  # each holds three numbers a row
    return best.centres


def _far_row(clustering: Clustering, cluster: int, random: Generator) -> int:
    members = np.flatnonzero(clustering.labels == cluster)
    errors = clustering.errors[members]
    return int(random.choice(members, p=errors / errors.sum()))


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
