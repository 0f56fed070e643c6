"""Tables as survey tools and statistical offices export them."""

import re

import numpy as np
import pytest

ANSWERS = "501177,4,5,1,2\n508213,5,3,3,2\n508213,1,2,5,4\n"
VALUES = [[4, 5, 1, 2], [5, 3, 3, 2], [1, 2, 5, 4]]
IMPORT_IDS = [f'"{{""ImportId"":""QID{number}""}}"' for number in range(5)]
SHORT = ["q1", "q2", "q3", "q4"]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ('id,q1,q2,q3,q4\nYour id,Bus?,"Tram\nor not?",Bike?,Car?\n', SHORT),
        ("id,q1,q2,q3,q4\nId,Bus?,Tram?,Bike?,Car?\n" + ",".join(IMPORT_IDS) + "\n", SHORT),
        ("id,q1,q2,q3,q4\n,km,km,%,-\n", SHORT),
        ("id,q1,q2,q3,q4\n,-,-,-,-\n", SHORT),
        ("id,2019,2018,2017,2016\n", ["2019", "2018", "2017", "2016"]),
        ("id,Use,,Like,\n,bus,car,bus,car\n", ["Use - bus", "Use - car", "Like - bus", "Like - car"]),
        ("id,Use,,,\n,bus,car,tram,bike\n", ["Use - bus", "Use - car", "Use - tram", "Use - bike"]),
        ("id,Age,Use,,\n,,bus,car,tram\n", ["Age", "Use - bus", "Use - car", "Use - tram"]),
        ("id,Use,Use,Like,Like\n,a,b,a,b\n", ["Use - a", "Use - b", "Like - a", "Like - b"]),
        ("id,In,,Out,\n,2019,2020,2019,2020\n", ["In - 2019", "In - 2020", "Out - 2019", "Out - 2020"]),
        ("Title\n\n,A,,B,\n,x,,x,\nid,m,f,m,f\n", ["A - x - m", "A - x - f", "B - x - m", "B - x - f"]),
        ("Source,Us,2020\nUnit,km,all\n\nid,2016,2017,2018,2019\n", ["2016", "2017", "2018", "2019"]),
    ],
)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_headers_of_several_rows(read, header, names, separator):
    data = read((header + ANSWERS).replace(",", separator)).data
    assert data.columns.tolist() == names
    assert data.to_numpy().tolist() == VALUES


def test_the_questions_are_kept_and_the_summary_names_their_row(read):
    table = read("id,q1,q2,q3,q4\nYour id,Bus?,Tram?,Bike?,Car?\n" + ANSWERS)
    assert table.descriptions["q2"] == "Tram?"
    assert table.notes[-1] == "Skipped row 2 ('Your id Bus? Tram? Bike? Car?') under the header"


@pytest.mark.parametrize("first", ["Ann,refused,unsure", "Ann,two,", "R0,refused,unsure", "R0,skip,skip"])
def test_a_first_row_of_words_is_not_dropped_as_a_header(read, first):
    names = ["R1", "R2"] if first[0] == "R" else ["Bo", "Cy"]
    content = f"who,a,b\n{first}\n{names[0]},1,2\n{names[1]},4,3\n"
    with pytest.raises(ValueError, match="--data-row"):
        read(content)
    assert len(read(content, data_row=3).data) == 2


def test_a_second_header_row_over_words_is_a_doubt(read):
    content = "a,b,c\nTea?,Milk?,Sugar?\n" + "yes,no,yes\nno,no,yes\nno,yes,no\n" * 3
    with pytest.raises(ValueError, match=r"row 2 .* may belong to the header"):
        read(content, all_categorical=True)
    assert read(content, all_categorical=True, data_row=3).data.shape == (9, 3)


@pytest.mark.parametrize("quote", ['"', ""])
def test_a_preamble_over_years_that_are_mostly_empty(read, quote):
    rows = [["Source", "Our office"], [], ["Updated", "2021-05-01"], [], ["Land", "What", 2001, 2002, 2003]]
    rows += [[f"Land {n}", f"People of {n} to 64 years per 1000", "", "", ""] for n in range(10, 30)]
    rows += [["Last", "People of 15 or more", "", 2.5, 7.25]]
    content = "".join("".join(f"{quote}{cell}{quote}," for cell in row) + "\n" for row in rows)
    table = read(content, missing="keep")
    assert table.data.shape == (21, 2)
    assert table.data.dropna().to_dict("index") == {"Last": {"2002": 2.5, "2003": 7.25}}
    assert "No values, so not variables: 2001" in table.notes


def test_years_over_a_value_that_could_be_one(read):
    assert read("n,2001,2002,2003\np,1,5,8\nq,2,1999,6\n").data.columns.tolist() == ["2001", "2002", "2003"]


def test_flags_and_the_marks_of_gaps(read):
    content = "unit,geo\t2001 \t2002 \nA,X\t: \t1.5 bep\nA,Y\t7 p\t: c\nA,Z\t***\t2.5*\nA,W\t-3 (e)\t..\n"
    table = read(content, missing="keep")
    np.testing.assert_array_equal(table.data.T, [[np.nan, 7, np.nan, -3], [1.5, np.nan, 2.5, np.nan]])
    assert table.notes[-1] == "Flags after numbers, ignored: 2001 2, 2002 2"


@pytest.mark.parametrize("unit", ["m", "k", "bn", "kg", "usd", "sec", "B", "in"])
def test_a_unit_or_a_multiplier_is_no_flag(read, unit):
    with pytest.raises(ValueError, match=re.escape(f"holds '2 {unit}'")):
        read(f"n,a,b\np,1,5\nq,2 {unit},6\nr,9,1\n")


def test_free_text_with_a_number_in_it_is_a_label(read):
    table = read("a,b,other\n1,2,tea\n3,4,\n1,6,7\n7,8,a dog\n1,1,why\n")
    assert table.labels["other"].tolist() == ["tea", "", "7", "a dog", "why"]


def test_a_long_footer(read):
    assert read("n;a;b\np;1;5\nq;2;6\n______\n" + "some words\n" * 30).data.shape == (2, 2)


def test_answers_in_words_under_groups_of_questions(read):
    answers = "".join(f"{'AB'[row % 2]},yes,no,{'yes' if row % 3 else 'no'},no\n" for row in range(9))
    table = read(f",Pay,Pay,Work,Work\nTeam,Fair?,Clear?,Fun?,Safe?\n{answers}", all_categorical=True)
    assert table.data.columns.tolist() == [
        "Team",
        "Pay - Fair?",
        "Pay - Clear?",
        "Work - Fun?",
        "Work - Safe?",
    ]
    assert len(table.data) == 9


def test_an_id_in_one_word_is_no_variable(read):
    assert read("a,CASEID,respid,lipid\n1,13,7,4\n2,30,9,4\n2,30,7,8\n").data.columns.tolist() == [
        "a",
        "lipid",
    ]
