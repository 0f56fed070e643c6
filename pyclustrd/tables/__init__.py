"""The one reader of users' files: delimited text, Excel workbooks, and R, SPSS and Stata data.

Each format is read into a `Sheet`, with `header` to find the names in a grid of cells. `footer` trims the
sheet, `roles` tells its variables from its labels, `marks` settles the decimal mark by the variables, and
`table` reads them as numbers or categories.
"""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from pyclustrd.core.errors import TableError
from pyclustrd.core.inputs import check_choice
from pyclustrd.fitting.questions import Question
from pyclustrd.tables import codes, delimited, footer, labelled, marks
from pyclustrd.tables.header import Layout
from pyclustrd.tables.roles import guess_roles, known_roles
from pyclustrd.tables.table import Table, build_table

__all__ = ["Table", "TableError", "read_table"]

_FORMATS = {".xlsx": "Excel", ".xlsm": "Excel", ".sav": "SPSS", ".zsav": "SPSS", ".dta": "Stata"}
_FORMATS |= {".rds": "R", ".rda": "R", ".rdata": "R"}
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
    skip_constant: bool = False,
    variables: Mapping[str, Question | Sequence[str] | None] | None = None,
    header_row: int | None = None,
    data_row: int | None = None,
    footer_rows: int | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Read a table, or raise a `TableError` that names what is wrong or ambiguous.

    The arguments are the command line's options of the same names, and these:

    - `all_categorical` reads every column but ids and free text as categories.
    - `words_categorical` reads those of them so that would otherwise be labels, and the rest as numbers.
    - `missing` can also be "keep", which leaves gaps in the data as NaN.
    - `variables` reads a later file, and takes the place of the arguments that choose columns. It is an
      earlier table's `questions`, or maps each variable's name to its levels, or to None for numbers.
    """
    path = Path(path)
    mark = _spelt("--decimal", decimal, _MARKS)
    separator = _spelt("--separator", separator, delimited.SEPARATORS)
    missing = missing and check_choice("--missing", missing, ["drop", "impute", "keep"])
    known = {
        name: given if isinstance(given, Question) else Question(None if given is None else list(given))
        for name, given in (variables or {}).items()
    }
    layout = Layout(header_row, data_row, frozenset(known))
    try:
        kind = _checked_format(path)
        if kind == "Excel":
            from pyclustrd.tables import workbook

            content = workbook.read(path, sheet, layout)
        elif kind == "R":
            from pyclustrd.tables import rfiles

            content = rfiles.read(path, sheet, encoding or "utf-8")
        elif kind == "text":
            content = delimited.read(path, encoding or "utf-8", separator, mark, layout)
        else:
            content = labelled.read(path, kind, encoding)
        footer.trim(content, footer_rows)
        codes.assign(content, [missing_codes] if isinstance(missing_codes, str) else missing_codes, known)
        guess = (columns, include, categorical, exclude), row_names, all_categorical, words_categorical
        roles = known_roles(content, known, row_names) if known else guess_roles(content, *guess)
        marks.settle(content, roles.numeric, [*roles.categorical, *roles.left_out], mark)
        content.restore({*roles.labels, *roles.categorical})
        return build_table(content, roles, missing, skip_constant)
    except ValueError as error:
        options = error.options if isinstance(error, TableError) else ()
        raise TableError(str(error), *options, source=str(path)) from None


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
        raise ValueError(f"{megabytes:,.0f} MB is past the limit of {MAX_MEGABYTES[kind]:,} MB for {kind}")
    return kind
