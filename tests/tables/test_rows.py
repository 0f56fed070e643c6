"""Whatever is dropped is said, and the other rows keep their numbers."""

import io

import pandas as pd
import pytest

from pyclustrd.tables import read_table

BODY = "n,a,b\np,1.5,7\nq,2.5,3\nr,4.5,9\ns,0.5,3\nt,6.5,1\n"


def test_rows_are_numbered_as_r_and_pandas_number_them(read):
    content = "a,b\n,\n1.5,2\n\n2.5,1\n,\n4,4\n"
    table, theirs = read(f"Title\n{content}"), pd.read_csv(io.StringIO(content)).dropna()
    assert table.data.index.tolist() == (theirs.index + 1).tolist() == [2, 3, 5]
    assert table.notes[-2:] == ["Skipped row 1 ('Title') above the table", "Skipped 3 rows: 3, 5, 7 as empty"]


def test_an_empty_row_of_a_workbook_keeps_its_place(tmp_path):
    pd.DataFrame({"a": [1.5, None, 2], "b": [1, None, 3]}).to_excel(tmp_path / "a.xlsx", index=False)
    table = read_table(tmp_path / "a.xlsx")
    assert (table.data.index.tolist(), table.notes[-1]) == ([1, 3], "Skipped row 3 as empty")


@pytest.mark.parametrize(
    ("content", "options", "note"),
    [
        ("x,0,0\n" + BODY, {"header_row": 2}, "row 1 ('x 0 0') above the table"),
        ("# made today\n" + BODY, {}, "row 1 ('# made today') above the table"),
        (BODY, {"data_row": 3}, "row 2 ('p 1.5 7') under the header"),
        (BODY + "# 5 rows\n", {}, "row 7 ('# 5 rows') as a footnote"),
        (BODY + "Total,15.5,23\n", {}, "row 7 ('Total') as the total of the rows above"),
    ],
)
def test_a_skipped_row_is_named(read, content, options, note):
    assert read(content, **options).notes[-1] == f"Skipped {note}"


@pytest.mark.parametrize(
    "names",
    [
        "Mean|SD",
        "M|SD",
        "N|Mean|Std. Deviation|Skewness",
        "count|mean|std|min|25%|max",
        "Median",
        "Mean (all)",
    ],
)
@pytest.mark.parametrize("note", ["", "Source: our panel\n"])
def test_closing_statistics_are_asked_about_once(read, names, note):
    content = BODY + "".join(f"{name},3.1,2.5\n" for name in names.split("|")) + note
    count = len(names.split("|")) + bool(note)
    with pytest.raises(ValueError, match=f"row 7 .* give --footer-rows {count} to end the table"):
        read(content)
    assert read(content, footer_rows=count).data.index.tolist() == list("pqrst")


@pytest.mark.parametrize("name", ["SD", "Max", "Meander"])
def test_a_name_is_no_statistic(read, name):
    assert read(f"{BODY}{name},3.1,2.5\n").data.index[-1] == name


def test_percentages_are_no_quartiles(read):
    assert len(read("a,b\n5%,1\n25%,2\n50%,4\n75%,1\n").data) == 4


def test_a_row_without_an_answer_is_not_filled(read):
    table = read(BODY + "u,,\nv,99,NA\nw,1,\n", missing="impute", missing_codes=[99])
    assert table.data.index.tolist() == list("pqrstw")
    assert (table.n_filled, table.kept.tolist()[4:]) == (1, [True, False, False, True])
    assert "No answer at all, and so no cluster: 2 rows (u, v)" in table.notes
