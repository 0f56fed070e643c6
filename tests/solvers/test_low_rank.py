"""The quick way to the leading eigenvectors of F + share M'M, against LAPACK's."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import cluspca, cluspcamix
from pyclustrd.solvers import subspace_starts
from pyclustrd.solvers.low_rank import new_low_rank, solve_low_rank, spectrum_of

KINDS = ["plain", "repeated poles", "graded", "whole numbers", "untouched poles", "twins", "no means"]


def drawn(kind, seed):
    random = np.random.default_rng(seed)
    size, rank, n_wanted = random.integers([6, 1, 1], [60, 8, 6])
    poles, means = -random.chisquare(9, size), random.normal(size=(rank, size)) * 10 ** random.uniform(-3, 1)
    turn = np.linalg.qr(random.normal(size=(size, size)))[0]
    if kind == "repeated poles":
        poles = np.round(poles / 4)
    elif kind == "graded":
        poles = -np.logspace(-12, 0, size)
        means *= np.sqrt(-poles)
    elif kind == "whole numbers":
        poles, means, turn = np.round(poles), np.round(means), np.eye(size)
    elif kind == "untouched poles":
        means[:, random.random(size) < 0.5] = 0
    elif kind == "twins":  # every eigenvalue comes twice
        poles, means, turn = np.tile(poles, 2), np.kron(np.eye(2), means), np.kron(np.eye(2), turn)
    elif kind == "no means":
        means[:] = 0
    return turn.T * poles @ turn, means @ turn, random.uniform(0.1, 1), n_wanted


def solved(fixed, means, share, n_wanted):
    """Whether an answer was given. If so it must be right, and if not, nothing may be written."""
    found = np.full((n_wanted, len(fixed)), 7.0)
    if not solve_low_rank(new_low_rank(spectrum_of(fixed), len(means), n_wanted), means, share, found):
        assert (found == 7).all()
        return False
    matrix = fixed + share * means.T @ means
    values = np.linalg.eigvalsh(matrix)[::-1][:n_wanted, None]
    slack = 1e-14 * (np.linalg.norm(fixed) + (means**2).sum())
    np.testing.assert_allclose(found @ matrix, values * found, rtol=0, atol=slack)
    np.testing.assert_allclose(found @ found.T, np.eye(n_wanted), rtol=0, atol=1e-14)
    return True


@pytest.mark.parametrize("kind", KINDS)
def test_the_vectors_are_right_or_are_not_given(kind):
    count = sum(solved(*drawn(kind, seed)) for seed in range(100))
    assert count >= 95 or kind != "plain"
    assert (count == 0) == (kind == "twins")


def test_a_start_that_is_a_lesser_eigenvector_is_not_taken_for_the_answer():
    """The iteration begins from all ones, and here never leaves them."""
    assert not solved(np.zeros((2, 2)), np.array([[1.0, -1.0]]), 1.0, 1)


@pytest.mark.parametrize("alpha", [0, 0.3, 0.8, 1])
@pytest.mark.parametrize("mixed", [False, True])
def test_a_fit_is_the_same_without_it(monkeypatch, alpha, mixed):
    random, useful, spectra = np.random.default_rng(0), subspace_starts.spectrum_if_useful, []
    table = pd.DataFrame(random.normal(size=(150, 24)))
    if mixed:
        table = table.assign(**{name: random.choice(list("uvwxyz"), 150) for name in "abc"})

    def fit(spectrum):
        monkeypatch.setattr(subspace_starts, "spectrum_if_useful", spectrum)
        return (cluspcamix if mixed else cluspca)(table, 3, 2, alpha=alpha, nstart=5, seed=1).solution

    quick, whole = fit(lambda *given: spectra.append(useful(*given)) or spectra[0]), fit(lambda *_: None)
    assert spectra[0] is not None
    np.testing.assert_array_equal(quick.labels, whole.labels)
    np.testing.assert_allclose(quick.loadings, whole.loadings, rtol=0, atol=1e-11)
