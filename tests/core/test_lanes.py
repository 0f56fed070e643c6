"""Compiled lanes against the same code run as Python, and against NumPy."""

import numba
import numpy as np
import pytest

from pyclustrd.rbase.lanes import WIDTH, choose, first_set, load, numbers, root, spread, store, total


def mixture(values, labels, results, marks):
    for first in range(0, len(labels), WIDTH):
        x, y, label = load(values, (0, first)), load(values, (1, first)), load(labels, first)
        store(results, (0, first), root(x * x + y * 0.1) / (y + 3) - x)
        store(results, (1, first), choose((x < y) & (label != 1) | (label > 2), x, spread(-1.0)))
        store(results, (2, first), spread(total(x)))
        store(marks, first, choose(label == 0, first_set(x > 0.8), numbers() + first))


@pytest.mark.parametrize("function", [mixture, numba.njit(mixture)], ids=["as Python", "compiled"])
@pytest.mark.parametrize("size", [1, 7, 8, 9, 31])
def test_lanes_round_as_numbers_do_and_stay_inside_a_row(function, size):
    random = np.random.default_rng(size)
    values, labels = random.random((2, size)), random.integers(4, size=size)
    results, marks = np.full((4, size), 7.0), np.full(size + WIDTH, 7)
    function(values, labels, results, marks[:size])

    (x, y), places = values, np.arange(size)
    np.testing.assert_array_equal(results[0], np.sqrt(x * x + y * 0.1) / (y + 3) - x)
    np.testing.assert_array_equal(results[1], np.where((x < y) & (labels != 1) | (labels > 2), x, -1))
    firsts = [min([*np.flatnonzero(x[at - at % WIDTH :] > 0.8), WIDTH]) for at in places]
    np.testing.assert_array_equal(marks[:size], np.where(labels == 0, firsts, places))
    np.testing.assert_allclose(results[2], np.bincount(places // WIDTH, x)[places // WIDTH], rtol=1e-15)
    assert (results[3] == 7).all()
    assert (marks[size:] == 7).all()


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
@pytest.mark.parametrize("array", [np.ones(40)[::2], np.ones(20, np.int32)], ids=["with gaps", "narrow"])
def test_an_array_that_would_be_misread_does_not_compile(array):
    with pytest.raises(numba.TypingError):
        numba.njit(lambda array: first_set(load(array, 0) > 0))(array)
