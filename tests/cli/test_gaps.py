"""Gaps and missing codes, from the file to the files of --out."""

import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyclustrd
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


@pytest.mark.parametrize("method", ["mixedrkm", "clusca"])
def test_one_message_and_one_option_deal_with_all_useless_columns(run, answers, method):
    useless = {"Finished": 1, "Last page": 4, "Language": "EN"}
    answers.dropna().assign(**useless, Comment=None).to_csv("export.csv")
    line = f"fit export.csv {FIT} -m {method}"
    assert re.search("Finished, Last page, Language. Give --skip-constant .*: Comment", run(line, code=2).err)
    record = json.loads(run(f"{line} --skip-constant --out o --no-plots --json").out)
    assert record["variables"] == list("abcd")
    assert {*useless, "Comment"} < set(pd.read_csv("o/clusters.csv"))
    run("repeat o")


def test_a_constant_number_needs_no_option_unless_it_is_scaled(run, answers):
    answers.dropna().assign(Finished=1).to_csv("export.csv")
    run(f"fit export.csv {FIT} --no-scale")


def test_rows_keep_their_numbers_and_one_without_answers_gets_no_cluster(run, answers):
    table = answers.dropna().reset_index(drop=True).astype(float)
    table.iloc[3], table.iloc[5, :4] = np.nan, np.nan
    table.to_csv("holes.csv", index=False)
    record = json.loads(run(f"fit holes.csv {FIT} --missing impute --out o --no-plots --json").out)
    run("predict o holes.csv --out p")
    for rows in (pd.read_csv(f"{name}/clusters.csv", index_col="row") for name in "op"):
        assert rows.age.tolist() == table.age[rows.index - 1].tolist()
        assert rows.index[rows.cluster.isna()].tolist() == [6]
    assert (record["dropped_rows"], record["imputed_cells"]) == ([4, 6], 0)
    model = pyclustrd.load("o/model.json")
    assert model.predict(table)[2:6].tolist() == [record["labels"][2], -1, record["labels"][3], -1]
    assert model.transform(table).isna().all(axis=1).sum() == 2


def test_a_cluster_that_was_never_asked_is_not_described_by_the_fills(run):
    kind = np.arange(90) % 3
    table = pd.DataFrame(
        1 + 4 * np.eye(3)[kind] + np.random.default_rng(0).random((90, 3)), columns=list("abc")
    )
    table["job"] = np.where(kind == 0, None, np.where(np.arange(90) % 5, "Happy", "Sad"))
    table["pay"] = np.where((kind == 1) & (np.arange(90) < 45), np.nan, np.arange(90) % 7 + 3 * (kind == 1))
    table.to_csv("jobs.csv", index=False)
    out = run("fit jobs.csv --categorical job --missing impute --seed 1 --out o --no-plots").out
    clusters = pd.read_csv("o/clusters.csv").cluster
    described = pd.read_csv("o/description.csv", index_col="cluster")
    assert clusters[0] not in described.query("variable == 'job'").index
    pay, given = described.query("variable == 'pay'"), table.pay.groupby(clusters)
    np.testing.assert_allclose([pay.in_cluster, pd.read_csv("o/means.csv").pay], [given.mean()] * 2)
    errors = table.pay.std(ddof=0) * np.sqrt((75 - given.count()) / given.count() / 74)
    np.testing.assert_allclose(pay.test_value, (given.mean() - table.pay.mean()) / errors)
    assert f"many answers are missing in cluster {clusters[0]}: job (100%)" in out
    report = Path("o/report.html").read_text("utf-8")
    assert "Many answers are missing: pay (50%)" in report
    assert "often job" not in report
