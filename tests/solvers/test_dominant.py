import numpy as np
import pytest

from pyclustrd.solvers.dominant import dominant_eigenpair


def solved(matrix):
    vector = np.full(len(matrix), np.nan)
    return dominant_eigenpair(np.array([0 * matrix, matrix]), 1, np.empty((2, *matrix.shape)), vector), vector


@pytest.mark.parametrize("size", [1, 2, 7, 8, 9, 50])
@pytest.mark.parametrize("runner_up", [0, 0.5, 0.999, 1 - 1e-7, 1 - 1e-13, 1])
@pytest.mark.parametrize("largest", [1e-12, 3.0, 1e12])
def test_the_largest_eigenvalue_and_its_vector_however_near_the_next(size, runner_up, largest):
    random = np.random.default_rng(size)
    axes = np.linalg.qr(random.normal(size=(size, size)))[0]
    values = largest * np.append([1, runner_up], runner_up * random.random(size))[:size]
    matrix = axes * values @ axes.T
    value, vector = solved(matrix)
    assert value / largest == pytest.approx(1, rel=1e-13)
    unit = vector * np.sqrt(value)
    assert unit @ unit == pytest.approx(1, rel=1e-13)
    np.testing.assert_allclose(matrix @ unit / largest, unit, atol=1e-12, rtol=0)


def test_an_exact_tie():
    value, vector = solved(np.diag([1.0, 4, 4]))
    assert value == pytest.approx(4) and vector == pytest.approx([0, 0.5, 0])


def test_a_null_matrix():
    value, vector = solved(np.zeros((3, 3)))
    assert value == 0 and not vector.any()
