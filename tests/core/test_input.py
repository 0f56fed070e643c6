"""What the fits accept, and how they refuse the rest."""

import datetime
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyclustrd import CDPCA, CDpca, ReducedKMeans, RRandom, cluspca, datasets

FITS = {
    "cluspca": lambda data: cluspca(data, 3, 2, nstart=2, seed=1).solution,
    "CDpca": lambda data: CDpca(data, P=3, Q=2, r=2, seed=1).solution,
    "ReducedKMeans": lambda data: ReducedKMeans(3, 2, n_init=2, random_state=1).fit(data).solution_,
    "CDPCA": lambda data: CDPCA(3, 2, n_init=2, random_state=1).fit(data).solution_,
}
each_fit = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
ECONOMIES = datasets.economies()


def with_cell(value, dtype=float):
    data = ECONOMIES.astype({"rent": dtype})
    data.loc["AUT", "rent"] = value
    return data


@each_fit
def test_every_numeric_kind_of_column_gives_the_same_fit(fit):
    plain = ECONOMIES.round().assign(crime=(ECONOMIES["crime"] > 40).astype(float))
    mixed = plain.astype(
        {"crime": "boolean", "rent": "Int64", "traffic": "int32", "groceries": "Float64", "pollution": object}
    )
    frozen = np.ascontiguousarray(plain.to_numpy())
    frozen.setflags(write=False)
    expected = fit(plain)
    for data in (mixed, plain.astype({"crime": bool}), frozen, frozen.astype(int), frozen.tolist()):
        np.testing.assert_array_equal(fit(data).labels, expected.labels)
        np.testing.assert_array_equal(fit(data).loadings, expected.loadings)


@each_fit
def test_input_is_left_alone_and_names_come_back(fit):
    data, array = ECONOMIES.copy(), np.asfortranarray(ECONOMIES.to_numpy().copy())
    found = fit(data)
    fit(array)
    pd.testing.assert_frame_equal(data, ECONOMIES)
    np.testing.assert_array_equal(array, ECONOMIES)
    assert found.rows.equals(data.index)
    assert found.columns.equals(data.columns)


@each_fit
@pytest.mark.parametrize(
    ("data", "message"),
    [
        (with_cell(np.nan), "column 'rent' has a missing value .* in row 'AUT'"),
        (with_cell(pd.NA, "Float64"), "column 'rent' has a missing value .* in row 'AUT'"),
        (with_cell(None, object), "column 'rent' has a missing value .* in row 'AUT'"),
        (with_cell(-np.inf), "column 'rent' has an infinite value in row 'AUT'"),
        (with_cell("high", str), "column 'rent' is not numeric: row 'AUT' holds 'high'"),
        (with_cell(np.nan).to_numpy(), r"column 5 \(counting from 1\) has a missing value .* in row 3"),
        (np.ma.masked_equal(with_cell(-1).to_numpy(), -1), "column 5 .* has a missing value"),
        (ECONOMIES.reset_index(), "column 'code' is not numeric: row 0 holds 'ARG'"),
        (ECONOMIES.assign(day=pd.Timestamp("2020-06-01")), "column 'day' is not numeric"),
        (ECONOMIES.astype({"rent": "category"}), "column 'rent' (is categorical|has a level for nearly)"),
        (ECONOMIES.assign(rent=0.1), "column 'rent' is constant"),
        (ECONOMIES.rename(columns={"rent": "crime"}), "2 columns are named 'crime'"),
        (ECONOMIES * 1e100, "too large or too small"),
        (pd.concat([ECONOMIES[:2]] * 5), "more than the 2 distinct rows"),
    ],
)
def test_bad_data_are_named(fit, data, message):
    with pytest.raises(ValueError, match=message):
        fit(data)


@each_fit
@pytest.mark.parametrize("frame", [pl.DataFrame, pa.table])
def test_other_data_frames_keep_their_names(fit, frame):
    columns = ECONOMIES.to_dict("list")
    found, expected = fit(frame(columns)), fit(ECONOMIES)
    assert found.columns.tolist() == list(columns)
    np.testing.assert_array_equal(found.loadings, expected.loadings)
    new = frame({"day": [datetime.date(2020, 6, 1)] * 77} | dict(reversed(columns.items())))
    np.testing.assert_array_equal(found.predict(new), expected.predict(ECONOMIES))


@each_fit
@pytest.mark.parametrize("convert", [pl.DataFrame.clone, pl.DataFrame.to_arrow])
@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([datetime.date(2020, 6, 1)] * 77, "is not numeric"),
        ([datetime.datetime(2020, 6, 1, tzinfo=datetime.UTC)] * 77, "is not numeric"),
        ([datetime.time(12)] * 77, "is not numeric"),
        ([datetime.timedelta(1)] * 77, "is not numeric"),
        ([{"a": 1, "b": 2}] * 77, "is not numeric"),
        (["1"] * 77, "is not numeric"),
        (pl.Series(["a"] * 77, dtype=pl.Categorical), "(is categorical|has only the level 'a')"),
        ([1] * 76 + [None], "has a missing value"),
        ([True] * 76 + [None], "has a missing value"),
    ],
)
def test_other_data_frames_are_checked_by_their_kinds_of_column(fit, convert, cells, message):
    with pytest.raises(ValueError, match=f"column 'extra' {message}"):
        fit(convert(pl.DataFrame(ECONOMIES.to_dict("list") | {"extra": cells})))


def test_data_past_the_size_limit_are_refused_before_any_copy():
    with pytest.raises(ValueError, match="past the limit"):
        cluspca(np.broadcast_to(np.int8(1), (10**6, 10**4)), 3, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (partial(cluspca, nclus=78), "nclus=78 is more than the 77 rows"),
        (partial(cluspca, nclus=2.5), "nclus must be a whole number"),
        (partial(cluspca, nclus=3, ndim=13), "ndim=13 is more than the 12 variables"),
        (partial(cluspca, nclus=3, alpha=1.5), "alpha must be a number from 0 to 1"),
        (partial(cluspca, nclus=3, method="PCA"), "method must be one of 'RKM', 'FKM'"),
        (partial(cluspca, nclus=3, rotation="oblimin"), "rotation must be one of"),
        (partial(cluspca, nclus=3, scale="no"), "scale must be True or False"),
        (partial(cluspca, nclus=3, nstart=0), "nstart must be at least 1"),
        (partial(cluspca, nclus=3, smartStart=[1, 2]), "each of the 77 rows"),
        (partial(cluspca, nclus=3, smartStart=np.arange(77) % 3), "whole numbers from 1 to 3"),
        (partial(cluspca, nclus=3, seed=2**31), "seed must be a whole number"),
        (partial(cluspca, nclus=70, ndim=2, method="FKM"), "Use RKM"),
        (partial(CDpca, P=3, Q=13), "Q=13 is more than the 12 variables"),
        (partial(CDpca, P=3, Q=2, maxit=10**20), "maxit=10+ is more than the limit"),
        (partial(CDpca, P=3, Q=10**400), "Q=10+ is more than the 12 variables"),
        (partial(CDpca, P=3, Q=2, tol=-1), "tol must be a number of at least 0"),
        (partial(CDpca, P=3, Q=2, class_=[1, 2]), "each of the 77 rows"),
    ],
)
def test_impossible_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(ECONOMIES)


def test_a_row_without_a_class_is_named_and_left_out_of_the_table():
    with pytest.warns(UserWarning, match="class_ is missing in row"):
        fit = CDpca(ECONOMIES, [1] * 76 + [None], P=3, Q=2, r=1)
    assert (fit.pseudocm.shape, fit.pseudocm.to_numpy().sum(), len(fit.tableclass)) == ((1, 3), 76, 77)


def test_factorial_kmeans_refuses_repeated_rows_that_any_partition_would_fit():
    with pytest.raises(ValueError, match="10 distinct rows"):
        cluspca(pd.concat([ECONOMIES[:10]] * 4), 3, 2, method="FKM")


def test_a_refused_call_leaves_the_stream_where_it_was():
    stream = RRandom(1)
    with pytest.raises(ValueError, match="Use RKM"):
        cluspca(ECONOMIES, 70, 2, method="FKM", seed=stream)
    assert stream.runif(1) == RRandom(1).runif(1)
