"""Scoring the next wave with the model that --out saved."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pyclustrd

FIT = "-k 3 --seed 1 --starts 2 --exclude age --out first --no-plots"
ITEMS = ["a", "b", "c"]


def wave(n_rows, seed):
    random = np.random.default_rng(seed)
    ratings = (
        1 + 3 * np.eye(3)[random.choice(3, n_rows, p=[0.5, 0.3, 0.2])] + random.integers(0, 2, (n_rows, 3))
    )
    table = pd.DataFrame(ratings, pd.Index([f"R{row}" for row in range(n_rows)], name="id"), ITEMS)
    return table.assign(age=random.integers(18, 100, n_rows))


@pytest.fixture
def first(run):
    (table := wave(200, 1)).to_csv("first.csv")
    return table


def labels(result):
    return json.loads(result.out)["labels"]


@pytest.mark.parametrize("method", ["rkm", "hierarchical"])
def test_the_fitted_rows_get_their_clusters_whatever_the_order_and_form(run, first, method):
    fitted = labels(run(f"fit first.csv -m {method} -k 3 --exclude age --out first --no-plots --json"))
    first.iloc[::-1, ::-1].assign(note="new").to_csv("later.csv", sep=";", decimal=",")
    assert labels(run("predict first later.csv --json")) == fitted[::-1]
    first[5:6].to_csv("one.csv")
    assert labels(run("predict first one.csv --json")) == fitted[5:6]


def test_codes_and_imputation_are_the_fits(run, first):
    first.assign(a=first.a.mask(first.index == "R0", 99)).to_csv("first.csv")
    run(f"fit first.csv {FIT} --missing impute --missing-codes a:b=99,refused")
    later = wave(30, 2).assign(b=5.0)  # so its own median is not the fit's
    filled, coded = later.copy(), later.astype(object)
    coded.iloc[0, 0], coded.iloc[1, 1], coded.iloc[2, 2], coded.iloc[3, 1] = 99, 99, np.nan, "Refused"
    for row, column in [(0, 0), (1, 1), (2, 2), (3, 1)]:
        filled.iloc[row, column] = first.iloc[int(column == 0) :, column].median()
    coded[["b", "age", "c", "a"]].to_csv("later.csv")
    assert "Filled 4 cells in 4 rows" in run("predict first later.csv --out second").out
    model, scored = pyclustrd.load("first/model.json"), pd.read_csv("second/clusters.csv", index_col=0)
    expected = model.transform(filled)
    pd.testing.assert_frame_equal(scored[expected.columns], expected)
    assert scored.age.equals(later.age)
    for rows in (coded, pd.read_csv("later.csv", index_col=0), coded[ITEMS].to_numpy()):
        np.testing.assert_allclose(model.transform(rows), expected)
    np.testing.assert_allclose(model.transform({"a": 99, "b": 5, "c": later.c.iloc[0]}), expected[:1])
    assert coded.iloc[0, 0] == 99
    assert "as recorded" in run("repeat second").err


def test_new_gaps_and_codes_are_asked_about(run, first):
    run(f"fit first.csv {FIT}")
    Path("one.csv").write_text("id,a,b,c\nX,99,1,2\n")
    assert "99 may mean 'no answer'" in run("predict first one.csv", code=2).err
    Path("two.csv").write_text("id,a,b,c\nX,99,1,2\nY,5,1,1\n")
    assert "1 gap" in run("predict first two.csv --missing-codes 99", code=2).err
    assert "nothing to fill" in run("predict first two.csv --missing impute", code=2).err
    assert labels(run("predict first two.csv --missing-codes 99 --missing drop --json --out second")) == [1]
    assert Path("second/clusters.csv").read_text("utf-8").splitlines()[1] == "X,,,,"


def test_a_loaded_model_takes_no_code_for_a_rating(run, first):
    run(f"fit first.csv {FIT} --missing drop --missing-codes 99")
    with pytest.raises(ValueError, match="'b' has a missing value"):
        pyclustrd.load("first/model.json").predict({"a": 1, "b": 99, "c": 1})


def test_shares_and_far_rows(run, first):
    fit = json.loads(run(f"fit first.csv {FIT} --json").out)
    later = wave(50, 2)
    later.iloc[:2, :3] = [[6, 6, 6], [1, 12, 1]]  # the first is far only off the plane of the centroids
    later.to_csv("later.csv")
    out = run("predict first later.csv --out second").out
    assert "far from every centre: 2 rows (4.0%)" in out
    rows, shares = (pd.read_csv(f"second/{name}.csv", index_col=0) for name in ("clusters", "shares"))
    assert rows.index[rows.far == 1].tolist() == ["R0", "R1"]
    assert shares["fitted share"].tolist() == [size / 200 for size in fit["sizes"]]
    assert shares["new share"].to_dict() == rows.cluster.value_counts(normalize=True).to_dict()


def test_mistakes_are_named_and_the_fit_is_kept(run, first):
    run(f"fit first.csv {FIT}")
    run("stability first.csv --exclude age -k 3 --nboot 1 --starts 1 --out stable --no-plots")
    first.drop(columns="b").to_csv("later.csv")
    for line, message in [
        ("first later.csv", "columns that the file lacks: b;"),
        ("first.csv first", "there is no folder first.csv"),
        ("stable first.csv", "saved no model"),
        ("first first.csv --out ./first --overwrite", "would replace the fit"),
    ]:
        assert message in run(f"predict {line}", code=2).err
    run("predict first first.csv")


def test_a_saved_fit_of_format_1_scores_as_it_did(run):
    """The fit of docs/survey.md, and rows with a code, a gap and far-off answers."""
    frozen = Path(__file__).with_name("fit-format-1")
    run(f"predict '{frozen}' '{frozen / 'later.csv'}' --out second")
    pd.testing.assert_frame_equal(pd.read_csv("second/clusters.csv"), pd.read_csv(frozen / "scored.csv"))


def test_a_later_file_inherits_no_layout_but_hears_the_fits_answer(run, first):
    with pd.ExcelWriter("book.xlsx") as book:
        first.to_excel(book, sheet_name="2025"), first[:9].to_excel(book, sheet_name="2026")
    named = first.rename(index={"R0": "Zoë"})
    pd.concat([named, named.mean().to_frame("mean").T]).to_csv("latin.csv", encoding="cp1252")
    first.astype(int).assign(a=first.a + 0.125).to_csv("marks.csv", sep=";")
    for file, answer in [
        ("book.xlsx", "--sheet 2025"),
        ("latin.csv --footer-rows 1", "--encoding cp1252"),
        ("latin.csv --encoding cp1252", "--footer-rows 1"),
        ("marks.csv", "--decimal point"),
    ]:
        fitted = labels(run(f"fit {file} {answer} {FIT} --overwrite --json"))
        assert run(f"predict first {file}", code=2).err.endswith(f"the fit was given {answer}\n")
        assert labels(run(f"predict first {file} {answer} --json")) == fitted
        assert len(labels(run("predict first first.csv --json"))) == 200


@pytest.mark.parametrize(("codes", "filled"), [("b=8", 4), ("8", 5)])
def test_missing_codes_add_to_the_fits(run, first, codes, filled):
    run(f"fit first.csv {FIT} --missing impute --missing-codes 9 --missing-codes c=7")
    Path("later.csv").write_text("a,b,c\n9,9,1\n1,8,7\n1,1,8\n1,1,9\n")
    assert (
        json.loads(run(f"predict first later.csv --missing-codes {codes} --json").out)["imputed_cells"]
        == filled
    )
    assert "no column 'bb'" in run("predict first later.csv --missing-codes bb=8", code=2).err


def test_the_model_alone_is_enough_and_is_under_its_checksum(run, first):
    first.assign(a=first.a.mask(first.index == "R0", 9)).to_csv("first.csv")
    fitted = labels(run(f"fit first.csv {FIT} --missing drop --missing-codes 9 --json"))
    Path("first/record.json").write_text('{"variables": ["c", "b", "a"]')
    assert labels(run("predict first first.csv --json")) == fitted
    model = Path("first/model.json")
    model.write_text(model.read_text().replace('"codes": ["9"]', '"codes": []'))
    assert "has been changed" in run("predict first first.csv", code=2).err


def test_a_loaded_model_reads_tick_boxes_and_value_labels(run, first):
    table = first.assign(tea=np.where(first.a > 2, 1, np.nan), zone=1.0 + (first.b > 2))
    about = {"variable_value_labels": {"zone": {1: "North", 2: "South"}}}
    pytest.importorskip("pyreadstat").write_sav(table, "first.sav", **about)
    fitted = labels(run(f"fit first.sav {FIT} --categorical zone --json"))
    table.to_csv("later.csv")
    assert labels(run("predict first later.csv --json")) == fitted
    assert pyclustrd.load("first/model.json").predict(table).tolist() == fitted
