"""CSV and its kin. The first rows give the layout, and `cells` parses the rest."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from pyclustrd.tables import numbers
from pyclustrd.tables.cells import parse_cells
from pyclustrd.tables.columns import ID_NAME
from pyclustrd.tables.header import HEAD_ROWS, Layout, find_header
from pyclustrd.tables.sheet import Sheet, under_header

SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "space": " "}


def read(
    path: Path,
    encoding: str,
    separator: str | None,
    mark: str | None,
    layout: Layout,
    row_names: str | None,
    has_role: Callable[[str], bool],
) -> Sheet:
    """Row names and ids stay text, so that 007 keeps its form. So does 007 in a column that `has_role`."""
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
        body = text[sum(map(len, _lines(text, stop=reader.line_num))) :]
        mark = mark or _find_mark(body, separator, skip)
    except csv.Error as error:
        raise ValueError(f"a quote is never closed, or this is no table ({error})") from None

    ids = {at for at, name in enumerate(header.names) if name == row_names or ID_NAME.fullmatch(name)}
    shift = len(header.names) < len(head[-1])  # a header that is one field short stands over no row names
    padded = {
        at for row in head[skip:] for at, cell in enumerate(row) if cell[:1] == "0" and cell[1:].isdigit()
    }
    names = dict(enumerate(header.names, shift))
    as_text = {*ids, *(at + shift for at in ids)}
    as_text |= {at for at in padded if at - 1 in ids or has_role(names.get(at, ""))}
    if not _starts_with_plain_numbers(head[skip:], body):
        as_text.add(0)
    cells = parse_cells(body.encode(), separator, mark, max(map(len, head)), as_text, skip)
    return under_header(header, cells, mark)


def _starts_with_plain_numbers(rows: list[list[str]], body: str) -> bool:
    """Whether the first column loses nothing by being parsed, which is quicker than keeping its text."""
    is_plain = re.compile(r"-?(0|[1-9]\d{0,8})([.,]\d+)?").fullmatch
    if not all(row and is_plain(row[0]) for row in rows):
        return False
    has_fractions = not all(row[0].isdigit() for row in rows)  # so it is no code with leading zeros
    return has_fractions or not re.search(r'\n[" ]*0\d', body)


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


def _find_mark(body: str, separator: str, skip: int) -> str:
    if separator == ",":  # only a quoted cell can hold a decimal comma
        has_marks = '"' in body and bool(re.search(r'"(?<![^,\n ]")[^"\n]*[.,]\d', body))
    else:
        has_marks = "," in body or "." in body
    rows = enumerate(_rows(body, separator), skip + 1) if has_marks else ()
    marked = ((at, row) for at, row in rows if re.search("[.,]", "".join(row)))
    return numbers.decimal_mark(marked, point_is_usual=separator in ", ")
