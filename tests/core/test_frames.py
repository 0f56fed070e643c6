"""Tables of polars and Arrow give the fits what the same table of pandas' gives them."""

import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from pyclustrd import ReducedKMeans, cluspcamix, scale
from pyclustrd.core.inputs import as_pandas

LEVELS = ["low", "mid", "high", "unused"]
random = np.random.default_rng(0)
TABLE = pd.DataFrame(random.normal(size=(30, 2)), columns=["x", "y"]).assign(
    rank=pd.Categorical.from_codes(random.integers(0, 3, 30), LEVELS, ordered=True)
)


def as_polars(table):
    return pl.from_arrow(pa.table(table)).cast({"rank": pl.String}).cast({"rank": pl.Enum(LEVELS)})


each_library = pytest.mark.parametrize("convert", [pa.table, as_polars])


@each_library
def test_nulls_levels_dates_and_zones_are_kept(convert):
    table = TABLE[:3].assign(
        rank=pd.Categorical(["mid", None, "low"], LEVELS, ordered=True),
        x=pd.array([0.5, None, 1]),
        id=pd.array([2**53 + 1, None, 1]),
        flag=pd.array([True, None, False]),
        day=[dt.date(2020, 2, 29), None, dt.date(1066, 10, 14)],
        time=pd.to_datetime(["2020-01-01 23:30", None, "2020-07-01 10:00"]).tz_localize("Asia/Tokyo"),
    )
    pd.testing.assert_frame_equal(as_pandas(convert(table)), table, check_exact=True)


@each_library
def test_a_fit_has_the_levels_in_their_order(convert):
    found, expected = (cluspcamix(table, 3, 2, nstart=2, seed=1) for table in (convert(TABLE), TABLE))
    pd.testing.assert_frame_equal(found.attcatcoord, expected.attcatcoord)
    pd.testing.assert_frame_equal(found.odata, TABLE)


@each_library
def test_a_null_among_levels_is_a_gap_and_not_a_level(convert):
    gapped = TABLE.assign(rank=TABLE["rank"].where(TABLE.index != 7))
    with pytest.raises(ValueError, match="column 'rank' has a missing category in row 7"):
        ReducedKMeans(3, 2).fit(convert(gapped))


def test_nan_beside_a_null_is_a_gap_too():
    scaled = np.asarray(scale(pl.DataFrame({"x": [1, None, np.nan, 3], "n": [1, 2, 3, None]}, strict=False)))
    np.testing.assert_array_equal(np.isnan(scaled), [[0, 0], [1, 0], [1, 0], [0, 1]])
