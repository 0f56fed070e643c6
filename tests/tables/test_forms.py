"""One table, saved in many ways, must give the same float64 values."""

import csv
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyclustrd.core.resources import FIXTURES
from pyclustrd.tables import numbers, read_table

CLEAN = (FIXTURES / "thesis" / "economies.csv").read_text("utf-8")
HEADER, *ROWS = csv.reader(CLEAN.splitlines())
VALUES = np.array([[float(cell) for cell in row[2:]] for row in ROWS])
FRAME = pd.DataFrame([row[:2] for row in ROWS], columns=HEADER[:2]).join(
    pd.DataFrame(VALUES, columns=HEADER[2:])
)
INDEXED, FROM_ONE = FRAME.set_index("code"), FRAME.set_axis(FRAME.index + 1)
R_QUOTES = {"quoting": csv.QUOTE_NONNUMERIC}
EMPTY_ROW = "," * 13 + "\n"


def text(frame, **options):
    return frame.to_csv(lineterminator="\n", **options)


FORMS = {
    "clean": CLEAN,
    "write.csv": text(INDEXED.rename_axis(None), **R_QUOTES),
    "write.csv, numbered": text(FROM_ONE, **R_QUOTES),
    "write.csv, read and written again": text(FROM_ONE.reset_index(names="X").set_axis(FROM_ONE.index)),
    "write.csv2": text(FROM_ONE, sep=";", decimal=","),
    "write.table": text(INDEXED, sep=" ", index_label=False, **R_QUOTES),
    "write.table, numbered": text(FROM_ONE, sep=" ", index_label=False, **R_QUOTES),
    "write.table with tabs": text(FROM_ONE, sep="\t", index_label=False),
    "pandas index": text(FRAME),
    "pandas index, twice": text(FRAME.reset_index(names="Unnamed: 0")),
    "row numbers under any name": text(FROM_ONE, index_label="Nummer"),
    "ids in the last column": text(FRAME.assign(economy_id=np.arange(77)[::-1] * 7), index=False),
    "tabs": text(INDEXED, sep="\t"),
    "pipes": text(INDEXED, sep="|"),
    "semicolons with points": text(INDEXED, sep=";"),
    "quoted decimal commas": text(INDEXED, decimal=","),
    "all quoted": text(INDEXED, quoting=csv.QUOTE_ALL),
    "exponents": text(INDEXED, float_format="%.6E"),
    "17 digits": text(INDEXED, float_format="%.17g"),
    "currency": text(INDEXED, float_format="$%.2f"),
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "sep= line": "sep=;\n" + text(INDEXED, sep=";", decimal=","),
    "spaces after commas": CLEAN.replace(",", ", "),
    "spaces around commas": CLEAN.replace(",", " , "),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "empty rows": EMPTY_ROW + CLEAN.replace("\nBRA", f"\n{EMPTY_ROW}  \nBRA") + EMPTY_ROW * 3,
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator after each row of data": CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
    "title": "Economies, June 2020\nSource: Numbeo\n\n" + CLEAN,
    "title from Excel": f'"Economies\nin 2020"{EMPTY_ROW}Year,2020\n{EMPTY_ROW}' + CLEAN,
    "comments": "# exported, with, a, great, many, commas, in, the, line\n" + CLEAN + "# 77 rows\n",
    "footnote": CLEAN + "\nIndices from Numbeo\nSource: the thesis, Appendix D\n",
    "total": CLEAN + ",".join(["Total", "", *(f"{total:.2f}" for total in VALUES.sum(axis=0))]),
}


def assert_is_the_clean_table(table):
    assert table.data.columns.tolist() == HEADER[2:]
    assert table.data.index.tolist() == FRAME.code.tolist()
    assert table.data.to_numpy().tobytes() == VALUES.tobytes()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(form, tmp_path):
    (path := tmp_path / "data.csv").write_bytes(FORMS[form].encode())
    assert_is_the_clean_table(read_table(path))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_other_encodings_are_named_and_never_guessed(encoding, tmp_path):
    (path := tmp_path / "data.csv").write_text(CLEAN.replace("Argentina", "Côte d'Ivoire"), encoding)
    with pytest.raises(ValueError, match="--encoding"):
        read_table(path)
    table = read_table(path, encoding=encoding)
    assert_is_the_clean_table(table)
    assert table.labels.country.iloc[0] == "Côte d'Ivoire"


@pytest.mark.parametrize(
    "options", [{"index": False}, {"index": True}, {"index": False, "startrow": 3, "startcol": 2}], ids=str
)
def test_workbook(options, tmp_path):
    FRAME.to_excel(path := tmp_path / "data.xlsx", **options)
    assert_is_the_clean_table(read_table(path))


def test_workbook_with_a_title_dates_numbers_as_text_and_more_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.create_sheet("blank")
    for row in [["Economies"], [], [*HEADER, "when"], *([*row, pd.Timestamp("2020-06-01")] for row in ROWS)]:
        book.active.append(row)
    book.save(path := tmp_path / "data.xlsx")
    assert_is_the_clean_table(table := read_table(path))
    assert table.labels["when"].iloc[0] == "2020-06-01"
    book.create_sheet("notes").append(["About"])
    book.save(path)
    with pytest.raises(
        ValueError, match=re.escape("several sheets ('Sheet', 'notes'): choose one with --sheet")
    ):
        read_table(path)
    assert_is_the_clean_table(read_table(path, sheet="Sheet"))


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("frame.rds", None),
        ("matrix.rds", None),
        ("tibble.rds", None),
        ("two.rda", "frame"),
        ("two.rda", "matrix"),
    ],
)
def test_files_saved_by_r(file, name):
    table = read_table(FIXTURES / "tables" / file, sheet=name)
    assert table.data.index.tolist() == ["NA", "CI", "ST"]
    assert table.data.to_dict("list") == {"área": [0.1, 1 / 3, -2e-30], "count": [7, 2, 4]}


def test_r_factors_and_dates_are_labels_and_r_gaps_are_errors():
    labels = read_table(FIXTURES / "tables" / "frame.rds").labels
    assert labels.iloc[0].to_dict() == {"group": "2", "day": "2020-06-01", "name": "Namibia"}
    with pytest.raises(ValueError, match=r"row 2 \(CI\), column 'count' is empty"):
        read_table(FIXTURES / "tables" / "gap.rds")
    with pytest.raises(ValueError, match=r"several objects \('frame', 'matrix'\)"):
        read_table(FIXTURES / "tables" / "two.rda")


@pytest.mark.parametrize(
    ("cell", "mark", "value"),
    [
        ("1,234,567.5", ".", 1234567.5),
        ("1.234.567,5", ",", 1234567.5),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("\u22120,5", ",", -0.5),
        ("(1,200)", ".", -1200),
        ("-$3", ".", -3),
        ("3,50 €", ",", 3.5),
        ("0.7%", ".", 0.007),
        ("5.", ".", 5),
        ("\uff0d\uff13\uff0e\uff15", ".", -3.5),
        *(
            (cell, ".", None)
            for cell in ["1,23", "0,123", "(5", "--5", "1 2", "1_0", "10²", ".", "", "inf", "5,"]
        ),
    ],
)
def test_spellings_of_a_number(cell, mark, value):
    assert numbers.parse(cell, mark) == value


@settings(max_examples=40, derandomize=True, database=None, deadline=None)
@given(
    seed=st.integers(0, 1000),
    spelling=st.sampled_from(["%.3f", "%.11f", "%.14f", "%.17g", "%.4e"]),
    power=st.integers(-30, 3),
    marks=st.sampled_from([",.", ";,", "\t.", ",,"]),
)
def test_every_number_is_rounded_as_float_rounds_it(tmp_path_factory, seed, spelling, power, marks):
    values = np.random.default_rng(seed).normal(size=(30, 3)) * 10.0 ** (power if spelling[-1] != "f" else 1)
    path = tmp_path_factory.mktemp("numbers") / "data.csv"
    frame = pd.DataFrame(values, columns=list("abc"))
    frame.to_csv(path, index=False, sep=marks[0], decimal=marks[1], float_format=spelling)
    assert read_table(path).data.to_numpy().tolist() == [[float(spelling % x) for x in row] for row in values]
