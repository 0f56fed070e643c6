"""The kinds of column and of object in R's files. fixtures/tables/save.R wrote them."""

import sys
from math import nan

import numpy as np
import pytest

from pyclustrd.core.resources import FIXTURES
from pyclustrd.tables import read_table

FOLDER = FIXTURES / "tables"


def kind(name, **options):
    return read_table(FOLDER / "kinds.rda", sheet=name, missing="keep", **options)


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("integer64", {"x": [6, 6, nan, 2**32 + 1]}),
        ("spss", {"x": [2, nan, 1, nan]}),
        ("scaled", {"x": [-0.5, -0.5, -0.5, 1.5]}),
        ("descending", {"x": [4, 3, 2, 1]}),
        ("logical", {"x": [1, nan, 0, 1]}),
        ("matrix", {"x.low": [1, 1, 2, 2], "x.high": [5, 6, 5, 6]}),
        ("nested", {"x.low": [1, 1, 2, 2], "x.high": [5, 6, 5, 6]}),
    ],
)
def test_variables(name, columns):
    data = kind(name).data
    assert data.columns.tolist() == ["a", "b", *columns]
    np.testing.assert_array_equal(data.iloc[:, 2:].T, list(columns.values()))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("yearmon", ["2021-01", "2021-12", "", "2021-12"]),
        ("date", ["2021-03-01", "", "2021-03-02", "2021-03-02"]),
        ("time", ["2021-03-01 08:30:00", "", "2021-03-01 08:31:00", "2021-03-01 08:31:00"]),
        ("na_level", ["u", "<NA>", "v", "u"]),
    ],
)
def test_labels(name, text):
    assert kind(name).labels.to_dict("list") == {"x": text}


@pytest.mark.parametrize(
    ("name", "levels", "codes"),
    [
        ("ordered", ["low", "mid", "high"], [2, -1, 0, 1]),
        ("spss", ["yes", "no"], [1, -1, 0, -1]),
        ("logical", ["FALSE", "TRUE"], [1, -1, 0, 1]),
    ],
)
def test_categories_keep_their_labels_and_order(name, levels, codes):
    column = kind(name, categorical=["x"]).data.x
    assert (column.cat.categories.tolist(), column.cat.codes.tolist()) == (levels, codes)


def test_what_is_no_variable_is_named():
    assert kind("list").notes[-1] == "Lists or complex numbers, so not variables: x"
    with pytest.raises(ValueError, match="2 columns are named 'a'"):
        kind("repeated")


def test_a_workspace_gives_its_one_table_or_names_the_object_in_the_way():
    assert read_table(FOLDER / "workspace.rda").data.a.tolist() == [0.5, 1.5, 4, 2.25]
    with pytest.raises(ValueError, match=r"the object 'bytes' cannot be read.*saveRDS"):
        read_table(FOLDER / "unreadable.rda")


def test_times_keep_their_zone():
    labels = read_table(FOLDER / "zoned.rds").labels
    assert labels.there.tolist()[:3] == ["2021-03-01 08:30:00", "", "2021-07-01 00:15:00"]
    assert labels.anywhere.iloc[0] == "1970-01-01 00:00:00+00:00"


def test_zstd_is_opened_or_named(monkeypatch):
    module = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, module, None)
        with pytest.raises(ValueError, match="compressed with zstd"):
            read_table(FOLDER / "zstd.rds")
    pytest.importorskip(module)
    assert read_table(FOLDER / "zstd.rds").data.a.tolist() == [0.5, 1.5, 4, 2.25]


def test_a_raw_column_is_named_as_the_cause():
    with pytest.raises(ValueError, match="raw bytes"):
        read_table(FOLDER / "raw.rds")
