"""Rows at the end that are not data: footnotes, and totals, means and the like."""

import re

import numpy as np

from pyclustrd.core.errors import TableError
from pyclustrd.tables.columns import Column
from pyclustrd.tables.header import skipped
from pyclustrd.tables.numbers import is_number
from pyclustrd.tables.sheet import Sheet

_FOOTNOTE = re.compile(r"[#*(\u00a9]|[\W_]{3,}$|.*: |(source|note|generated|exported|end of)", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(((grand|sub|overall|column) ?)?(totals?|totaal|totale|sum|summe|gesamt|means?|average|avg|all"
    r"|mittelwert|median|variance|minimum|maximum|count|(st(an)?d(ard)?|st)\.? ?(dev(iation)?|error)|std)"
    r"|(?P<may_be_a_name>sd|s\.d|m|n|min|max))\.?( ?\(.*\))?:?",
    re.IGNORECASE,
)
_TOTALS = ["total", "Total", "TOTAL", "subtotal", "Subtotal", "SUBTOTAL", "Grand Total", "Grand total"]
_COLUMNS_SUMMED, _MOST_STATISTICS, _LONGEST_FOOTER = 10, 10, 100


def trim(sheet: Sheet, footer_rows: int | None) -> None:
    """Leave out the last `footer_rows` rows or, given None, those that are plainly not data."""
    n_rows = len(sheet.cells)
    if footer_rows is not None:
        if not 0 <= footer_rows < n_rows:
            raise ValueError(f"--footer-rows is {footer_rows}, but the table has {n_rows} rows")
        _drop(sheet, footer_rows, "as asked")
        return
    _drop(sheet, _count_footnotes(sheet), "as a footnote")
    count, adds_up = (_count_statistics(sheet), _adds_up(sheet)) if len(sheet.cells) > 3 else (0, False)
    if count == 1 and adds_up:
        _drop(sheet, 1, "as the total of the rows above")
    elif count := count or int(adds_up):
        row, notes = sheet.cells.iloc[-count].dropna(), n_rows - len(sheet.cells)
        doubt = f"row {row.name} ({row.iloc[0]}) looks like a total or a mean: give --footer-rows"
        advice = f"{notes + count} to end the table above it, or --footer-rows {notes} to keep it"
        raise TableError(f"{doubt} {advice}", "footer_rows")
    for _, column in sheet.cells.iloc[:, :2].select_dtypes(exclude="number").items():
        for number, cell in column[column.isin(_TOTALS)].items():
            doubt = f"row {number} ({cell}) looks like a total of other rows"
            raise TableError(f"{doubt}: remove it, or give --footer-rows 0 to keep every row", "footer_rows")


def _drop(sheet: Sheet, count: int, reason: str) -> None:
    rows = sheet.cells.tail(count).iterrows()
    sheet.notes += skipped({row.name: str(next(iter(row.dropna()), "")) for _, row in rows}, reason)  # type: ignore[misc]
    sheet.cells = sheet.cells.iloc[: len(sheet.cells) - count]


def _count_footnotes(sheet: Sheet) -> int:
    """A lone name may be a row whose values are missing, so a note must be set apart or read like one."""
    cells, count = sheet.cells, 0
    has_numbers = any(is_number(str(cell)) for cell in cells.iloc[0].iloc[1:])
    for back in range(1, min(len(cells), _LONGEST_FOOTER)):
        filled = [str(cell) for cell in cells.iloc[-back].dropna()]
        reads_like_one = bool(filled and _FOOTNOTE.match(filled[0]))
        # In a table of words alone, only its width tells an answer such as "(none)" from a note.
        may_be_one = reads_like_one and (has_numbers or 2 * len(filled) <= cells.shape[1])
        if any(map(is_number, filled)) or not (may_be_one or len(filled) == 1):
            break
        if reads_like_one or cells.index[-back] - cells.index[-back - 1] > 1:
            count = back
    return count


def _count_statistics(sheet: Sheet) -> int:
    """How far from the end the closing rows begin that have a word such as Mean, which no other row has."""
    for _, column in sheet.cells.select_dtypes(exclude="number").items():
        found = {}
        for back, cell in enumerate(column.iloc[:0:-1].head(_MOST_STATISTICS), 1):
            if (match := _STATISTIC.fullmatch(str(cell).strip())) and (column == cell).sum() == 1:
                found[back] = match["may_be_a_name"]
        if len(found) > 1 or not all(found.values()):
            return max(found)
    return 0


def _adds_up(sheet: Sheet) -> bool:
    last, sums = sheet.cells.iloc[-1].dropna(), []
    for at in last.index[-_COLUMNS_SUMMED:]:
        if is_number(str(last[at])):
            values = Column("", sheet.cells[at]).values
            # Each number was rounded when it was written, so the sum need not be exact.
            sums.append(values[-1] and abs(np.nansum(values[:-1]) - values[-1]) <= 1e-3 * abs(values[-1]))
    return len(sums) > 1 and 2 * sum(sums) > len(sums)
