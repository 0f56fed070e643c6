"""What the reader takes as variables, and how it refuses what is wrong or ambiguous."""

import re

import pytest

from pyclustrd import tables

BODY = "n,a,b\np,1.5,7\nq,2.5,3\nr,4.5,9\ns,0.5,3\nt,6.5,1\n"
LONG = "n,a,b\n" + "".join(f"r{row},{row % 7},{row % 5}\n" for row in range(1500))


def with_column(name, cells, first=True):
    lines = zip([name, *cells.split("|")], (line[2:] for line in BODY.splitlines()), strict=True)
    return "".join(f"{cell},{line}\n" if first else f"{line},{cell}\n" for cell, line in lines)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (BODY.replace("2.5", "two"), "row 3 (q), column 'a' holds 'two', which is not a number"),
        (BODY.replace("2.5", ""), "row 3 (q), column 'a' is empty"),
        (BODY.replace("2.5", "inf"), "row 3 (q), column 'a' holds 'inf'"),
        (BODY.replace("1.5,7", "NA,NA"), "row 2 (p), column 'a' holds 'NA'"),
        ("Title\n\n" + BODY.replace("2.5", "?"), "row 5 (q), column 'a' holds '?'"),
        (BODY.replace("2.5", '"2,5"'), "holds '2,5', which is not a number where the decimal mark is '.'"),
        (BODY.replace("2.5", "2.5%"), "holds '2.5%', in another unit"),
        (BODY.replace("2.5", "2,5"), "row 3 has a value, 3, to the right of the last column's name"),
        (BODY.replace("q,", '"q,'), "quote in row 3 is never closed"),
        (BODY.replace("q,", '"q,').replace("s,", 's",'), "quote in row 3 is never closed"),
        (BODY.replace("p,", "Total,"), "row 2 (Total) looks like a total"),
        ("a,b\n1,2,3\n1,5,6\n", "to the right of the last column's name"),
        ("a,b\n1.5,2,3\n2.5,5,6\n", "column 1 has no name"),
        (BODY + "Zambia,,\n", "row 7 (Zambia), column 'a' is empty"),
        (BODY + "Mean,3.1,4.6\n", "give --footer-rows 1"),
        (BODY + ",15.5,23\n", "give --footer-rows 1"),
        (BODY.replace("n,a,b", "n,a,a"), "2 columns are named 'a'"),
        (BODY.replace("n,a,b", "n,,b"), "column 2 has no name"),
        (BODY.replace("n,a,b\n", ""), "may be the header or data"),
        (
            BODY.replace("n,a,b\n", "n,a,b\nunit,kg,m\n"),
            "if this row is not data, see --header-row and --data-row",
        ),
        (with_column("c", "NA|NA|NA|4.5|NA"), "column 'c' holds 'NA'"),
        (with_column("c", "1|2|x|4|9"), "row 4, column 'c' holds 'x'"),
        (with_column("NO", "1.5|2|x|4|9", first=False), "column 'NO' holds 'x'"),
        (with_column("c", "1 kg|2 kg|3 kg|4 kg|5 kg", first=False), "column 'c' holds '1 kg'"),
        (with_column("person", "101|105|230|231|400"), "column 'person' may hold ids"),
        (with_column("person", "5301|1105|9230|2231|4400"), "column 'person' may hold ids"),
        (with_column("c", "3|1|2|5|4", first=False), "column 'c' may hold ids"),
        (with_column("Student number", "33|1|20|5|4", first=False), "may hold ids"),
        (
            "n;a;b\np;1.234;7\nq;12;3\n",
            "row 2, column 'a' holds '1.234', which may be 1.234 or 1234: give --decimal",
        ),
        ('n,a,b\np,"1,234",7\nq,12,3\n', "row 2, column 'a' holds '1,234', which may be 1234 or 1.234"),
        ("n;a;b\np;1,5;7\nq;1.234;3\n", "row 3, column 'a' holds '1.234', which may be"),
        (LONG.replace(",", ";") + "z;1.234;1\n", "row 1502, column 'a' holds '1.234'"),
        (LONG + "z,1,2,3\n", "row 1502 has 4 cells, but the table has 3 columns"),
        (LONG + "z,1,x\n", "row 1502 (z), column 'b' holds 'x'"),
        (BODY.replace("2.5", "2\0.5"), "NUL"),
        ("a\n1,5\n2,5\n", "no row above it names them all"),
        ("Just some words.\nAnd more.\n", "two or more columns of numbers"),
        ("n,a,b\n", "no rows under the header"),
        ("\n\n", "the file is empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read(content)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("code", "NA|NG|NE|nan|null"),
        ("film", "Up|1917|Léon|Heat|Jaws"),
        ("place", "007|012|003|100|020"),
        ("CustomerID", "17|9007199254740993|3|88|40"),
        ("", "3|8|9|20|41"),
        ("year", "2016|2017|2018|2019|2020"),
        ("site", "Plot 1|Plot 2|Plot 3|Plot 4|Plot 5"),
    ],
)
def test_names_and_ids_label_the_rows_as_typed(read, name, cells):
    table = read(with_column(name, cells))
    assert table.data.index.tolist() == cells.split("|")
    assert table.notes == ["Variables (2): a, b", f"Labels, not clustered: {name or '(unnamed)'} (row names)"]


@pytest.mark.parametrize(
    ("name", "cells", "values"),
    [
        ("crime_index", "3|9|1|40|7", [3, 9, 1, 40, 7]),
        ("NO", "3|9|3|40|7", [3, 9, 3, 40, 7]),
        ("member", "TRUE|FALSE|TRUE|TRUE|FALSE", [1, 0, 1, 1, 0]),
        ("share", "5%|0.7%|0|100%|2%", [0.05, 0.007, 0, 1, 0.02]),
        ("votes", '"1,234"|17|"2,000,001"|5|0', [1234, 17, 2000001, 5, 0]),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_these_are_variables(read, name, cells, values, first):
    assert read(with_column(name, cells, first)).data[name].tolist() == values


@pytest.mark.parametrize(
    ("header", "options", "names"),
    [
        ("n,2019,2020,2021\n", {}, ["2019", "2020", "2021"]),
        (",400,410,420\n", {}, ["400", "410", "420"]),
        ("n,400,410,420\n", {"header_row": 1}, ["400", "410", "420"]),
        ("", {"header_row": 0}, ["V2", "V3", "V4"]),
    ],
)
def test_headers_that_are_numbers_or_absent(read, header, options, names):
    table = read(header + "p,1.5,7,2\nq,2.5,3,1\n", **options)
    assert table.data.columns.tolist() == names
    assert table.data.to_numpy().tolist() == [[1.5, 7, 2], [2.5, 3, 1]]


def test_leading_zeros_beside_the_data_are_kept(read):
    content = "id,area,a,post,b\n1,010,1,0123,5\n2,200,4,4567,2\n"
    assert read(content, exclude=["post"]).others.iloc[0].to_dict() == {"area": "010", "post": "0123"}


def test_leading_zeros_far_down_the_first_column_are_kept(read):
    content = (
        "place,a,b\n" + "".join(f"{row + 100},{row % 7},{row % 5}\n" for row in range(200)) + "007,1,2\n"
    )
    assert read(content).data.index[-1] == "007"


def test_a_bare_matrix_keeps_its_first_row(read):
    table = read("  1.5e+00  -7  2\n  2.5e+00   3  1\n")
    assert table.data.to_numpy().tolist() == [[1.5, -7, 2], [2.5, 3, 1]]
    assert "No header" in table.notes[-1]


def test_the_header_of_numpys_savetxt(read):
    assert read("# a b\n1.5 7\n2.5 3\n").data.to_dict("list") == {"a": [1.5, 2.5], "b": [7, 3]}


def test_spaces_in_names_and_after_commas_separate_nothing(read):
    assert read("n, a, b\nPlot 100 x, 315, 7\nPlot 200 y, 44, 3\n").data.a.tolist() == [315, 44]


def test_options_settle_each_doubt(read):
    doubtful = "n;a;b\np;1.234;7\nq;12;3\n"
    assert read(doubtful, decimal="point").data.a.tolist() == [1.234, 12]
    assert read(doubtful, decimal="comma", separator="semicolon").data.a.tolist() == [1234, 12]
    ids = with_column("person", "101|105|230|231|400")
    assert read(ids, row_names="person").data.shape == (5, 2)
    assert read(ids, include=["person"]).data.shape == (5, 3)
    assert len(read(BODY + "Mean,3.1,4.6\n", footer_rows=0).data) == 6
    assert read(BODY + "Mean,3.1,4.6\n", footer_rows=1).notes[-1] == "Skipped row 7 ('Mean') as asked"


def test_choosing_columns(read):
    content = 'n,a,b,"c,d",e,f\np,1,2,3,4,x\nq,5,6,7,8,9\n'
    table = read(content, columns=["e", "a:b"])
    assert table.data.columns.tolist() == ["e", "a", "b"]
    assert table.notes[-1] == "Left out: c,d, f"
    assert read(content, exclude=["c,d", "a,f"]).data.columns.tolist() == ["b", "e"]
    with pytest.raises(ValueError, match="no column 'bb': did you mean 'b'"):
        read(content, columns=["a,bb"])


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("data.xls", "save the table as"),
        ("data.xlsx", "not an Excel workbook"),
        ("data.rds", "not a file of R data"),
    ],
)
def test_a_file_that_is_not_what_its_name_says(read, name, message):
    with pytest.raises(ValueError, match=message):
        read(BODY, name)


def test_a_file_past_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setitem(tables.MAX_MEGABYTES, "text", 0)
    with pytest.raises(ValueError, match="past the limit"):
        read("\0")


@pytest.mark.parametrize(
    "row",
    [
        *("x,1,2,3", '"x,y",-1,+2, 3', "#x,1,2,3", "é,1,007,3", "NA,1,2,3", '"x\ny",1,2,3', '"a""b",1,"2",3'),
        *(
            "x,2.5,2,3",
            "x,1e2,2,3",
            "x,3000000000,2,3",
            "x,,2,3",
            "x,NA,2,3",
            "x,1_0,2,3",
            "x,1,2",
            "x,1,2,3,4",
        ),
        *(",1,2,3", ' "x",1,2,3', "", ",,,", "\nx,1,2,oops"),
    ],
)
def test_the_quick_reading_of_whole_numbers_is_the_usual_one(read, monkeypatch, row):
    lines = [f"r{number},{number % 5},{number % 3},{number % 7}" for number in range(150)]

    def outcome():
        try:
            table = read("\n".join(["name,a,b,c", *lines[:140], row, *lines[140:]]), missing="keep")
        except ValueError as error:
            return str(error)
        return table.data.to_csv(), table.labels.to_csv(), table.notes

    results, quick = [], tables.cells.Body.whole_numbers
    monkeypatch.setattr(tables.cells.Body, "whole_numbers", lambda *_: None)
    usual = outcome()
    monkeypatch.setattr(
        tables.cells.Body, "whole_numbers", lambda *a: results.append(quick(*a)) or results[-1]
    )
    assert outcome() == usual
    assert results[0] is not None or row != "x,1,2,3"
