"""Where a table starts in a grid of cells, and the names of its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, zip_longest
from statistics import median_high

from pyclustrd.core.errors import TableError
from pyclustrd.core.names import listing
from pyclustrd.tables.numbers import is_gap, is_number, parse

HEAD_ROWS = 100  # the layout is judged from this many rows that are not empty
_MOST_HEADER_ROWS = 4
_SENTENCE = 18  # characters
_has_digit = re.compile(r"\d").search
_is_year = range(1800, 2201).__contains__

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """What is known of the header beforehand. Rows count from 1, and a `header_row` of 0 means none."""

    header_row: int | None = None
    data_row: int | None = None
    names: frozenset[str] = frozenset()

    @property
    def head_rows(self) -> int:
        return HEAD_ROWS + max(self.header_row or 0, self.data_row or 0)


@dataclass(frozen=True)
class Header:
    names: Row  # empty if the file has no header
    rows_above_data: int
    notes: list[str]
    descriptions: Row = field(default_factory=list)


def find_header(head: Sequence[Row], layout: Layout) -> Header:
    """The header among a file's first rows: one row of names, or several that name the columns together."""
    rows = {at: row for at, row in enumerate(head) if any(row)}
    if not rows:
        raise ValueError("the file is empty")
    every = rows
    if layout.header_row:
        if (at := layout.header_row - 1) not in rows:
            raise ValueError(f"--header-row is {layout.header_row}, but that row is empty")
        rows = {number: row for number, row in rows.items() if number >= at}
    elif layout.names and (naming := [at for at, row in rows.items() if layout.names <= set(row)]):
        at = naming[0]
    else:
        at, last = _table_rows(rows)
        if layout.header_row == 0 or not _is_header(rows[at], at + 1, rows[last]):
            return _without_header(rows, at, layout)

    start = _data_start(rows, at) if layout.data_row is None else layout.data_row - 1
    if start <= at:
        raise ValueError(f"--data-row is {layout.data_row}, but the header is in row {at + 1}")
    naming = _naming_rows(rows, at, start)
    describing = [number for number in rows if naming[-1] < number < start]
    notes = _title_note(every, naming[0])
    if len(naming) > 1:
        notes.append(f"Rows {naming[0] + 1} to {naming[-1] + 1} name the columns together")
    notes += skipped({row + 1: _spelt(rows[row]) for row in describing}, "under the header")
    names = _joined([rows[number] for number in naming])
    return Header(names, start, notes, rows[describing[0]] if describing else [])


def _without_header(rows: dict[int, Row], at: int, layout: Layout) -> Header:
    if layout.data_row:
        at = layout.data_row - 1
    elif layout.header_row is None and at > min(rows):
        doubt = f"row {at + 1} holds numbers, and no row above it names them all"
        raise TableError(f"{doubt}: give the header's row with --header-row, or 0 for none", "header_row")
    return Header([], at, [*_title_note(rows, at), "No header: the columns are named V1, V2, ..."])


def skipped(rows: dict[int, str], why: str) -> list[str]:
    """The note on some rows of the file, by number, that are not data."""
    entries = [f"{number} ({text[:60]!r})" if text else number for number, text in rows.items()]
    which = "row" if len(rows) == 1 else f"{len(rows):,} rows:"
    return [f"Skipped {which} {listing(entries, 10)} {why}"] if rows else []


def _title_note(rows: dict[int, Row], top: int) -> list[str]:
    return skipped({at + 1: _spelt(row) for at, row in rows.items() if at < top}, "above the table")


def _spelt(row: Row) -> str:
    return " ".join(filter(None, row))


# The first row of the table


def _table_rows(rows: dict[int, Row]) -> tuple[int, int]:
    """The first and the last row that are about as wide as the data."""
    width = {at: sum(map(bool, row)) for at, row in rows.items()}
    with_numbers = [width[at] for at, row in rows.items() if any(map(is_number, row))]
    usual = median_high(with_numbers or width.values())
    wide = [at for at in rows if 2 * width[at] > usual]

    def is_title(at: int) -> bool:
        """A line of a preamble may be wide too, but it is a comment, or a wider header follows."""
        below = [number for number in wide if number > at]
        if rows[at][0].startswith("#") and below and _is_words(rows[below[0]]):
            return True
        wider = [number for number in below if width[number] > width[at]]
        if not wider or width[at] >= usual:
            return False
        if not rows[at][0] and width[at] == usual - 1:  # a header with no name over the row names
            return bool(with_numbers) and wider[0] == below[0] and _is_words(rows[below[0]])
        return _is_words(rows[wider[0]]) or _is_years(rows[wider[0]], rows[wide[-1]])

    first = next(at for at in wide if not is_title(at))
    return next((at for at in rows if at < first and _is_numbers(rows[at])), first), wide[-1]


def _values(row: Row) -> list[float]:
    return [value for value in map(parse, row) if value is not None]


def _is_numbers(row: Row) -> bool:
    cells = list(filter(None, row))
    return len(cells) > 1 and all(map(is_number, cells))


def _is_words(row: Row) -> bool:
    cells = list(filter(None, row))
    return not any(map(is_number, cells)) and "NA" not in cells and 2 * sum(map(is_gap, cells)) < len(cells)


def _is_years(row: Row, data_row: Row) -> bool:
    values, below = _values(row), list(map(_is_year, _values(data_row)))
    return len(values) > 1 and all(map(_is_year, values)) and 2 * sum(below) < max(len(below), 1)


def _is_header(row: Row, number: int, data_row: Row) -> bool:
    """Whether the table's first row names the columns. Names may be numbers, such as years."""
    above_numbers = [cell for cell, below in zip(row, data_row, strict=False) if is_number(below)]
    if 2 * sum(map(is_number, above_numbers)) <= len(above_numbers) or (data_row[0] and not row[0]):
        return True
    values = _values(row)
    rising = len(values) > 2 and all(left < right for left, right in pairwise(values))
    if rising and values == list(range(len(values))):  # how pandas names the columns of an array
        return True
    if _is_years(row, data_row) and (rising or not _is_numbers(row)):
        return True
    if _is_numbers(row) and not rising and not all(map(_is_year, values)):
        return False
    advice = f"give --header-row {number} if it names the columns, or --header-row 0 if not"
    doubt = f"row {number} ({', '.join(row[:4])}, ...) may be the header or data"
    raise TableError(f"{doubt}: {advice}", "header_row")


# Further rows of the header


def _data_start(rows: dict[int, Row], at: int) -> int:
    """The row after the last that belongs to the header."""
    under, start = [number for number in rows if number > at], at + 1
    for count, number in enumerate(under[:-1][: _MOST_HEADER_ROWS - 1], 1):
        if not _continues_header(rows[number], number + 1, rows[at], [rows[n] for n in under[count:]]):
            break
        start = number + 1
    return start


def _continues_header(row: Row, number: int, names: Row, below: list[Row]) -> bool:
    """Whether `row` holds items, questions or units: words over the numbers, and no name of a row."""
    is_unnamed = not row[0] and 2 * sum(bool(other[0]) for other in below) > len(below)
    is_unfinished = is_unnamed and _faults(names, range(1, len(names))) > 0
    if any(map(is_number, row)):
        return is_unfinished and _is_years(row, below[-1])
    columns = [(cell, list(filter(None, rest))) for cell, *rest in zip_longest(row, *below, fillvalue="")]
    over_numbers = [(cell, rest) for cell, rest in columns if 2 * sum(map(is_number, rest)) >= len(rest) > 0]
    words = [cell for cell, rest in over_numbers if not is_gap(cell) and cell not in rest]
    if is_unfinished or (is_unnamed and any(cell for cell, _ in over_numbers)):
        return True
    first, ids = columns[0]
    if 2 * len(words) > len(over_numbers) and len(set(row)) > 1:
        is_no_id = not _has_digit(first) and 2 * len(list(filter(_has_digit, ids))) >= len(ids)
        are_questions = len(set(words)) == len(words) > 1 and min(map(len, words)) >= _SENTENCE
        return is_no_id or first == names[0] or are_questions
    over_answers = [(cell, rest) for cell, rest in columns if 3 * len(set(rest)) <= len(rest) > 0]
    if len(over_answers) > 2 and all(not is_gap(cell) and cell not in rest for cell, rest in over_answers):
        if _faults(names, range(1, len(names))):  # the row above cannot name the columns alone
            return True
        doubt = f"row {number} ({_spelt(row)[:60]}) is unlike the rows below it, and may belong to the header"
        raise TableError(f"{doubt}: give the first row of data with --data-row", "data_row")
    return False


def _naming_rows(rows: dict[int, Row], at: int, start: int) -> list[int]:
    """The fewest rows around row `at` that leave the fewest columns without a name of their own."""
    data = [row for number, row in rows.items() if number >= start]
    used = [column for column in range(len(rows[at])) if any(any(row[column : column + 1]) for row in data)]
    top = at
    while at - top < _MOST_HEADER_ROWS - 1 and any((above := rows.get(top - 1, []))[1:]):
        if above[0].startswith("#"):
            break
        top -= 1
    # Row names need no header, but an id's name should not be taken for a title.
    if not rows[top][0].lower().endswith("id"):
        used = [column for column in used if column or rows[at][0]]
    numbers = [number for number in rows if top <= number < start][: 2 * _MOST_HEADER_ROWS]
    here = numbers.index(at)
    spans = [numbers[first : last + 1] for first in range(here + 1) for last in range(here, len(numbers))]
    return min(spans, key=lambda span: (_faults(_joined([rows[n] for n in span]), used), len(span)))


def _faults(names: Row, columns: Sequence[int]) -> int:
    counts = Counter(names[column] for column in columns)
    return sum(count - bool(name) for name, count in counts.items())


def _joined(rows: list[Row]) -> Row:
    """Each column's cells as one name. A question stands once, over the first of its items."""
    names, left = [], [""] * len(rows)
    for cells in zip_longest(*rows, fillvalue=""):
        first = next((level for level, cell in enumerate(cells) if cell), None)
        left = list(cells) if first is None else [*left[:first], *cells[first:]]
        names.append(" - ".join(dict.fromkeys(filter(None, left))))
    return names
