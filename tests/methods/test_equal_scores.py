"""Where scores or centroids are equal but for rounding, the rounding decides nothing."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import cluspca, cluspcamix, tuneclus
from pyclustrd.solvers.subspace_problem import build_problem

pytestmark = pytest.mark.filterwarnings("ignore:the clusters merely|the columns are|as in R")


def yes_or_no(seed, unit=1.0):
    random = np.random.default_rng(seed)
    return pd.DataFrame({"owner": random.random(40) < 0.4, "age": unit * random.normal(50, 9, 40)})


@pytest.mark.parametrize("seed", range(5))
def test_a_perfect_fit_does_not_depend_on_a_columns_unit(seed):
    """Two levels for four clusters: some clusters have equal scores, which only noise could tell apart."""
    fits = [cluspcamix(yes_or_no(seed, unit), 4, 1, "mixedFKM", nstart=9, seed=1) for unit in (1, 3, 0.7)]
    for fit, unit in zip(fits, (1, 3, 0.7), strict=True):
        assert fit.criterion == 0
        assert fit.obscoord.nunique().item() == fit.centroid.nunique().item() == 2
        assert fit.cluster.equals(fits[0].cluster)
        table = yes_or_no(seed, unit)
        assert fit.predict(table).equals(fit.cluster.groupby(table.owner).transform("min"))


@pytest.mark.parametrize(("criterion", "perfect"), [("crit", 0), ("ch", np.inf)])
def test_perfect_cells_tie_and_the_fewest_clusters_win(criterion, perfect):
    tuned = tuneclus(yes_or_no(0), [5, 3, 4], 1, "mixedFKM", criterion, "low", nstart=9, seed=1)
    assert (tuned.grid == perfect).all(axis=None)
    assert tuned.nclusbest == 3


def test_a_perfect_axis_on_a_huge_scale_hides_no_spread_on_another():
    random = np.random.default_rng(0)
    groups = np.arange(60) % 3
    x = np.column_stack([1e7 * (groups == 0), 9 * groups + random.normal(size=60), random.normal(0, 30, 60)])
    fit = cluspca(x, 3, 2, method="FKM", scale=False, smartStart=groups + 1, nstart=5, seed=1)
    assert fit.criterion > 10
    np.testing.assert_allclose(fit.obscoord, fit.transform(x), atol=1e-6)


@pytest.mark.parametrize(("n_columns", "alpha"), [(40, 0.5), (5, 0.25)])
def test_copies_of_a_row_stay_equal_in_the_span_of_the_data(n_columns, alpha):
    random = np.random.default_rng(0)
    x = (random.normal(size=(9, 4)) @ random.normal(size=(4, n_columns)))[np.arange(23) % 9]
    problem = build_problem(x, 3, 2, alpha, str)
    assert problem.basis is not None
    assert problem.model.matrix.count_distinct(23) == 9


def test_of_two_clusters_that_hold_copies_of_one_row_the_first_gets_new_rows():
    met = 0
    for seed in range(500):
        x = np.random.default_rng(seed).normal(size=(6, 3))[np.arange(23) % 6]
        fit = cluspca(x, 5, 1, nstart=1, seed=seed)
        alike = np.isclose(fit.centroid, fit.centroid.T, rtol=1e-9, atol=0)
        met += alike.sum() > 5
        labels = fit.predict(x) - 1
        np.testing.assert_array_equal(alike.argmax(axis=0)[labels], labels)
    assert met >= 10
