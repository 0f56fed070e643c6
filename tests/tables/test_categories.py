"""Columns read as categories, and a later file read for a fitted model."""

import pytest

SURVEY = "id,brand,x,size\n1,b,1.5,10\n2,None,2.5,2\n3,a,0.5,\n4,b,4,2\n5,NA,1,10\n"


def levels(column):
    return column.cat.categories.tolist()


def test_named_columns_are_categories_in_their_natural_order(read):
    table = read(SURVEY, categorical=["size,brand"], missing="keep")
    assert table.data.columns.tolist() == ["brand", "x", "size"]
    assert levels(table.data.brand) == ["a", "b", "None"]
    assert levels(table.data["size"]) == ["2", "10"]
    assert table.data.brand.cat.codes.tolist() == [1, 2, 0, 1, -1]
    assert table.notes[1] == "As categories: brand, size"
    with pytest.raises(ValueError, match=r"(?s)2 gaps.*'brand' 1, 'size' 1"):
        read(SURVEY, categorical=["size,brand"])


def test_codes_in_categories(read):
    data = read(SURVEY, categorical=["size,brand"], missing_codes=["10", "brand=none"], missing="keep").data
    assert levels(data.brand) == ["a", "b", "NA", "None"]
    assert levels(data["size"]) == ["2"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("Yes|yes|Yes|no| no", ["no", "Yes"]),
        ("aa|Aa|AA|aa", ["aa", "Aa", "AA"]),
        ("2|2.0|02|3+", ["2", "3+"]),
        ("true|FALSE|True", ["FALSE", "TRUE"]),
        ("Q10|Q2|Q2", ["Q2", "Q10"]),
    ],
)
def test_spellings_of_a_category(read, cells, expected):
    content = "x,c\n" + "".join(f"1.5,{cell}\n" for cell in cells.split("|"))
    assert levels(read(content, categorical=["c"]).data.c) == expected


@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize("corner", ["", "name"])
def test_a_table_of_words_alone(read, separator, corner):
    rows = [f"{corner},tea,age", "Al,yes,up to 30 years", "Bo,no,up to 30 years", "(Cy),yes,over 30 years"]
    data = read("\n".join(rows).replace(",", separator), all_categorical=True).data
    assert data.index.tolist() == ["Al", "Bo", "(Cy)"]
    assert data.tea.tolist() == ["yes", "no", "yes"]
    assert levels(data.age) == ["over 30 years", "up to 30 years"]


def test_measurements_do_not_become_categories_unasked(read):
    content = "id,q,r,height\n" + "".join(f"{row},{row % 3},{'ab'[row % 2]},{row}.5\n" for row in range(40))
    with pytest.raises(ValueError, match="'height' has 40 different values"):
        read(content, all_categorical=True)
    data = read(content, all_categorical=True, exclude=["height"]).data
    assert {name: levels(data[name]) for name in data} == {"q": ["0", "1", "2"], "r": ["a", "b"]}


def test_one_row_is_enough_for_a_later_file(read):
    variables = {"2019": None, "brand": ["Zest", "Acme"], "code": None, "gone": None}
    content = "Wave 2\ncode;brand;new;2019;gone;who\n7;ACME;3;2,5;;Al\n"
    table = read(content, variables=variables, missing="keep", row_names="who")
    assert table.data.columns.tolist() == list(variables)
    assert table.data.loc["Al"].tolist()[:3] == [2.5, "Acme", 7]
    assert table.data.gone.isna().all()
    assert levels(table.data.brand) == ["Zest", "Acme"]
    assert table.others.to_dict("list") == {"new": ["3"]}


def test_a_later_file_has_no_roles_guessed(read):
    content = "a,b\n" + "".join(f"{row},{9 - row}\n" for row in range(6))
    data = read(content, variables={"b": ["9"], "a": None}, row_names="absent").data
    assert data.a.tolist() == [0, 1, 2, 3, 4, 5]
    assert levels(data.b) == ["9", "4", "5", "6", "7", "8"]
    with pytest.raises(ValueError, match="the file lacks: c, d; it has a, b"):
        read(content, variables=dict.fromkeys("acd"))
    with pytest.raises(ValueError, match="holds 'x'"):
        read("a,b\nx,1\n", variables=dict.fromkeys("ab"))
