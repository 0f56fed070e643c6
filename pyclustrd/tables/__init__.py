"""The one reader of users' files: delimited text, Excel workbooks, and R, SPSS and Stata data.

Each format is read into a `Sheet`, with `header` to find the names in a grid of cells. `footer` trims the
sheet, `roles` tells its variables from its labels, and `table` reads them as numbers or categories.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from pyclustrd.core.inputs import check_choice
from pyclustrd.tables import delimited, footer, gaps, labelled
from pyclustrd.tables.columns import Column, Declared
from pyclustrd.tables.header import Layout
from pyclustrd.tables.roles import assign_codes, guess_roles, known_roles
from pyclustrd.tables.table import Table, build_table

__all__ = ["Table", "read_table"]

_FORMATS = {
    **dict.fromkeys([".xlsx", ".xlsm"], "Excel"),
    **dict.fromkeys([".rds", ".rda", ".rdata"], "R"),
    **dict.fromkeys([".sav", ".zsav"], "SPSS"),
    ".dta": "Stata",
}
_UNREAD = {".xls", ".xlsb", ".ods", ".numbers", ".json", ".parquet", ".zip", ".gz"}
_MARKS = {"point": ".", "comma": ","}
MAX_MEGABYTES = {"text": 1000, "Excel": 100, "R": 500, "SPSS": 500, "Stata": 500}


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] = (),
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    row_names: str | None = None,
    categorical: Sequence[str] = (),
    all_categorical: bool = False,
    words_categorical: bool = False,
    missing_codes: Sequence[str | float] = (),
    missing: str | None = None,
    variables: Mapping[str, Sequence[str] | None] | None = None,
    ranges: Mapping[str, Sequence[float]] | None = None,
    header_row: int | None = None,
    data_row: int | None = None,
    footer_rows: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str = "utf-8",
) -> Table:
    """Read a table, or raise a ValueError that names what is wrong or ambiguous.

    The arguments are the command line's options of the same names, and these:

    - `all_categorical` reads every column but ids and free text as categories.
    - `words_categorical` reads those of them so that would otherwise be labels, and the rest as numbers.
    - `missing` can also be "keep", which leaves gaps in the data as NaN.
    - `variables` reads a later file for a fitted model. It maps each variable's name to its levels, or to
      None for numbers, and takes the place of the arguments that choose columns.
    - `ranges` gives the least and the greatest value that the model was fitted to, by variable. A code such
      as 99 is then noticed even in a single row.
    """
    path = Path(path)
    mark = _spelt("--decimal", decimal, _MARKS)
    separator = _spelt("--separator", separator, delimited.SEPARATORS)
    missing = missing and check_choice("--missing", missing, ["drop", "impute", "keep"])
    layout = Layout(header_row, data_row, frozenset(variables or ()))

    def has_role(name: str) -> bool:
        return bool(variables or columns) or name in ",".join(exclude).split(",")

    try:
        kind = _checked_format(path)
        if kind == "Excel":
            from pyclustrd.tables import workbook

            content = workbook.read(path, sheet, mark, layout)
        elif kind == "R":
            from pyclustrd.tables import rfiles

            content = rfiles.read(path, sheet, encoding)
        elif kind == "text":
            content = delimited.read(path, encoding, separator, mark, layout, row_names, has_role)
        else:
            content = labelled.read(path, kind)
        footer.trim(content, footer_rows)
        every = [
            Column(name, cells, content.mark, content.declared.get(name, Declared()))
            for name, (_, cells) in zip(content.names, content.cells.items(), strict=True)
        ]
        codes = [missing_codes] if isinstance(missing_codes, str) else list(map(str, missing_codes))
        codes = assign_codes(every, codes, may_be_absent=bool(variables))
        if variables:
            roles = known_roles(every, variables, row_names)
        else:
            kinds = categorical, all_categorical, words_categorical
            roles = guess_roles(every, columns, include, exclude, row_names, *kinds)
        table = build_table(
            every, roles, variables or {}, ranges or {}, mark is not None, bool(missing), content.notes
        )
        table = replace(table, missing_codes=codes)
        if missing == "drop":
            return table.complete_rows()
        return table.filled(gaps.typical_values(table.data)) if missing == "impute" else table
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
