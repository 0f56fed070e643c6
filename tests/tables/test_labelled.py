"""SPSS and Stata files."""

import sys
from datetime import date
from math import nan

import numpy as np
import pandas as pd
import pytest

from pyclustrd.tables import read_table

FRAME = pd.DataFrame(
    {
        "q1": [1, 99, 3, 2, 3],
        "q2": [2.5, 1, nan, 4, 2],
        "region": [3, 1, 3, 2, 1],
        "day": [date(2021, 3, 1)] * 4 + [None],
        "town": ["X", "", "Y", "X", "Y"],
    }
)
REGIONS = {1: "West", 2: "North", 3: "East"}


@pytest.fixture(params=["sav", "zsav", "dta"])
def path(request, tmp_path):
    pyreadstat = pytest.importorskip("pyreadstat")
    path = tmp_path / f"wave.{request.param}"
    shared = {"column_labels": {"q1": "Do you cycle?"}, "variable_value_labels": {"region": REGIONS}}
    if request.param == "dta":
        frame = FRAME.assign(q1=FRAME.q1.astype(object).replace(99, "a"))
        pyreadstat.write_dta(frame, str(path), missing_user_values={"q1": ["a"]}, **shared)
    else:
        declared = {
            "missing_ranges": {"q1": [{"lo": 97, "hi": 99}]},
            "variable_measure": {"region": "nominal"},
        }
        pyreadstat.write_sav(FRAME, str(path), compress=request.param == "zsav", **declared, **shared)
    return path


def test_declared_codes_are_gaps_and_labels_name_the_categories(path):
    table = read_table(path, categorical=["region"], missing="keep")
    np.testing.assert_array_equal(table.data[["q1", "q2"]].T, [[1, nan, 3, 2, 3], FRAME.q2])
    assert table.data.region.tolist() == ["East", "West", "East", "North", "West"]
    assert table.data.region.cat.categories.tolist() == list(REGIONS.values())
    assert table.labels.to_dict("list") == {"day": ["2021-03-01"] * 4 + [""], "town": FRAME.town.tolist()}
    assert table.descriptions == {"q1": "Do you cycle?"}
    with pytest.raises(ValueError, match="2 gaps"):
        read_table(path)


def test_a_nominal_variable_is_not_clustered_by_its_codes_without_a_word(path):
    table = read_table(path, missing="keep")
    if path.suffix == ".dta":  # Stata has no levels of measurement
        assert "Clustered by their codes, not as categories (see --categorical): region" in table.notes
    else:
        assert table.data.columns.tolist() == ["q1", "q2"]
        assert table.passive.region.iloc[0] == table.others.region.iloc[0] == "East"


def test_a_damaged_file(path):
    path.write_bytes(path.read_bytes()[:200])
    with pytest.raises(ValueError, match="or it is damaged"):
        read_table(path)


def test_without_pyreadstat_the_error_names_the_extra(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(ValueError, match=r"pyclustrd\[spss\]"):
        read("", "wave.sav")
