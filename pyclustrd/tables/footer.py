"""Rows that are not data: footnotes and totals."""

import re

import numpy as np

from pyclustrd.tables.columns import Column
from pyclustrd.tables.numbers import is_number
from pyclustrd.tables.sheet import Sheet

_FOOTNOTE = re.compile(r"[#*(\u00a9]|[\W_]{3,}$|.*: |(source|note|generated|exported|end of)", re.IGNORECASE)
_AGGREGATE = re.compile(
    r"((grand|sub) ?)?(totals?|totaal|totale|sum|summe|gesamt|mean|average|all):?", re.IGNORECASE
)
_TOTALS = [
    case(name) for name in ("total", "subtotal", "grand total") for case in (str.lower, str.title, str.upper)
]
_COLUMNS_SUMMED = 10
_LONGEST_FOOTER = 100


def trim(sheet: Sheet, footer_rows: int | None) -> None:
    """Leave out the last `footer_rows` rows or, given None, those that are plainly not data."""
    if footer_rows is not None:
        if not 0 <= footer_rows < len(sheet.cells):
            raise ValueError(f"--footer-rows is {footer_rows}, but the table has {len(sheet.cells)} rows")
        _drop(sheet, footer_rows, "as asked")
        return
    _drop(sheet, _count_footnotes(sheet), "as a footnote")
    _drop(sheet, int(_ends_in_total(sheet)), "as the total of the rows above")
    _refuse_other_totals(sheet)


def _drop(sheet: Sheet, count: int, reason: str) -> None:
    if not count:
        return
    for number, row in sheet.cells.tail(count).iterrows():
        sheet.notes.append(f"Skipped row {number} ({str(next(iter(row.dropna()), ''))[:60]!r}) {reason}")
    sheet.cells = sheet.cells.iloc[: len(sheet.cells) - count]


def _count_footnotes(sheet: Sheet) -> int:
    """A lone name may be a row whose values are missing, so a note must be set apart or read like one."""
    cells, count = sheet.cells, 0
    has_numbers = any(is_number(str(cell)) for cell in cells.iloc[0].iloc[1:])
    for back in range(1, min(len(cells), _LONGEST_FOOTER)):
        filled = [str(cell) for cell in cells.iloc[-back].dropna()]
        reads_like_one = bool(filled and _FOOTNOTE.match(filled[0]))
        # In a table of words alone, only its width tells an answer such as "(none)" from a note.
        may_be_one = len(filled) == 1 or (
            reads_like_one and (has_numbers or 2 * len(filled) <= cells.shape[1])
        )
        if any(map(is_number, filled)) or not may_be_one:
            break
        if reads_like_one or cells.index[-back] - cells.index[-back - 1] > 1:
            count = back
    return count


def _ends_in_total(sheet: Sheet) -> bool:
    if len(sheet.cells) < 4:
        return False
    last = sheet.cells.iloc[-1].dropna()
    words = [cell for cell in last if isinstance(cell, str) and _AGGREGATE.fullmatch(cell.strip())]
    sums = []
    for at in last.index[-_COLUMNS_SUMMED:]:
        if is_number(str(last[at])):
            values = Column("", sheet.cells[at], sheet.mark).values
            # Each number was rounded when it was written, so the sum need not be exact.
            sums.append(
                values[-1] != 0 and abs(np.nansum(values[:-1]) - values[-1]) <= 1e-3 * abs(values[-1])
            )
    adds_up = len(sums) > 1 and 2 * sum(sums) > len(sums)
    if words and adds_up:
        return True
    if adds_up or (words and (sheet.cells[last.index[last == words[0]][0]] == words[0]).sum() == 1):
        raise ValueError(
            f"row {sheet.cells.index[-1]} ({last.iloc[0]}) looks like a total or a mean of the rows above: "
            "give --footer-rows 1 to leave it out, or --footer-rows 0 to keep it"
        )
    return False


def _refuse_other_totals(sheet: Sheet) -> None:
    for _, column in sheet.cells.iloc[:, :2].items():
        if column.dtype.kind == "O" and not (totals := column[column.isin(_TOTALS)]).empty:
            raise ValueError(
                f"row {totals.index[0]} ({totals.iloc[0]}) looks like a total of other rows: "
                "remove it, or give --footer-rows 0 to keep every row"
            )
