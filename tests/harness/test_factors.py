"""Tables of categories reach R as factors, through the bridge, the recordings and the standalone script."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from pyclustrd.parity import Case, r_script
from pyclustrd.parity.engine import recordings
from pyclustrd.parity.engine.declaration import Function
from pyclustrd.parity.r.session import RResult

TABLE = pd.DataFrame(
    {
        "grade": pd.Categorical(["low", "high", "low"], ["low", "unused", "high"], ordered=True),
        "code": pd.Categorical([10, 2, None], [10, 2]),
        "word": ["b", 'a"); stop("é', "NA"],
        "flag": [True, False, True],
        "count": [1, 2, 3],
    },
    index=["x", "y", "z"],
)


@pytest.fixture
def case(tmp_path, monkeypatch):
    monkeypatch.setattr("pyclustrd.parity.engine.declaration.WRAPPERS", tmp_path)
    (tmp_path / "echo.R").write_text("function(data) list(odata = data)\n")
    return Case("echo", Function("echo", None, None, packages=(), takes_categories=lambda case: True), TABLE)


def test_r_is_given_factors_and_hands_them_back(live_r, case):
    back = case.run_r().unwrap()["odata"]
    levels = {name: list(back[name].cat.categories) for name in TABLE.columns[:3]}
    assert levels == {
        "grade": ["low", "unused", "high"],
        "code": ["10", "2"],
        "word": ['a"); stop("é', "b", "NA"],
    }
    assert [back[name].cat.ordered for name in levels] == [True, False, False]
    assert [list(back[name].cat.codes) for name in levels] == [[0, 2, 0], [0, 1, -1], [1, 0, 2]]
    assert back["flag"].tolist() == TABLE["flag"].tolist()
    pd.testing.assert_series_equal(back["count"], TABLE["count"].astype(float))


def test_the_standalone_script_holds_the_same_table(live_r, case, tmp_path):
    (tmp_path / "same.R").write_text(
        "function(script, data) { eval(parse(text = script)); identical(arguments$data, data) }"
    )
    assert live_r.call(tmp_path / "same.R", {"script": r_script(case), "data": case.r_data}).unwrap() is True


def test_a_stored_input_and_a_recorded_table_keep_their_kinds(case, tmp_path):
    stored = recordings.stored_input(tmp_path / "input.json", lambda: TABLE, "")
    pd.testing.assert_frame_equal(stored, TABLE)
    reordered = case.r_data.assign(grade=TABLE["grade"].cat.as_unordered())
    recordings.write(tmp_path / "case.json", [case], [RResult({"table": reordered})])
    [result] = recordings.read(tmp_path / "case.json", [replace(case, data=stored)], "")
    pd.testing.assert_frame_equal(result.value["table"], reordered)


@pytest.mark.parametrize(
    ("grade", "what"),
    [
        (TABLE["grade"].cat.remove_unused_categories(), "categories"),
        (TABLE["grade"].cat.reorder_categories(["high", "unused", "low"]), "categories"),
        (TABLE["grade"].cat.as_unordered(), "categories"),
        (np.roll(TABLE["grade"].cat.codes, 1), "categories"),
        (TABLE["grade"].array.take([1, 0, 0]), "values"),
    ],
)
def test_a_change_of_categories_makes_a_recording_stale(case, tmp_path, grade, what):
    recordings.write(tmp_path / "case.json", [case], [RResult(1)])
    with pytest.raises(recordings.RecordingError, match=f"the {what} of the data have changed"):
        recordings.read(tmp_path / "case.json", [replace(case, data=TABLE.assign(grade=grade))], "")
