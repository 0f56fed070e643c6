"""Gaps and missing codes, from the file to the files of --out."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd import datasets

FIT = "-k 3 --seed 1 --starts 2 --exclude age"


@pytest.fixture
def answers(run):
    """Ratings with three gaps in two rows, which gaps.csv spells as an empty cell, 99 and -1."""
    ratings = (datasets.economies().iloc[:, :4].rank(pct=True) * 5).apply(np.ceil)
    ratings = ratings.set_axis(["a", "b", "c", "d"], axis=1).assign(age=np.arange(77) % 30 - 2)
    ratings.iloc[2, 0], ratings.iloc[2, 1], ratings.iloc[9, 1] = np.nan, 99, -1
    ratings.to_csv("gaps.csv")
    return ratings.assign(b=ratings.b.replace([99, -1], np.nan))


def test_a_doubtful_code_and_then_the_gaps_are_asked_about(run, answers):
    assert "give --missing-codes 99" in run(f"fit gaps.csv {FIT}", code=2).err
    assert "3 gaps, in 2 of 77 rows" in run(f"fit gaps.csv {FIT} --missing-codes 99,-1", code=2).err
    assert "1 gap, in 1 of 77 rows" in run(f"fit gaps.csv {FIT} --missing-codes none", code=2).err
    assert "'drop', 'impute', not 'keep'" in run(f"fit gaps.csv {FIT} --missing keep", code=2).err


def test_drop_fits_the_complete_rows_and_lists_all(run, answers):
    answers.dropna().to_csv("complete.csv")
    clean = json.loads(run(f"fit complete.csv {FIT} --json").out)
    out = run(
        f"fit gaps.csv {FIT} --missing drop --missing-codes 99 --missing-codes -1 --out o --no-plots"
    ).out
    record, rows = json.loads(Path("o/record.json").read_bytes()), pd.read_csv("o/clusters.csv", index_col=0)
    assert "Dropped 2 of 77 rows" in out
    assert (record["rows"], record["dropped_rows"], record["labels"]) == (75, [3, 10], clean["labels"])
    assert rows.cluster.isna().to_numpy().nonzero()[0].tolist() == [2, 9]
    assert rows.cluster.dropna().tolist() == clean["labels"]
    assert rows.age.equals(answers.age)
    run("repeat o")


def test_impute_fits_the_medians(run, answers):
    answers.fillna(answers.median()).to_csv("filled.csv")
    clean = json.loads(run(f"fit filled.csv {FIT} --json").out)
    record = json.loads(run(f"fit gaps.csv {FIT} --missing impute --missing-codes 99,-1 --json").out)
    assert (record["rows"], record["imputed_cells"]) == (77, 3)
    assert (record["objective"], record["labels"]) == (clean["objective"], clean["labels"])
    assert record["notes"][-1].startswith("Filled 3 cells in 2 rows")


def test_drop_needs_a_complete_row(run):
    Path("holes.csv").write_text("a,b\n1.5,\n,2.5\n3.5,\n")
    assert "every row has a gap (by column: b 2, a 1)" in run("fit holes.csv --missing drop", code=2).err


def test_the_constant_columns_of_an_export_are_named_together(run, answers):
    answers.assign(**{"Finished": 1, "Last page": 4}).dropna().to_csv("export.csv")
    assert "with --exclude Finished --exclude 'Last page'\n" in run("fit export.csv", code=2).err
