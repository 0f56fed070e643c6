"""Single linkage by a list of nearest neighbours, which is how R chooses among equal distances."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from pyclustrd.rbase.agglomeration import agglomerate


def naive(d, forgetful=False):
    """Each cluster remembers its nearest among the later ones, until either of the two merges."""
    n, merges = len(d), []
    nodes, later = np.arange(n), np.tri(n) == 0
    nearest = np.where(later, d, np.inf).argmin(axis=1)
    for step in range(n - 1):
        kept = np.where(later, d, np.inf).min(axis=1).argmin()
        gone = nearest[kept]
        merges.append([*sorted(nodes[[kept, gone]]), d[kept, gone]])
        d[kept] = d[:, kept] = np.minimum(d[kept], d[gone])
        nodes[kept], later[gone], later[:, gone] = n + step, False, False
        looking = np.isin(nearest, [kept, gone]) | forgetful
        nearest[looking] = np.where(later, d, np.inf).argmin(axis=1)[looking]
    return np.array(merges)


def drawn(seed):
    random = np.random.default_rng(seed)
    n_rows, n_items, n_answers = random.integers([2, 1, 2], [70, 7, 8])
    return pdist(random.integers(n_answers, size=(n_rows, n_items)), "cityblock") - seed % 3, int(n_rows)


@pytest.mark.parametrize("first", range(0, 200, 50))
def test_the_same_merges(first):
    n_remembering = 0
    for condensed, n_rows in map(drawn, range(first, first + 50)):
        wanted = naive(squareform(condensed))
        np.testing.assert_array_equal(np.column_stack(agglomerate(condensed, n_rows, "single")), wanted)
        n_remembering += not np.array_equal(wanted, naive(squareform(condensed), forgetful=True))
    assert n_remembering  # else these tables would not test the memory
