"""CSV and its kin. The first rows give the layout, and `cells` parses the rest."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import mode
from typing import Any

import pandas as pd

from pyclustrd.core.errors import TableError
from pyclustrd.tables import numbers
from pyclustrd.tables.cells import Body
from pyclustrd.tables.header import HEAD_ROWS, Header, Layout, find_header
from pyclustrd.tables.sheet import Sheet, under_header

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}


def read(path: Path, encoding: str, separator: str | None, mark: str | None, layout: Layout) -> Sheet:
    text = _decode(path, encoding)
    if declared := re.match(r'"?sep=(.)"?\n', text):  # Excel's way to name the separator
        separator, text = separator or declared[1], text[declared.end() - 1 :]
    try:
        separator = separator or _find_separator(text)
        head = _head(text, separator, layout.head_rows)
        header = find_header(head, layout)
        skip = header.rows_above_data
        reader = _rows(text, separator)
        for _ in range(skip):
            next(reader, None)
        text = text[sum(map(len, _lines(text, stop=reader.line_num))) :]
        return _sheet(header, head, text, separator, mark)
    except csv.Error as error:
        raise ValueError(f"a quote is never closed, or this is no table ({error})") from None


def _sheet(header: Header, head: list[list[str]], text: str, separator: str, given: str | None) -> Sheet:
    """The parser's numbers are used where they leave no doubt, and all other columns are read as text."""
    skip, point_is_usual = header.rows_above_data, separator in ", "
    first = [(at, cell) for row in head[skip:] for at, cell in enumerate(row)]
    shown = [(at, numbers.mark_shown(c, point_is_usual)) for at, c in first if not numbers.may_be_ticks(c)]
    mark = given or ("." if separator == "," else mode([mark for _, mark in shown if mark] or ["."]))
    padded = {at for at, cell in first if cell[:1] == "0" and cell[1:].isdigit()}
    padded |= {0} if re.search(r'\n[" ]*0\d', text) else set()
    body = Body(text.encode(), separator, max(map(len, head)), skip)
    words = padded | {at for at, cell in first if not cell.isdigit()}
    are_ratings = separator != " " and 2 * len(words) <= body.width and not any(shows for _, shows in shown)
    if not are_ratings or (cells := body.whole_numbers(words)) is None:
        cells = body.parsed(mark, padded)
    has_marks = not given and mark in text
    proven = {at for at, shows in shown if shows == mark}
    if has_marks and (unsure := [at for at in cells.select_dtypes(float) if at not in proven]):
        cells = pd.concat([cells.drop(columns=unsure), body.written(unsure)], axis=1)[cells.columns]
    blank = (at for at, row in enumerate(_rows(text, separator), skip + 1) if len(row) < 2 and not any(row))
    sheet = under_header(header, cells, blank)
    sheet.mark_of_floats = mark if has_marks else ""
    sheet.point_is_usual, sheet.written = point_is_usual, body.written
    return sheet


def _decode(path: Path, encoding: str) -> str:
    advice = "name the file's encoding with --encoding, such as cp1252 or utf-16"
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise TableError(f"this is not {encoding} text: {advice}", "encoding") from None
    except LookupError:
        raise ValueError(f"--encoding {encoding} is not a known encoding") from None
    if "\0" in text:  # pandas would end a cell there without a word
        raise TableError(f"the text holds NUL characters: {advice}", "encoding")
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


def _head(text: str, separator: str, wanted: int = HEAD_ROWS) -> list[list[str]]:
    head = []
    for row in _rows(text, separator):
        head.append([cell.strip() for cell in row])
        wanted -= any(head[-1])
        if not wanted:
            break
    return head


def _find_separator(text: str) -> str:
    """Of the separators that cut the rows evenly, the one that leaves most characters in numbers."""
    in_numbers: dict[str, int] = {}
    even_rows = {",": 0}
    for separator in SEPARATORS.values():
        try:
            rows = [row for row in _head(text, separator) if any(row) and len(row) > 1]
        except csv.Error:
            continue
        widths = Counter(len(row) for row in rows if not row[0].startswith("#"))
        even = max(widths.values(), default=0)
        cells = [cell for row in rows[-20:] for cell in row[:50]]
        words = [cell for cell in cells if not numbers.is_number(cell)]
        # Names such as "Plot 12" hold spaces and numbers too, so spaces count only if nothing else does.
        if separator != " " or not (
            in_numbers.get("\t")
            or even < max(even_rows.values())
            or any(re.search(r'[\d",;|][,;|]|[,;|]-?\d', word) for word in words)
        ):
            in_numbers[separator], even_rows[separator] = sum(map(len, cells)) - sum(map(len, words)), even
    even = max(count for separator, count in even_rows.items() if separator != " ")
    return max(even_rows, key=lambda at: (2 * even_rows[at] > even, in_numbers.get(at, 0), even_rows[at]))
