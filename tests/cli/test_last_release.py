"""Folders that version 0.3.1 wrote still score and repeat. release-0.3.1/make.py made them."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import pyclustrd


@pytest.fixture(autouse=True)
def folders(run):
    shutil.copytree(Path(__file__).with_name("release-0.3.1"), ".", dirs_exist_ok=True)


def recorded(folder):
    return json.loads(Path(folder, "record.json").read_bytes())


def test_a_fit_scores_with_its_codes_its_rule_for_gaps_and_its_row_names(run):
    now, then = json.loads(run("predict drop later.csv --json").out), recorded("scored")
    assert [now[key] for key in ("labels", "dropped_rows", "row_names")] == [then["labels"], [2], "id"]
    rows = pd.read_csv("later.csv", keep_default_na=False).drop(index=1)
    pyclustrd.load("drop/model.json").save("again.json")
    assert pyclustrd.load("again.json").predict(rows).tolist() == then["labels"]
    with pytest.raises(ValueError, match="'a' has a missing value"):
        pyclustrd.load("again.json").predict(rows.assign(a=9))


@pytest.mark.parametrize("folder", ["drop", "scored", "tuned"])
def test_a_run_repeats(run, folder):
    if folder == "tuned":
        pytest.importorskip("pyreadstat")
    assert "as recorded" in run(f"repeat {folder} --out again --no-plots").err
    assert "as recorded" in run("repeat again").err


def test_repeat_says_when_the_data_now_read_differently(run):
    assert "the data now read differently" in run("repeat party", code=2).err


@pytest.mark.parametrize("value", [None, 7, "x", [], [[1]], {"a": 1}], ids=repr)
def test_an_edited_record_gives_the_right_labels_or_an_error(run, capsys, value):
    record = recorded("drop")
    edits = dict.fromkeys(("reading", "variables", "levels", "ranges", "codes", "row_names", "sizes"), value)
    for key, edit in [*edits.items(), ("variables", record["variables"][::-1]), ("codes", ["none"])]:
        Path("drop/record.json").write_text(json.dumps(record | {key: edit}))
        if pyclustrd.cli.main(["predict", "drop", "later.csv", "--json"]) != 2:
            assert json.loads(capsys.readouterr().out)["labels"] == recorded("scored")["labels"]
