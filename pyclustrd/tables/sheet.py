"""What every format is read into."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.tables.columns import Column, Declared
from pyclustrd.tables.header import Header
from pyclustrd.tables.messages import TableError, skipped


@dataclass
class Sheet:
    """Cells under their header. `cells` is indexed by row number in the file, and has NaN for a gap."""

    names: list[str]
    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    declared: dict[str, Declared] = field(default_factory=dict)
    places: Any = None  # of the rows among the file's rows of data, from 1, if those are not their numbers
    # For text: the mark that parsed floats have shown, whether 1.234 has a point, and columns as written.
    mark_of_floats: str = ""
    point_is_usual: bool = False
    written: Callable[[list[Any]], pd.DataFrame] | None = None

    def columns(self) -> list[Column]:
        pairs = zip(self.names, self.cells.items(), strict=True)
        return [Column(name, cells, self.declared.get(name, Declared())) for name, (_, cells) in pairs]

    def restore(self, columns: Iterable[Column]) -> None:
        """Give these columns their text again, where the parser has made numbers or gaps of it."""
        parsed = [c for c in columns if not pd.api.types.is_string_dtype(c.cells) or c.cells.hasnans]
        if parsed and self.written:
            written = self.written([column.cells.name for column in parsed]).loc[self.cells.index]
            for column in parsed:
                column.revise(cells=written[column.cells.name])


def filled_rows(cells: pd.DataFrame) -> Any:
    return np.logical_or.reduce([pd.notna(column.array) for _, column in cells.items()])


def under_header(header: Header, cells: pd.DataFrame, blank_lines: Collection[int] = ()) -> Sheet:
    """Name the columns of `cells`, leaving out empty rows, and columns with neither a name nor a value.

    As in R and pandas, an empty row counts among the rows of data, and a line with nothing on it does not.
    """
    used, places = filled_rows(cells), np.cumsum(~cells.index.isin(blank_lines))
    notes = header.notes + skipped(dict.fromkeys(cells.index[~used], ""), "as empty")
    cells = cells if used.all() else cells[used]
    if cells.empty:
        raise ValueError("there are no rows under the header")
    names, counts = list(header.names), [column.count() for _, column in cells.items()]
    if names[:1] == ["#"] and not counts[-1] and names[-1]:
        del names[0]  # NumPy's savetxt makes the header a comment
    elif names and len(names) < len(counts) and 2 * counts[len(names)] > len(cells) and cells[0].is_unique:
        names.insert(0, "")  # R's write.table has no header over the row names
    names += [""] * (len(counts) - len(names))
    kept = [at for at, count in enumerate(counts) if count or names[at]]
    if not header.names:
        for number, at in enumerate(kept, 1):
            names[at] = f"V{number}"
    last_named = max((at for at, name in enumerate(names) if name), default=-1)
    if kept[-1] > last_named:
        row, cell = next(cells[kept[-1]].dropna().items())
        raise ValueError(
            f"row {row} has a value, {cell}, to the right of the last column's name: "
            "name that column, or put quotes around a cell that holds the separator"
        )
    cells = cells if len(kept) == len(counts) else cells[kept]
    declared = {name: Declared(text) for name, text in zip(names, header.descriptions, strict=False)}
    return Sheet([names[at] for at in kept], cells, notes, declared, places[used])


def choose(kind: str, available: Sequence[str], wanted: str | None) -> str:
    """Which of the sheets or objects in one file to read."""
    listing = ", ".join(map(repr, available))
    if not available:
        raise ValueError("the file holds no table")
    if wanted is None and len(available) > 1:
        raise TableError(f"the file has several {kind}s ({listing}): choose one with --{kind}", "sheet")
    if wanted is not None and wanted not in available:
        raise ValueError(f"there is no {kind} {wanted!r}: the file has {listing}")
    return wanted or available[0]


@contextmanager
def unreadable(message: str, *options: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, which may be of any type, into a ValueError."""
    try:
        yield
    except (KeyboardInterrupt, MemoryError, PermissionError):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise TableError(f"{message} ({error})", *options) from error
