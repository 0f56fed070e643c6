"""What every format is read into, and where the header is in a grid of cells."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_high

import numpy as np
import pandas as pd

from pyclustrd.tables import numbers

HEAD_ROWS = 100  # the layout is judged from this many rows that are not empty


@dataclass
class Sheet:
    """Cells under their header. `cells` is indexed by row number in the file, and has NaN for a gap."""

    names: list[str]
    cells: pd.DataFrame
    mark: str = "."
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Header:
    names: list[str]  # empty if the file has no header
    rows_above_data: int
    notes: list[str]


def find_header(head: Sequence[list[str]], header_row: int | None) -> Header:
    """The header among a file's first rows. `header_row` counts from 1, and 0 says that there is none."""
    filled = {at: count for at, row in enumerate(head) if (count := sum(map(bool, row)))}
    if not filled:
        raise ValueError("the file is empty")
    if header_row is not None and header_row > 0:
        if header_row - 1 not in filled:
            raise ValueError(f"--header-row is {header_row}, but that row is empty")
        return Header(head[header_row - 1], header_row, [])

    with_numbers = [count for at, count in filled.items() if any(map(numbers.is_number, head[at]))]
    usual = median_high(with_numbers or filled.values())
    wide = [at for at, count in filled.items() if 2 * count > usual]
    # A title may be wide too, but the header under it is wider still, or the title is a comment.
    while len(wide) > 1 and (
        (head[wide[0]][0].startswith("#") or filled[wide[1]] > filled[wide[0]] < usual)
        and _is_words(head[wide[1]])
    ):
        del wide[0]
    at = wide[0]
    titles = [" ".join(filter(None, head[above])) for above in filled if above < at]
    if stray := [above for above in filled if above < at and _is_numbers(head[above])]:
        at, titles = stray[0], titles[: list(filled).index(stray[0])]
    notes = [f"Skipped above the table: {' / '.join(titles)[:200]!r}"] if titles else []
    if header_row is None and _is_header(head[at], at + 1, head[wide[-1]]):
        return Header(head[at], at + 1, notes)
    if header_row is None and titles:
        raise ValueError(
            f"row {at + 1} holds numbers, and no row above it names them all: "
            "give the header's row with --header-row, or --header-row 0 if there is none"
        )
    return Header([], at, [*notes, "No header: the columns are named V1, V2, ..."])


def _is_numbers(row: list[str]) -> bool:
    cells = list(filter(None, row))
    return len(cells) > 1 and all(map(numbers.is_number, cells))


def _is_words(row: list[str]) -> bool:
    return not any(map(numbers.is_number, row)) and "NA" not in row


def _is_header(row: list[str], number: int, data_row: list[str]) -> bool:
    """Whether the table's first row names the columns. Names may be numbers, such as years."""
    above_numbers = [cell for cell, below in zip(row, data_row, strict=False) if numbers.is_number(below)]
    values = [
        numbers.parse(cell, ".") or numbers.parse(cell, ",") or 0 for cell in row if numbers.is_number(cell)
    ]
    if 2 * sum(map(numbers.is_number, above_numbers)) <= len(above_numbers) or (data_row[0] and not row[0]):
        return True
    rising = len(values) > 2 and all(left < right for left, right in pairwise(values))
    below = [numbers.parse(cell, ".") for cell in data_row if numbers.is_number(cell)]
    if values == list(range(len(values))) and rising:  # how pandas names the columns of an array
        return True
    if rising and all(map(_is_year, values)) and not any(map(_is_year, below)):
        return True
    if _is_numbers(row) and not rising and not all(map(_is_year, values)):
        return False
    raise ValueError(
        f"row {number} ({', '.join(row[:4])}, ...) may be the header or data: "
        f"give --header-row {number} if it names the columns, or --header-row 0 if not"
    )


def _is_year(value: float | None) -> bool:
    return value in range(1800, 2201)


def under_header(header: Header, cells: pd.DataFrame, mark: str) -> Sheet:
    """Name the columns of `cells`, leaving out empty rows, and columns with neither a name nor a value."""
    present = np.column_stack([pd.notna(column.to_numpy()) for _, column in cells.items()])
    used, counts = present.any(axis=1), present.sum(axis=0)
    cells = cells if used.all() else cells.iloc[np.flatnonzero(used)]
    if cells.empty:
        raise ValueError("there are no rows under the header")
    names = list(header.names)
    if names[:1] == ["#"] and not counts[-1] and names[-1]:
        del names[0]  # NumPy's savetxt makes the header a comment
    elif names and len(names) < len(counts) and 2 * counts[len(names)] > len(cells) and cells[0].is_unique:
        names.insert(0, "")  # R's write.table has no header over the row names
    names += [""] * (len(counts) - len(names))
    kept = [at for at, count in enumerate(counts) if count or names[at]]
    if not header.names:
        for number, at in enumerate(kept, 1):
            names[at] = f"V{number}"
    last_named = max(at for at, name in enumerate(names) if name)
    for at in kept:
        if at > last_named:
            row = cells.index[cells[at].notna()][0]
            raise ValueError(
                f"row {row} has a value, {cells[at][row]}, to the right of the last column's name: "
                "name that column, or put quotes around a cell that holds the separator"
            )
    cells = cells if len(kept) == len(counts) else cells[kept]
    return Sheet([names[at] for at in kept], cells, mark, list(header.notes))


def choose(kind: str, available: Sequence[str], wanted: str | None) -> str:
    """Which of the sheets or objects in one file to read."""
    listing = ", ".join(map(repr, available))
    if not available:
        raise ValueError("the file holds no table")
    if wanted is None and len(available) > 1:
        raise ValueError(f"the file has several {kind}s ({listing}): choose one with --{kind}")
    if wanted is not None and wanted not in available:
        raise ValueError(f"there is no {kind} {wanted!r}: the file has {listing}")
    return wanted or available[0]
