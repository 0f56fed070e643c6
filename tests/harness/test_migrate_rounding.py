"""Which tables a migrated test takes for the script's."""

import numpy as np
import pandas as pd
import pytest

from pyclustrd import RRandom, dist, hclust
from pyclustrd.parity.migration.rounding import differences

TABLE = pd.DataFrame(
    {
        "income": [31_000.5, 42_000.25, 1e12, 28_000.0, 39_500.0],
        "centred": [-0.3, 0.1 + 0.2 - 0.3, 0.3, 0.7, -0.7],
        "tiny": [1e-15, 2e-15, np.nan, 4e-15, 5e-15],
        "time": 1.7e9 + np.arange(5),
        "region": pd.Categorical(list("nnsws"), list("snw")),
    },
    index=list("abcde"),
)


def changed(column, row, value):
    table = TABLE.copy()
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    "table",
    [
        TABLE.assign(income=np.nextafter(TABLE.income, 0), tiny=TABLE.tiny * (1 + 1e-14)),
        changed("centred", "b", 0.0),
        TABLE.astype({"time": int, "tiny": "Float64"}),
        TABLE.set_axis([0, 2, 3, 7, 8]),
    ],
)
def test_rounding_types_and_row_numbers_make_no_difference(table):
    assert list(differences("data", table, TABLE)) == []


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (
            changed("income", "a", 31_000.51),
            "column 'income' of data differs in 1 of 5 rows, by up to 0.01: row 1",
        ),
        (changed("tiny", "b", 3e-15), "column 'tiny' of data differs in 1 of 5 rows, by up to 1e-15"),
        (changed("tiny", "c", 0), "row 3 has 0, and the script's had nan"),
        (changed("centred", "a", np.inf), "row 1 has inf"),
        (TABLE.assign(time=TABLE.time + 1), "column 'time' of data differs in 5 of 5 rows, by up to 1:"),
        (TABLE.assign(centred=TABLE.centred.astype("float32")), "column 'centred'"),
        (changed("region", "e", "n"), "row 5 has 'n', and the script's had 's'"),
        (
            TABLE.assign(region=pd.Categorical(list("nnsws"))),
            "has the levels n, s, w, and the script's had s, n, w",
        ),
        (TABLE.assign(region=TABLE.region.cat.codes), "column 'region' of data holds numbers"),
        (TABLE.drop(columns="time"), "data lacks the script's column 'time'"),
        (TABLE.assign(id=1), "data has the column 'id'"),
        (TABLE.iloc[:, ::-1], "columns in the script's order"),
        (TABLE.iloc[1:], "data is 4 x 5, and the script's was 5 x 5"),
        (TABLE.set_axis(list("abced")), "the index of data differs in 2 of 5 rows"),
    ],
)
def test_any_other_difference_is_named(table, words):
    [found] = differences("data", table, TABLE)
    assert words in found


def test_arrays_trees_arguments_and_streams():
    points = np.array([[0.0, 1], [2, 3], [5, 9], [4, 4]])
    tree = hclust(dist(points))
    assert not any(differences("data", points, pd.DataFrame(points, columns=["x", "y"])))
    assert not any(differences("data", hclust(dist(points * (1 + 1e-15))), tree))
    assert not any(differences("data", hclust(dist(pd.DataFrame(points))), tree))  # whose rows are numbered
    assert list(differences("scale", False, True)) == ["scale is False, and the script's was True"]
    assert not any(differences("seed", RRandom(1), RRandom(1)))
    assert "data.height differs in 3 of 3" in next(differences("data", hclust(dist(2 * points)), tree))
    assert next(differences("data", points * [1, 2], points)).startswith("column 2 of data")
    assert list(differences("nstart", 5, 10)) == ["nstart is 5, and the script's was 10"]
    assert list(differences("k", None, 3)) == ["k is None, and the script's was 3"]
    assert all(any(differences("seed", seed, RRandom(1))) for seed in (RRandom(2), 1))
