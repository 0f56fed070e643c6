"""Samples, warm starts, categories and Ctrl-C on tables too long for the rounds."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans
from pyclustrd.core import parallel
from pyclustrd.solvers.matrix import as_matrix, code_categories
from pyclustrd.solvers.search import subspace_optimum
from pyclustrd.solvers.search.disjoint import DisjointLandscape
from pyclustrd.solvers.search.landscape import Round
from pyclustrd.solvers.search.lloyd import Clustering
from pyclustrd.solvers.search.sampling import Sampler
from pyclustrd.solvers.search.subspace import SubspaceLandscape
from pyclustrd.solvers.subspace_problem import build_problem

each_model = pytest.mark.parametrize("model", [ReducedKMeans, FactorialKMeans, CDPCA])


def test_a_sample_holds_the_far_rows_and_keeps_sums_of_squares_and_means():
    random = np.random.default_rng(0)
    data, labels = random.normal(size=(200_000, 3)), (np.arange(200_000) < 5).astype(int)
    data[:5, 0] += 400
    sample = Sampler(as_matrix(data), random).draw(4000)
    assert set(range(5)) <= set(sample.rows)
    squares = 50 * sample.matrix.cross_products().diagonal()
    np.testing.assert_allclose(squares, (data**2).sum(axis=0), rtol=0.1)
    np.testing.assert_allclose(sample.centres(labels[sample.rows], np.eye(3), 2)[1], data[:5].mean(axis=0))


@each_model
def test_n_jobs_does_not_change_the_fit(model, among_noise):
    data = among_noise(9000, 12, 11, 3, 0)[0]
    one, many = (model(11, 3, random_state=5, n_jobs=jobs).fit(data) for jobs in (1, 3))
    np.testing.assert_array_equal(one.components_, many.components_)
    np.testing.assert_array_equal(one.labels_, many.labels_)


@each_model
@pytest.mark.parametrize("n_init", [1, 10])
def test_a_warm_start_never_ends_worse(model, n_init):
    noise = np.random.default_rng(0).normal(size=(10_000, 10))
    first = model(4, 2, n_init=8, random_state=0).fit(noise)
    again = model(4, 2, init=first.labels_, n_init=n_init, random_state=1).fit(noise)
    assert again.score(noise) >= first.score(noise) - 1e-9 * first.objective_


@pytest.mark.parametrize("alpha", [0.5, 0.2])
@pytest.mark.parametrize("n_rows", [2000, 170_000])
def test_coded_categories_are_searched_as_they_are(alpha, n_rows):
    random = np.random.default_rng(0)
    labels = random.integers(3, size=n_rows)
    codes = [np.where(random.random(n_rows) < 0.9, labels, random.integers(4, size=n_rows)) for _ in range(6)]
    codes.append((np.arange(n_rows) < 3).astype(int))  # a rare level makes its rows far ones
    shares = np.concatenate([np.bincount(column) / n_rows for column in codes])
    categories = code_categories(codes, [4] * 6 + [2], shares**-0.5, shares**0.5)
    problem = build_problem(as_matrix(np.empty((n_rows, 0)), categories), 3, 2, alpha, str)
    best = subspace_optimum(problem, 24, 0, None, None)
    assert adjusted_rand_score(labels, best.labels) > 0.99


def test_a_round_that_ctrl_c_abandons_makes_no_further_descent(monkeypatch, among_noise):
    matrix = as_matrix(among_noise(300, 5, 4, 2, 0)[0])
    landscapes = (
        SubspaceLandscape(build_problem(matrix, 4, 2, 0.5, str).model, 4, 2),
        DisjointLandscape(matrix, 4, 2),
    )
    plan = Round(0, 0, 30, None)
    assert [landscape.explore(plan)[1] for landscape in landscapes] == [30, 30]
    monkeypatch.setattr(parallel._thread, "stop", np.ones(1, np.int64))
    assert [landscape.explore(plan)[1] for landscape in landscapes] == [0, 0]


def test_settling_ends_even_if_rounding_keeps_rows_moving(monkeypatch):
    clustering, passes = Clustering(np.array([[0.0, 0, 1, 1]]), np.array([[0.0], [1]])), iter(range(1000))
    monkeypatch.setattr(clustering, "_assign", lambda: next(passes) + 1)
    assert list(clustering.descend(np.inf).labels) == [0, 0, 1, 1]
