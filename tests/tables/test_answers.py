"""Columns that are answers despite their looks, and spellings that are one answer or two."""

import pandas as pd
import pytest


def survey(**columns):
    return pd.DataFrame({"a": [1.5, 2, 4, 3] * 6, "b": [2, 1, 5] * 8, **columns}).to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "cells", "is_variable"),
    [
        ("partyId", [1, 2, 3, 4] * 6, True),
        ("dress_code", [1, 2, None, 99] * 6, True),
        ("household_id", [1, 2, 3, 4] * 6, False),
        ("zip_code", [1, 2, 3, 4] * 6, False),
        ("area_code", [212, 415] * 12, False),
        ("shop_id", [*range(1, 13), *range(7, 19)], False),
        ("padded", ["01", "02", "05"] * 8, True),
        ("post", ["0123", "4567"] * 12, False),
    ],
)
def test_a_column_named_like_an_id_is_an_answer_on_a_short_scale(read, name, cells, is_variable):
    assert (name in read(survey(**{name: cells}), missing="keep", missing_codes=[99]).data) == is_variable


def test_such_a_column_can_be_passive_or_hold_words(read):
    content = survey(partyId=[1, 2] * 12, dress_code=["smart", "casual"] * 12, household_id=["A", "B"] * 12)
    assert list(read(content, exclude=["partyId"]).passive) == ["partyId", "dress_code"]
    assert list(read(content, words_categorical=True).data) == ["a", "b", "partyId", "dress_code"]


def test_all_the_columns_that_may_be_ids_are_asked_about_together(read):
    with pytest.raises(ValueError, match="--exclude 'obs,key'"):
        read(survey(obs=range(0, 48, 2), key=range(0, 72, 3)))


@pytest.mark.parametrize(("mark", "other"), [("X", "x"), ("Tea", "Tea"), ("1", "1"), ("\u2713", "\u2713")])
def test_a_tick_box_has_two_levels(read, mark, other):
    table = read(survey(tea=[mark, None, other, mark] * 6), categorical=["tea"])
    assert table.data.tea.tolist()[:3] == [mark, "(not ticked)", mark]
    assert "Tick boxes, in which an empty cell is an answer: tea" in table.notes


def test_a_tick_box_of_numbers_is_zero_where_empty_and_is_inherited(read):
    first = read(survey(tea=[1, None] * 12, full=[1, 2] * 12))
    assert first.data.tea.tolist()[:2] == [1, 0]
    later = read("a,b,tea,full\n1,2,,1\n3,4,,\n,,,\n2,2,,1\n", variables=first.questions, missing="keep")
    assert later.data.tea.tolist() == [0, 0, 0]
    assert later.data.full.isna().tolist() == [False, True, False]


def test_an_empty_box_is_no_answer_from_someone_who_answered_nothing(read):
    table = read("id,a,tea\nA,1.5,1\nB,2,\nC,,\nD,,1\n", missing="impute")
    assert table.data.tea.to_dict() == {"A": 1, "B": 0, "D": 1}
    assert read("id,tea,milk\nA,1,\nB,,1\nC,,\n").data.loc["C"].tolist() == [0, 0]


@pytest.mark.parametrize("cells", [[2020, None], [0, None], [2.5, None]], ids=str)
def test_a_constant_with_gaps_is_no_tick_box(read, cells):
    with pytest.raises(ValueError, match="12 gaps"):
        read(survey(year=cells * 12))


def test_spellings_that_become_one_level_are_said(read):
    cells = ["3.1", "3.10", "2", "2.0", "Yes", "Yes", "yes", "4.50"]
    table = read(survey(item=cells * 3), categorical=["item"])
    assert table.data.item.cat.categories.tolist() == ["2", "3.1", "3.10", "4.5", "Yes"]
    assert "Spellings read as one category: item '2' = '2.0', item 'Yes' = 'yes'" in table.notes
    later = read("a;b;item\n1;1;3,10\n1;2;4,50\n", variables=table.questions)
    assert later.data.item.tolist() == ["3.10", "4.5"]


def test_constant_variables_are_left_out_before_and_after_rows_are_dropped(read):
    content = survey(year=[2020] + [None] * 23, rare=[7] + [1] * 23, c=[None] + [1, 2, 3] * 7 + [1, 2])
    table = read(content, missing="drop", skip_constant=True)
    assert (list(table.data), len(table.data), list(table.others)) == (["a", "b", "c"], 23, ["year", "rare"])
    assert "Left out, for having one value or none: year, rare" in table.notes


def test_none_can_be_the_mark_of_a_tick_box(read):
    content = survey(pie=["None", None] * 12)
    assert read(content, words_categorical=True).data.pie.tolist()[:2] == ["None", "(not ticked)"]
    assert "pie" not in read(content).data


def test_a_later_wave_may_leave_a_box_of_words_empty(read):
    first = read(survey(tea=["X", None] * 12), categorical=["tea"])
    for cell, level in [("", "(not ticked)"), ("x", "X")]:
        assert read(f"a,b,tea\n1,2,{cell}\n", variables=first.questions).data.tea.tolist() == [level]
