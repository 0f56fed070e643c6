import numpy as np

from pyclustrd import RRandom
from pyclustrd.core import parallel
from pyclustrd.solvers.correspondence.ifcb import best_ifcb


def test_a_start_that_is_kept_is_one_that_is_run_again(survey, monkeypatch):
    fits = []
    for size in (1, 2, 6):  # only the last start of a batch can be kept
        pieces = [slice(first, first + size) for first in range(0, 6, size)]
        monkeypatch.setattr(parallel, "batches", lambda *_, pieces=pieces: pieces)
        fits.append(best_ifcb(survey.matrix, survey.n_clusters, survey.n_axes, 6, RRandom(1), None))
    np.testing.assert_equal(fits[1:], [fits[0]] * 2)
