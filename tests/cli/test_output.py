"""The files of --out, and the record from which a run is repeated."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pyclustrd import datasets
from pyclustrd.cli.findings import Findings

FROZEN = Path(__file__).with_name("record-format-1.json")
OLD = Path(__file__).with_name("records-0.1.0")
FIT = ["centroids.csv", "clusters.csv", "loadings.csv", "means.csv", "record.json", "summary.txt"]
FIT += ["description.csv", "model.json", "report.html"]


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def test_the_tables_describe_the_printed_fit(run):
    printed = run("fit economies -k 4 -d 2 --seed 1 --out a/b --no-plots").out
    assert sorted(path.name for path in Path("a/b").iterdir()) == sorted(FIT)
    assert Path("a/b/summary.txt").read_text("utf-8") == printed
    centroids, rows, loadings, means = (pd.read_csv(f"a/b/{name}", index_col=0) for name in FIT[:4])
    data = datasets.economies()
    pd.testing.assert_frame_equal(rows.iloc[:, 1:], (data - data.mean()) / data.std() @ loadings)
    pd.testing.assert_frame_equal(rows.groupby("cluster").mean(), centroids)
    pd.testing.assert_frame_equal(data.groupby(rows.cluster).mean(), means)
    assert json.loads(Path("a/b/record.json").read_bytes())["labels"] == rows.cluster.tolist()


@pytest.mark.parametrize(
    ("line", "plots"),
    [
        ("tune names.csv -m hierarchical", "biplot dendrogram loadings profiles rows scree tuning"),
        ("stability names.csv --local --nboot 2", "biplot loadings profiles rows stability"),
    ],
)
def test_plots_are_drawn_and_names_stay_text(run, line, plots):
    names = ["=1+1", "<b>", r"$\x$", "@a", "-b", "日本"]
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 6)), columns=names)
    data.index = pd.Index([*names, *(f"r{row}" for row in range(18))], name="+name")
    data.assign(cluster="=old").to_csv("names.csv")
    assert "Warning" not in run(f"{line} --seed 1 --out out").err
    assert sorted(path.stem for path in Path("out").glob("*.png")) == plots.split()
    rows, as_text = pd.read_csv("out/clusters.csv"), ["'=1+1", "<b>", r"$\x$", "'@a", "'-b", "日本"]
    assert rows.columns[:3].tolist() == ["'+name", "cluster (input)", "cluster"]
    assert rows.iloc[:6, 0].tolist() == pd.read_csv("out/means.csv").columns[1:].tolist() == as_text
    assert set(rows["cluster (input)"]) == {"'=old"}
    assert rows["Dim.1"].dtype == float


def test_nothing_is_replaced_unasked(run):
    Path("out").mkdir()
    Path("out/means.csv").write_text("mine")
    before = contents()
    assert "means.csv exists: give --overwrite" in run("fit simulated --out out --no-plots", code=2).err
    assert contents() == before
    run("fit simulated --out out --no-plots --overwrite")
    assert Path("out/means.csv").read_bytes() != b"mine"


def test_the_input_is_never_replaced(run):
    datasets.economies().to_csv("means.csv")
    before = contents()
    assert "is the input" in run("fit means.csv --out . --overwrite --no-plots", code=2).err
    assert contents() == before


def test_an_interrupted_run_changes_nothing(run, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    run("fit simulated --out old --no-plots")
    before = contents()
    monkeypatch.setattr(Findings, "write_plots", interrupt)
    run("fit simulated -k 4 --out old --overwrite", code=130)
    run("fit simulated -k 4 --out new", code=130)
    assert contents() == before


@pytest.mark.parametrize(
    "line",
    [
        "fit data.csv -m fkm -k 7 -d 3 --starts 1",
        "fit data.csv -k 5 --starts 1 --like-r --rotation promax",
        "fit data.csv -m hierarchical --similarity 70",
        "tune data.csv -m cdpca --starts 1",
        "stability data.csv -m tandem --nboot 2",
        "stability data.csv --local --nboot 2 --starts 1",
    ],
)
def test_a_run_without_a_seed_is_repeated_from_another_folder(run, monkeypatch, line):
    datasets.economies().to_csv("data.csv", sep=";", decimal=",", encoding="utf-16")
    first = run(f"{line} --encoding utf-16 --exclude rent --out out --no-plots --json").out
    monkeypatch.chdir("out")
    again = run("repeat . --json --jobs 1")
    assert again.out == first
    assert again.err == "The results are as recorded.\n"


def test_repeat_notices_other_data_and_other_results(run):
    data = datasets.economies()
    data.to_csv("data.csv")
    record = json.loads(run("fit data.csv --seed 1 --out out --no-plots --json").out)
    Path("data.csv").unlink()
    assert "with --file" in run("repeat out", code=2).err
    data.to_excel("moved.xlsx")
    run("repeat out --file moved.xlsx")
    data.replace(24.9, 24.91).to_csv("data.csv")
    assert "not those of the recorded run" in run("repeat out", code=2).err

    for change, code, message in [
        ({"objective": record["objective"] * (1 + 1e-6)}, 1, ": objective\n"),
        ({"labels": record["labels"][::-1]}, 1, ": labels\n"),
        ({"format": 2}, 2, "has format 2"),
        ({"model": {"colour": 1}}, 2, "not the record of a run"),
        ({"reading": {"exclude": [3]}}, 2, "exclude cannot be [3]"),
        ({"task": {"clusters": [3]}}, 2, "clusters cannot be [3]"),
        ({"files": 3}, 2, "not the record of a run"),
    ]:
        Path("edited.json").write_text(json.dumps(record | change))
        assert message in run("repeat edited.json --file economies", code).err


@pytest.mark.parametrize(("method", "worse"), [("fkm", 1.5), ("cdpca", 0.5)])
def test_repeat_says_when_the_new_fit_is_better(run, method, worse):
    record = json.loads(run(f"fit economies -m {method} --starts 2 --seed 1 --json").out)
    new = record["objective"]
    for change, better in [
        ({"objective": new * worse}, True),
        ({"objective": new / worse}, False),
        ({"objective": new * worse, "clusters": 9}, False),
        ({"labels": []}, False),
    ]:
        Path("old.json").write_text(json.dumps(record | change))
        err = run("repeat old.json", code=1).err
        assert ("The new fit is better" in err) == better
        assert (f"is {new:.10g}, and the recorded one is {new * worse:.10g}" in err) == better


def test_a_parameter_that_a_record_lacks_has_its_default(run):
    record = json.loads(FROZEN.read_bytes())
    lean = {"model": {"method": "fkm", "seed": 2101, "like_r": True}, "reading": {}}
    Path("lean.json").write_text(json.dumps(record | lean))
    assert "as recorded" in run("repeat lean.json").err


def test_a_record_of_format_1_still_repeats(run):
    assert "as recorded" in run(f"repeat '{FROZEN}'").err


def names_in(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_overwrite_replaces_the_files_of_the_earlier_run_and_no_others(run):
    run("tune simulated -k 3 -d 2 --starts 1 --out out --no-plots")
    record = json.loads(Path("out/record.json").read_bytes())
    assert set(record["files"]) == names_in("out") == {*FIT, "tuning.csv"}
    for name in ("out/rows.png", "out/merges.csv", "outside.txt"):
        Path(name).write_text("mine")
    Path("out/record.json").write_text(
        json.dumps(record | {"files": [*record["files"], "../outside.txt", ".."]})
    )
    before = contents()
    refusal = run("fit simulated -m hierarchical --out out --no-plots --overwrite", code=2).err
    assert "merges.csv is no file of the run" in refusal
    assert contents() == before
    run("fit simulated --out out --no-plots --overwrite")
    assert names_in("out") == {*FIT, "rows.png", "merges.csv"}
    assert Path("outside.txt").exists()


def test_overwrite_knows_the_files_of_a_record_that_lists_none(run):
    Path("out").mkdir()
    Path("out/record.json").write_bytes(FROZEN.read_bytes())
    datasets.economies().to_csv("out/jaccard.csv")
    for name in ("tuning.csv", "tuning.png", "rows.png", "means.csv", "holiday.png"):
        Path("out", name).write_text("old")
    run("fit out/jaccard.csv --out out --no-plots --overwrite")
    assert names_in("out") == {*FIT, "holiday.png", "jaccard.csv"}


def test_a_variable_named_cluster_keeps_a_column_of_its_own(run):
    data = datasets.economies().rename(columns={"crime": "cluster", "rent": "cluster (input)"})
    data.to_csv("data.csv")
    labels = json.loads(run("fit data.csv --out out --no-plots --json").out)["labels"]
    means = pd.read_csv("out/means.csv", index_col="cluster")
    assert means.columns[[2, 4]].tolist() == ["cluster (input) (input)", "cluster (input)"]
    np.testing.assert_allclose(means, data.groupby(np.array(labels)).mean())


def test_excluded_columns_and_labels_are_described(run):
    data = datasets.economies()
    data.assign(rich=np.where(data.rent > 20, "yes", "no"), zone=np.arange(77) % 3).to_csv("data.csv")
    out = run("fit data.csv --exclude rent,zone --categorical zone --out out --no-plots").out
    table = pd.read_csv("out/description.csv").query("passive")
    assert table.groupby("variable").category.nunique().to_dict() == {"rent": 0, "rich": 2, "zone": 3}
    rows = pd.read_csv("out/clusters.csv")
    np.testing.assert_allclose(
        table.query("variable == 'rent'").in_cluster, rows.groupby("cluster").rent.mean()
    )
    assert "rich = yes" in out


@pytest.mark.parametrize(
    "options",
    [
        "fit -k 4 -d 2 --no-scale --alpha 0.3 --exclude 'a b' --exclude crime --missing-codes -1",
        "tune -m tandem -k 3,5 -d 2 --criterion ch --like-r --starts 2",
        "stability --local --nboot 2 --starts 1",
    ],
)
def test_the_command_in_the_report_repeats_the_run(run, options):
    datasets.economies().rename(columns={"rent": "a b"}).to_csv("my data.csv")
    record = run(f"{options} 'my data.csv' --out out --no-plots --json").out
    command = re.search("<pre>pyclustrd (.*)</pre>", Path("out/report.html").read_text("utf-8"))[1]
    assert run(f"{html.unescape(command)} --out again --no-plots --json").out == record


def test_old_records_repeat_without_a_question_about_codes(run):
    assert (
        "as recorded" in run(f"repeat '{OLD}/codes.json' --file '{OLD}/codes.csv' --out new --no-plots").err
    )
    assert "as recorded" in run("repeat new").err
    assert "may mean 'no answer'" in run(f"fit '{OLD}/codes.csv'", code=2).err


@pytest.mark.parametrize("name", ["integer64", "declared-missing", "repeated-name"])
def test_an_old_record_of_a_misread_file_says_that_it_now_reads_differently(run, name):
    assert (
        "the data now read differently" in run(f"repeat '{OLD}/{name}.json' --file '{OLD}/{name}.rds'", 2).err
    )


@pytest.mark.parametrize("options", ["", "--columns v0:v3"])
def test_a_wide_table_gets_a_small_report_and_no_warning(run, options):
    pd.DataFrame(np.random.default_rng(0).normal(size=(30, 300))).add_prefix("v").to_csv("wide.csv")
    assert "Warning" not in run(f"fit wide.csv {options} --starts 1 --out out --no-plots").err
    assert "more, which differ less" in (page := Path("out/report.html").read_text("utf-8"))
    assert len(page) < 50_000
