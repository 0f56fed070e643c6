"""The one reader of users' files: delimited text, Excel workbooks and R data.

Each format is read into a `Sheet`; `footer` trims it, and `roles` tells its variables from its labels.
"""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from pyclustrd.core.inputs import check_choice
from pyclustrd.tables import delimited, footer
from pyclustrd.tables.roles import Table, assign_roles

__all__ = ["Table", "read_table"]

_FORMATS = {".xlsx": "Excel", ".xlsm": "Excel", ".rds": "R", ".rda": "R", ".rdata": "R"}
_UNREAD = {".xls", ".xlsb", ".ods", ".numbers", ".json", ".parquet", ".sav", ".dta", ".zip", ".gz"}
_MARKS = {"point": ".", "comma": ","}
MAX_MEGABYTES = {"text": 1000, "Excel": 100, "R": 500}


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    row_names: str | None = None,
    header_row: int | None = None,
    footer_rows: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a table of numbers, or raise a ValueError that names what is wrong or ambiguous.

    The arguments are the command line's options of the same names.
    """
    path = Path(path)
    mark = _spelt("--decimal", decimal, _MARKS)
    separator = _spelt("--separator", separator, delimited.SEPARATORS)
    try:
        kind = _checked_format(path)
        if kind == "Excel":
            from pyclustrd.tables import workbook

            content = workbook.read(path, sheet, mark, header_row)
        elif kind == "R":
            from pyclustrd.tables import rfiles

            content = rfiles.read(path, sheet, encoding)
        else:
            content = delimited.read(path, encoding, separator, mark, header_row, row_names)
        footer.trim(content, footer_rows)
        return assign_roles(content, columns, include, exclude, row_names, mark is not None)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _spelt(option: str, value: str | None, characters: dict[str, str]) -> str | None:
    """A character, given as itself or by name."""
    if value is None or value in characters.values():
        return value
    return characters[check_choice(option, value, list(characters))]


def _checked_format(path: Path) -> str:
    suffix = path.suffix.lower()
    if suffix in _UNREAD:
        raise ValueError(f"{suffix} files are not read: save the table as .csv or .xlsx")
    kind, megabytes = _FORMATS.get(suffix, "text"), path.stat().st_size / 1e6
    if megabytes > MAX_MEGABYTES[kind]:
        raise ValueError(
            f"{megabytes:,.0f} MB is past the limit of {MAX_MEGABYTES[kind]:,} MB for {kind} files"
        )
    return kind
