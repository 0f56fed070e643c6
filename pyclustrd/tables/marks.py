"""The decimal mark of a file. Only its numeric variables have a say in that."""

import re
from statistics import mode

from pyclustrd.core.errors import TableError
from pyclustrd.core.names import listing
from pyclustrd.tables import numbers
from pyclustrd.tables.columns import Column
from pyclustrd.tables.sheet import Sheet


def settle(sheet: Sheet, variables: list[Column], others: list[Column], given: str | None) -> None:
    """Give each column its mark. The `others` may have their own, or "" if theirs cannot be told."""
    mark = given or _of_variables(sheet, variables)
    for column in variables:
        if not given:
            _refuse_ambiguous(column, mark)
        column.revise(mark=mark or ".")
    for column in others:
        column.revise(mark="" if _may_be_ticks(column) else given or _shown(sheet, column) or mark)


def _of_variables(sheet: Sheet, variables: list[Column]) -> str:
    if ticks := list(filter(_may_be_ticks, variables)):
        at, cell = next((at, cell) for at, cell in ticks[0].typed() if "," in cell)
        raise TableError(
            f"{ticks[0].place(at)} holds {cell!r} among single codes, which may be several ticks: give "
            f"--exclude or --categorical for such columns ({listing(column.name for column in ticks)}), "
            "or --decimal comma if these are numbers",
            "decimal",
        )
    shown = [mark for column in variables if (mark := _shown(sheet, column))]
    return "." if sheet.point_is_usual and "." in shown else mode(shown or [""])


def _shown(sheet: Sheet, column: Column) -> str:
    """The mark of the first cell that only one mark can explain."""
    if column.cells.dtype.kind == "f":
        return sheet.mark_of_floats
    marks = (numbers.mark_shown(cell, sheet.point_is_usual) for _, cell in column.typed())
    return next(filter(None, marks), "")


def _may_be_ticks(column: Column) -> bool:
    cells = {cell for _, cell in column.typed()}
    lists = {cell for cell in cells if not re.fullmatch(r"\d\d?", cell)}
    return 0 < len(lists) < len(cells) and all(map(numbers.may_be_ticks, lists))


def _refuse_ambiguous(column: Column, mark: str) -> None:
    """Where no mark is shown, and among 12,5 and 13,25 too, since a lone 1.234 may be a slip of the mark."""
    if any(mark in cell for _, cell in column.typed()):
        for at, cell in column.typed():
            if not (mark and mark in cell) and numbers.is_ambiguous(cell):
                by_point, by_comma = (numbers.parse(cell, mark) for mark in numbers.MARKS)
                doubt = f"{column.place(at)} holds {cell!r}, which may be {by_point:g} or {by_comma:g}"
                raise TableError(f"{doubt}: give --decimal point or --decimal comma", "decimal")
