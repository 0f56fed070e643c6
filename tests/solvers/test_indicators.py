"""The short cuts of clusmca's descents change no bit."""

import numpy as np
import pytest

from pyclustrd import RRandom
from pyclustrd.core import parallel
from pyclustrd.solvers.correspondence.ifcb import best_ifcb
from pyclustrd.solvers.correspondence.indicators import count_levels, new_indicators, score_rows
from pyclustrd.solvers.matrix import project
from pyclustrd.solvers.partition import empty_partition, forget, recount


@pytest.mark.parametrize("n_axes", [1, 3, 8, 11])
def test_the_scores_are_those_of_any_matrix(survey, n_axes):
    n_rows, n_levels = survey.matrix.shape
    loadings = np.random.default_rng(0).normal(size=(n_axes, n_levels))
    found, wanted = np.empty((2, n_axes, n_rows))
    score_rows(new_indicators(survey.matrix, 2), loadings, found)
    project(survey.matrix, loadings, wanted)
    np.testing.assert_array_equal(found, wanted)


def test_the_sums_are_those_of_any_matrix(survey):
    random, indicators = np.random.default_rng(0), new_indicators(survey.matrix, 4)
    found, wanted = (empty_partition(*survey.matrix.shape, 4, 1) for _ in range(2))
    for _ in range(2):
        forget(found), forget(wanted)
        for n_filled in (3, 4, 1, 1, 4):
            found.labels[:] = wanted.labels[:] = random.integers(n_filled, size=len(found.labels))
            assert count_levels(indicators, found) == recount(survey.matrix, wanted)
            np.testing.assert_array_equal(found.sums, wanted.sums)
            np.testing.assert_array_equal(found.sizes, wanted.sizes)


def test_a_start_that_is_kept_is_one_that_is_run_again(survey, monkeypatch):
    fits = []
    for size in (1, 2, 6):  # only the last start of a batch can be kept
        pieces = [slice(first, first + size) for first in range(0, 6, size)]
        monkeypatch.setattr(parallel, "batches", lambda *_, pieces=pieces: pieces)
        fits.append(best_ifcb(survey.matrix, survey.n_clusters, survey.n_axes, 6, RRandom(1), None))
    np.testing.assert_equal(fits[1:], [fits[0]] * 2)
