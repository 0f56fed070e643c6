"""The forms that new rows come in. What holds for every method is in tests/methods/conftest.py."""

import warnings

import numpy as np
import pandas as pd
import pytest

from pyclustrd import cluspca, datasets, kmeans

ECONOMIES = datasets.economies()


@pytest.fixture(scope="module")
def fit():
    return cluspca(ECONOMIES, 5, 2, seed=1)


def test_new_rows_go_to_the_nearest_centroid_by_the_fits_own_scaling(fit):
    new = ECONOMIES * np.random.default_rng(0).uniform(0.5, 1.5, ECONOMIES.shape)
    scores = (new - ECONOMIES.mean()) / ECONOMIES.std() @ fit.attcoord
    pd.testing.assert_frame_equal(fit.transform(new), scores)
    distances = ((scores.to_numpy()[:, None] - fit.centroid.to_numpy()) ** 2).sum(axis=2)
    np.testing.assert_array_equal(fit.predict(new), distances.argmin(axis=1) + 1)


def test_one_row_in_any_form(fit):
    row = ECONOMIES.loc["AUT"]
    named = row[::-1], dict(row[::-1]), datasets.economies("country").reset_index().iloc[2]
    for form in (*named, row.to_numpy(), row.tolist(), [row.tolist()]):
        assert list(fit.predict(form)) == [fit.cluster["AUT"]]
    assert fit.predict(row).index.tolist() == ["AUT"]


def test_a_vector_is_many_rows_of_a_single_variable():
    fit = kmeans(pd.Series([1, 2, 10, 11], name="x"), [0, 9])
    for form in ([0, 12], pd.Series([0, 12], name="x"), pd.Series([0, 12]), {"x": [0, 12]}):
        assert list(fit.predict(form)) == [1, 2]


def test_names_match_by_their_text():
    years = ECONOMIES.set_axis(range(2001, 2013), axis=1)
    fit = cluspca(years, 5, 2, seed=1)
    assert fit.predict(years.rename(columns=str).iloc[:, ::-1]).equals(fit.cluster)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ECONOMIES.to_numpy()[:, :1], "the rows have 1 column, but the fit has 12"),
        (np.ones(13), "the rows have 13 columns"),
        (np.full((1, 12), np.nan), "column 1 .* missing value .* in row 1"),
        (ECONOMIES[["rent"]], "no column 'age_0_14', .* and 6 more"),
        (pd.concat([ECONOMIES, ECONOMIES["rent"]], axis=1), "2 columns are named 'rent'"),
        (ECONOMIES.assign(rent="high"), "column 'rent' is not numeric"),
        (ECONOMIES.assign(rent=1e300), "row 'ARG' has values too large"),
        (ECONOMIES[:0], "need 1 or more rows"),
        (3, "must be a table"),
    ],
)
def test_no_route_scores_bad_rows(fit, rows, message):
    for score in (fit.predict, fit.transform, fit.solution.predict):
        with pytest.raises(ValueError, match=message):
            score(rows)


def test_a_fit_that_r_left_unsettled_says_so():
    with pytest.warns(UserWarning, match="did not converge"):
        fit = kmeans(ECONOMIES, 7, iter_max=1, algorithm="Lloyd", seed=1)
    with pytest.warns(UserWarning, match="before it had settled") as said:
        moved = (fit.predict(ECONOMIES) != fit.cluster).sum()
    assert f"predict gives {moved} fitted rows another cluster" in str(said[0].message)
    assert str(said[0].message) in repr(fit)
    with warnings.catch_warnings(action="error"):
        fit.predict(ECONOMIES[::-1])


def test_an_empty_cluster_gets_no_row():
    with pytest.warns(UserWarning, match="empty cluster"):
        fit = kmeans([1, 2, 3, 4], [1, 100, 4], algorithm="Lloyd")
    assert fit.predict([0, 99]).tolist() == [1, 3]


def test_kmeans_scores_by_the_data_as_they_were_fitted():
    values = np.array([[1.0], [2], [10], [11]])
    fit = kmeans(values, [0, 9])
    values[:] = values[::-1]
    assert fit.predict([0, 12]).tolist() == [1, 2]
