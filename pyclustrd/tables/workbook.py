"""Excel's .xlsx files."""

import warnings
from contextlib import closing
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import openpyxl
import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.sheet import HEAD_ROWS, Sheet, choose, find_header, under_header


def read(path: Path, sheet: str | None, mark: str | None, header_row: int | None) -> Sheet:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            rows = _rows(path, sheet)
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise ValueError(f"this is not an Excel workbook, or it is damaged ({error})") from None
    used = [at for at, row in enumerate(rows) if any(cell is not None for cell in row)]
    head = rows[: used[: HEAD_ROWS + (header_row or 0)][-1] + 1] if used else []
    width = max(map(len, rows), default=0)
    texts = [["" if cell is None else str(cell) for cell in row] + [""] * (width - len(row)) for row in head]
    header = find_header(texts, header_row)
    skip = header.rows_above_data
    cells = pd.DataFrame(rows[skip:], index=range(skip + 1, len(rows) + 1)).reindex(columns=range(width))
    typed = cells.select_dtypes(exclude=np.number).itertuples(name=None)
    words = ((number, (cell for cell in row if isinstance(cell, str))) for number, *row in typed)
    return under_header(header, cells, mark or numbers.decimal_mark(words, point_is_usual=False))


def _rows(path: Path, wanted: str | None) -> list[list[Any]]:
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # some writers state too small a size, which would drop rows
        filled = [
            sheet.title
            for sheet in book.worksheets
            if (wanted or sheet.sheet_state == "visible") and any(map(any, sheet.values))
        ]
        return [list(map(_cell, row)) for row in book[choose("sheet", filled, wanted)].values]


def _cell(value: Any) -> Any:
    if value is None or type(value) in (int, float):
        return value
    return str(value).strip().removesuffix(" 00:00:00") or None
