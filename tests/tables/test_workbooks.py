"""Workbooks that are strict, damaged, or have rows hidden."""

from zipfile import ZipFile

import openpyxl
import pytest

from pyclustrd.tables import read_table

COLUMNS = {"Use - bus": [1.5, 2, 7], "Use - car": [4, 0.1, 3]}
STRICT = {
    "schemas.openxmlformats.org/spreadsheetml/2006/main": "purl.oclc.org/ooxml/spreadsheetml/main",
    "schemas.openxmlformats.org/officeDocument/2006/rel": "purl.oclc.org/ooxml/officeDocument/rel",
}


@pytest.fixture
def path(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("old", 0).sheet_state = "hidden"
    book["old"].append(["a", "b"])
    book["old"].row_dimensions[3].hidden = True
    sheet = book["Sheet"]
    for row in [["id", "Use"], [None, "bus", "car"], *zip([7, 8, 9], *COLUMNS.values(), strict=True)]:
        sheet.append(row)
    sheet.merge_cells("B1:C1")
    for number in (4, 5, 20):
        sheet.row_dimensions[number].hidden = True
    book.save(path := tmp_path / "data.xlsx")
    return path


def rewrite(path, replacements):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for old, new in replacements.items():
        assert any(old in part for part in parts.values())
        parts = {name: part.replace(old, new) for name, part in parts.items()}
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)


@pytest.mark.parametrize(
    "replacements", [{}, STRICT, {'ref="A1:C5"': 'ref="A1"'}], ids=["usual", "strict", "size"]
)
def test_hidden_rows_are_read_and_counted(path, replacements):
    rewrite(path, replacements)
    table = read_table(path)
    assert table.data.to_dict("list") == COLUMNS
    assert table.data.index.tolist() == ["7", "8", "9"]
    assert table.notes[-1] == "Read like the rest: 2 hidden rows"


@pytest.mark.parametrize(
    "replacements",
    [{"</sheetData>": ""}, {"<sheets>": "<sheets"}, {'r="B3"': 'r="3B"'}, {"<v>1.5</v>": "<v>x</v>"}],
    ids=str,
)
def test_a_damaged_workbook_is_refused(path, replacements):
    rewrite(path, replacements)
    with pytest.raises(ValueError, match="damaged"):
        read_table(path)


def test_a_stray_cell_in_the_far_corner_is_refused_unread(path):
    book = openpyxl.load_workbook(path)
    book["Sheet"]["XFD1000000"] = 1
    book.save(path)
    with pytest.raises(ValueError, match="limit of 100,000,000 cells"):
        read_table(path)


@pytest.mark.parametrize("error", ["#SPILL!", "#CALC!", "#GETTING_DATA", "#DIV/0!"])
def test_an_error_cell_is_a_gap(path, error):
    rewrite(path, {'t="n"><v>1.5</v>': f't="e"><v>{error}</v>'})
    assert read_table(path, missing="keep").data.isna().sum().tolist() == [1, 0]
