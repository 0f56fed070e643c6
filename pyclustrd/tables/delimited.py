"""CSV and its kin. The first rows give the layout, and pandas' C parser reads the rest."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from pyclustrd.tables import numbers
from pyclustrd.tables.columns import ID_NAME
from pyclustrd.tables.sheet import HEAD_ROWS, Sheet, find_header, under_header

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}
_DIGITS_AS_ZEROS = bytes.maketrans(b"123456789E", b"000000000e")


def read(
    path: Path,
    encoding: str,
    separator: str | None,
    mark: str | None,
    header_row: int | None,
    verbatim: str | None,
) -> Sheet:
    """The first column, ids and the column named `verbatim` stay text, so that 007 keeps its form."""
    text = _decode(path, encoding)
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the separator
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    try:
        separator = separator or _find_separator(text)
        head = _head(text, separator, header_row or 0)
        header = find_header(head, header_row)
        skip = header.rows_above_data
        mark = mark or _find_mark(text, separator, skip)
    except csv.Error as error:
        raise ValueError(f"a quote is never closed, or this is no table ({error})") from None

    reader = _rows(text, separator)
    for _ in range(skip):
        next(reader)
    offset = sum(map(len, _lines(text, stop=reader.line_num)))
    # The header may be one field short, which moves its names one column to the right.
    as_text = {
        0,
        *(
            at + shift
            for at, name in enumerate(header.names)
            if name == verbatim or ID_NAME.fullmatch(name)
            for shift in (0, 1)
        ),
    }
    cells = _cells(text[offset:].encode(), separator, mark, max(map(len, head)), as_text, skip)
    return under_header(header, cells, mark)


def _decode(path: Path, encoding: str) -> str:
    advice = "name the file's encoding with --encoding, such as cp1252 or utf-16"
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise ValueError(f"this is not {encoding} text: {advice}") from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known encoding") from None
    if "\0" in text:  # pandas would end a cell there without a word
        raise ValueError(f"the text holds NUL characters: {advice}")
    return text


def _lines(text: str, stop: int = -1) -> Iterator[str]:
    """The first `stop` lines, without splitting all of a large text."""
    start = 0
    while start < len(text) and stop:
        end = text.find("\n", start) + 1 or len(text)
        yield text[start:end]
        start, stop = end, stop - 1


def _rows(text: str, separator: str) -> Any:
    lines = _lines(text)
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _head(text: str, separator: str, extra_rows: int = 0) -> list[list[str]]:
    head, wanted = [], HEAD_ROWS + extra_rows
    for row in _rows(text, separator):
        head.append([cell.strip() for cell in row])
        wanted -= any(head[-1])
        if not wanted:
            break
    return head


def _find_separator(text: str) -> str:
    """The separator that leaves the most characters in cells that are numbers."""
    scores: dict[str, int] = {}
    for separator in SEPARATORS.values():
        try:
            rows = [row for row in _head(text, separator) if any(row)][-20:]
        except csv.Error:
            continue
        cells = [cell for row in rows if len(row) > 1 for cell in row[:50]]
        words = [cell for cell in cells if not numbers.is_number(cell)]
        # Names such as "Plot 12" hold spaces and numbers too, so spaces count only if nothing else does.
        if separator != " " or not (
            scores.get("\t") or any(re.search(r"\d[,;|]|[,;|]-?\d", word) for word in words)
        ):
            scores[separator] = sum(map(len, cells)) - sum(map(len, words))
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _find_mark(text: str, separator: str, skip: int) -> str:
    if ('"' not in text) if separator == "," else ("," not in text and "." not in text):
        return "."
    rows = ((at, row) for at, row in enumerate(_rows(text, separator), 1) if at > skip)
    marked = ((at, row) for at, row in rows if re.search("[.,]", "".join(row)))
    return numbers.decimal_mark(marked, point_is_usual=separator in ", ")


def _needs_exact_parser(body: bytes, mark: str) -> bool:
    """pandas' quick parser rounds correctly only up to 15 digits, and only without an exponent."""
    shapes = (part.translate(_DIGITS_AS_ZEROS, mark.encode()) for part in (body[:10_000], body))
    return any(b"0" * 16 in shape or re.search(rb"e(?<=0e)[-+0]", shape) for shape in shapes)


def _cells(body: bytes, separator: str, mark: str, width: int, as_text: set[int], skip: int) -> pd.DataFrame:
    try:
        cells = pd.read_csv(
            io.BytesIO(body),
            sep=r"\s+" if separator == " " else separator,
            decimal=mark,
            header=None,
            names=range(width),
            dtype=dict.fromkeys(as_text, object),
            keep_default_na=False,  # NA is Namibia
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,  # in pieces, pandas cuts short a long row that begins a piece
            float_precision="round_trip" if _needs_exact_parser(body, mark) else "high",
        )
    except pd.errors.ParserError as error:
        if long_row := re.search(r"in line (\d+), saw (\d+)", str(error)):
            raise ValueError(
                f"row {int(long_row[1]) + skip} has {long_row[2]} cells, but the table has {width} columns"
            ) from None
        if unclosed := re.search(r"string starting at row (\d+)", str(error)):
            raise ValueError(f"a quote in row {int(unclosed[1]) + skip + 1} is never closed") from None
        raise
    cells.index += skip + 1
    if len(cells) < body.count(b"\n"):
        _refuse_swallowed_rows(cells, separator)
    return cells


def _refuse_swallowed_rows(cells: pd.DataFrame, separator: str) -> None:
    """Two stray quotes make one cell of all the rows between them."""
    for _, column in cells.select_dtypes(exclude="number").items():
        for row, cell in column.items():
            *lines, _ = str(cell).split("\n")
            if any(sum(map(numbers.is_number, line.split(separator))) >= 2 for line in lines):
                raise ValueError(f"a quote in row {row} is never closed, and takes in the rows below it")
