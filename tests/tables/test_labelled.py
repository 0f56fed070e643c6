"""SPSS and Stata files."""

import sys
from contextlib import nullcontext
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


PLAIN = pd.DataFrame({"a": [1.5, 2, 4], "b": [3.0, 1, 2]})
SCALE = {1: "Never", 2: "Sometimes", 3: "Always"}


@pytest.fixture
def save(tmp_path):
    def save(columns, suffix="sav", **about):
        write = getattr(pytest.importorskip("pyreadstat"), f"write_{suffix}")
        write(PLAIN.assign(**columns), str(path := tmp_path / f"wave.{suffix}"), **about)
        return path

    return save


@pytest.mark.parametrize(
    ("display", "value", "text"),
    [
        *((display, 22000, "2020-03-26") for display in ["%td", "%tdnn/dd/CCYY", "%-td", "%dD_m_Y"]),
        ("%tcHH:MM", 1_900_000_000_000, "2020-03-16 17:46:40"),
        ("%tm", 722, "2020m3"),
        ("%tq", -1, "1959q4"),
        ("%ty", 2020, "2020"),
        *((display, 13_799_980_800, "2020-02-02") for display in ["DATE9", "ADATE10", "MOYR8", "QYR8"]),
        ("DATETIME20", 13_800_000_000, "2020-02-02 05:20:00"),
        ("TIME8", 3725, "01:02:05"),
        ("WKDAY3", 2, "2"),
    ],
)
def test_a_date_in_any_display_format_is_a_label(save, display, value, text):
    path = save(
        {"when": [value, nan, value]}, "dta" if "%" in display else "sav", variable_format={"when": display}
    )
    table = read_table(path, words_categorical=True)
    assert (list(table.data), table.labels["when"].tolist()) == (["a", "b"], [text, "", text])


@pytest.mark.parametrize("suffix", ["sav", "dta"])
def test_codes_that_are_labelled_as_no_answer_are_asked_about_once(save, suffix):
    labels = {"q": {**SCALE, 8: "(VOL) Don't know"}, "r": {**SCALE, -1: "Not asked"}, "s": {8: "Daily"}}
    path = save({"q": [1, 8, 3], "r": [-1, 2, 3], "s": [8, 1, 2]}, suffix, variable_value_labels=labels)
    with pytest.raises(
        ValueError, match=r"-1 'Not asked' may .*'q' 1, 'r' 1\): give --missing-codes labelled if"
    ):
        read_table(path)
    for codes in (["labelled"], ["not asked", "q=8"]):
        gaps = read_table(path, missing_codes=codes, missing="keep").data.isna().sum()
        assert gaps[["q", "r", "s"]].tolist() == [1, 1, 0]
    assert read_table(path, missing_codes=["none"]).data.q.max() == 8


def test_a_declared_code_is_copied_and_is_inherited(save, read):
    declared = {name: [{"lo": 7, "hi": 9}] for name in ("q", "age")}
    table = read_table(
        save({"q": [1, 8, 3], "age": [30, 9, 41]}, missing_ranges=declared), exclude=["age"], missing="keep"
    )
    assert (table.others.age.tolist(), table.passive.age.count()) == (["30", "9", "41"], 2)
    assert read("a,b,q\n1,2,8\n", variables=table.questions, missing="keep").data.q.isna().all()


def test_the_encoding_can_be_named(save):
    path = save({"town": ["Gxxteborg", "A", "B"]})
    path.write_bytes(
        path.read_bytes()
        .replace(b"Gxxteborg", "Gööteborg".encode("cp1252").ljust(9))
        .replace(b"Gxx", b"G\xf6\xf6")
    )
    with pytest.raises(ValueError, match="--encoding"):
        read_table(path)
    assert read_table(path, encoding="latin-1").data.index[0] == "Gööteborg"


@pytest.mark.parametrize("categorical", [[], ["q"]])
def test_a_later_file_may_have_the_codes_or_the_labels(save, read, categorical):
    first = read_table(save({"q": [3, 1, 2]}, variable_value_labels={"q": SCALE}), categorical=categorical)
    for cells in (["3", "1.0"], ["Always", "never"]):
        later = read("a,b,q\n1,1,{}\n2,2,{}\n".format(*cells), variables=first.questions)
        assert later.data.q.tolist() == first.data.q.tolist()[:2]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ({1: "Always", 2: "Sometimes", 3: "Never"}, "1 is 'Always' and was 'Never'"),
        ({1: "Never", 2: "Sometimes", 3: "Often", 4: "Always"}, "3 is 'Often' and was 'Always'"),
        ({1: "Never", 5: "Always"}, "5 is 'Always' and had another code"),
        ({1: "NEVER.", 2: "Some times", 3: "always"}, None),
    ],
)
def test_labels_that_have_changed_their_meaning(save, labels, message):
    questions = read_table(save({"q": [3, 1, 2]}, variable_value_labels={"q": SCALE})).questions
    with pytest.raises(ValueError, match=message) if message else nullcontext():
        read_table(save({"q": [1, 1, 2]}, variable_value_labels={"q": labels}), variables=questions)


def test_categories_go_by_their_labels_but_a_missing_code_may_not_change(save):
    path = save({"q": [3, 1, 9]}, variable_value_labels={"q": {**SCALE, 9: "Refused"}})
    questions = read_table(path, categorical=["q"], missing_codes=[9], missing="keep").questions
    path = save({"q": [3, 1, 1]}, variable_value_labels={"q": {1: "Always", 3: "Never"}})
    assert read_table(path, variables=questions).data.q.tolist() == ["Never", "Always", "Always"]
    with pytest.raises(ValueError, match="9 is 'Other' and was 'Refused'"):
        read_table(
            save({"q": [3, 1, 9]}, variable_value_labels={"q": {**SCALE, 9: "Other"}}), variables=questions
        )


def test_which_labels_mean_no_answer(save):
    gaps = ["[DO NOT READ] Don\u2019t know", "-9. Refused", "DK/Ref", "do_not_know", "Other/No answer", "N/A"]
    answers = [
        "Baptist, dk which",
        "Just don't know enough yet",
        "DK - Denmark",
        "Reformed",
        "Missing a limb",
    ]
    labels = {"q": dict(enumerate(gaps + answers))}
    table = read_table(save({"q": [6, 7, 8]}, variable_value_labels=labels), missing_codes=["labelled"])
    assert table.questions["q"].codes == list("012345")


@pytest.mark.parametrize(("labels", "n_gaps"), [({1: "Yes", 2: "No"}, 1), ({0: "Off", 1: "On"}, 0)])
def test_a_question_with_other_answers_is_no_tick_box(save, labels, n_gaps):
    table = read_table(save({"q": [1, nan, 1]}, variable_value_labels={"q": labels}), missing="keep")
    assert table.data.q.isna().sum() == n_gaps
