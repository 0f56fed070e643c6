"""Algorithm AS 136 as Hartigan & Wong (1979) state it, against the compiled one, which passes over points."""

import numpy as np
import pytest

from pyclustrd.rbase.hartigan_wong import hartigan_wong


def naive(points, centres, max_iter):
    """The labels, and the iterations used."""
    n, k = len(points), len(centres)
    own, second = np.argsort(((points[:, None] - centres) ** 2).sum(axis=2), kind="stable").T[:2].copy()
    sizes = np.bincount(own)
    centres = np.array([sum(points[own == cluster]) / sizes[cluster] for cluster in range(k)])

    def distances(i):
        return sum(((points[i] - centres) ** 2).T)

    def transfer(i, target):
        a, b = sizes[own[i]], sizes[target]
        centres[own[i]] = (centres[own[i]] * a - points[i]) / (a - 1)
        centres[target] = (centres[target] * b + points[i]) / (b + 1)
        sizes[own[i]], sizes[target] = a - 1, b + 1
        own[i], second[i] = target, own[i]
        return [own[i], second[i]]

    live_until, calm = np.full(k, n + 1), 0
    for iteration in range(1, max_iter + 1):
        changed_until = np.zeros(k)
        for step, i in enumerate(range(n), 1):  # optimal transfer: try every cluster that is live
            calm += 1
            if sizes[own[i]] > 1:
                d, joining, best = distances(i), sizes / (sizes + 1), second[i]
                for other in range(k):
                    live = step < max(live_until[own[i]], live_until[other])
                    if (
                        live
                        and other not in (own[i], second[i])
                        and d[other] < d[best] * joining[best] / joining[other]
                    ):
                        best = other
                second[i] = best
                if d[best] * joining[best] < d[own[i]] * (sizes[own[i]] / (sizes[own[i]] - 1)):
                    pair, calm = transfer(i, best), 0
                    live_until[pair], changed_until[pair] = n + step, step
            if calm == n:
                return own, iteration
        live_until -= n
        step = last_transfer = 0
        while step < last_transfer + n:  # quick transfer: try the second cluster, until a whole lap is calm
            i, step = step % n, step + 1
            if step == 50 * n:
                return own, iteration
            a, b = sizes[own[i]], sizes[second[i]]
            if a > 1 and step < max(changed_until[own[i]], changed_until[second[i]]):
                d = distances(i)
                if d[second[i]] < d[own[i]] * (a / (a - 1)) / (b / (b + 1)):
                    pair, calm, last_transfer = transfer(i, second[i]), 0, step
                    live_until[pair], changed_until[pair] = n + 1, step + n
        if k == 2:
            return own, iteration
    return own, max_iter + 1


def drawn(seed):
    random = np.random.default_rng(seed)
    n_rows, most_clusters = [(12, 6), (70, 12), (200, 4), (600, 7)][seed % 4]
    noise = random.normal(size=(n_rows, random.integers(1, 6)))
    points = [noise, np.round(3 * noise), noise + 1e9, noise**3][seed // 4 % 4]  # ties, lost digits, outliers
    centres = random.permutation(np.unique(points, axis=0))[: random.integers(2, most_clusters + 1)]
    return points, centres, int(random.choice([1, 2, 10]))


# In the last two, a transfer in the quick stage makes a later point of the same block unsafe.
@pytest.mark.parametrize("seed", [*range(96), 2821, 16517])
def test_the_same_transfers_are_made(seed):
    labels, iterations, _ = hartigan_wong(*drawn(seed))
    wanted, wanted_iterations = naive(*drawn(seed))
    np.testing.assert_array_equal(labels, wanted)
    assert iterations == wanted_iterations


@pytest.mark.parametrize("seed", [8965, 15192, 17238])
def test_a_near_tie_is_settled_by_rs_division(seed):
    """In these, comparing the two weighted distances would choose another cluster."""
    random = np.random.default_rng(seed)
    points = random.integers(5, size=(20, 2)).astype(float)
    centres = random.permutation(np.unique(points, axis=0))[:6]
    labels, iterations, _ = hartigan_wong(points, centres)
    wanted, wanted_iterations = naive(points, centres, 10)
    assert (labels.tolist(), iterations) == (wanted.tolist(), wanted_iterations)
