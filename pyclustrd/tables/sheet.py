"""What every format is read into."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.errors import TableError
from pyclustrd.core.inputs import check_distinct
from pyclustrd.core.names import listing
from pyclustrd.tables.columns import Column, Declared
from pyclustrd.tables.header import Header, skipped


@dataclass
class Sheet:
    """Cells under their header. `cells` is indexed by row number in the file, and has NaN for a gap."""

    names: list[str]
    cells: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    declared: dict[str, Declared] = field(default_factory=dict)
    _places: Any = None  # if they are not the rows' numbers in the file
    # For text: the mark that parsed floats have shown, whether 1.234 has a point, and columns as written.
    mark_of_floats: str = ""
    point_is_usual: bool = False
    written: Callable[[list[Any]], pd.DataFrame] | None = None

    @property
    def places(self) -> Any:
        """Of the rows among the file's rows of data, from 1. An empty row leaves a hole."""
        return self.cells.index.to_numpy() if self._places is None else self._places[: len(self.cells)]

    @cached_property
    def columns(self) -> list[Column]:
        own = zip(self.names, (cells for _, cells in self.cells.items()), strict=True)
        columns = [Column(name, cells, self.declared.get(name, Declared())) for name, cells in own]
        columns[0].is_first = True
        return columns

    def named(self, name: str) -> Column:
        check_distinct([other for other in self.names if other == name.strip()])
        if name.strip() not in self.names:
            close = get_close_matches(name, self.names, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"the columns are {listing(self.names)}"
            raise ValueError(f"there is no column {name!r}: {hint}")
        return self.columns[self.names.index(name.strip())]

    def select(self, requests: Iterable[str]) -> Iterator[Column]:
        """Each request is a name or, failing that, a list of names and ranges such as "a,c:f"."""
        for part in (part for own in requests for part in ([own] if own in self.names else own.split(","))):
            if part.strip() in self.names:
                yield from (column for column in self.columns if column.name == part.strip())
            else:
                ends = [self.columns.index(self.named(end)) for end in part.split(":", 1)]
                yield from self.columns[min(ends) : max(ends) + 1]

    def restore(self, columns: Iterable[Column]) -> None:
        """Give these columns their text again, where the parser has made numbers or gaps of it."""
        parsed = [c for c in columns if not pd.api.types.is_string_dtype(c.cells) or c.cells.hasnans]
        if parsed and self.written:
            written = self.written([column.cells.name for column in parsed]).loc[self.cells.index]
            for column in parsed:
                column.revise(cells=written[column.cells.name])


def under_header(header: Header, cells: pd.DataFrame, blank_lines: Iterable[int] = ()) -> Sheet:
    """Name the columns of `cells`, leaving out empty rows, and columns with neither a name nor a value.

    As in R and pandas, an empty row counts among the rows of data, and a line with nothing on it does not.
    """
    present: Any = np.array([pd.notna(column.array) for _, column in cells.items()])
    used, counts, names = present.any(axis=0), present.sum(axis=1), list(header.names)
    places = np.cumsum(~cells.index.isin([] if used.all() else list(blank_lines)))
    notes = header.notes + skipped(dict.fromkeys(cells.index[~used], ""), "as empty")
    cells = cells if used.all() else cells[used]
    if cells.empty:
        raise ValueError("there are no rows under the header")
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
        advice = "name that column, or put quotes around a cell that holds the separator"
        raise ValueError(f"row {row} has a value, {cell}, to the right of the last column's name: {advice}")
    cells = cells if len(kept) == len(counts) else cells[kept]
    declared = {name: Declared(text) for name, text in zip(names, header.descriptions, strict=False)}
    return Sheet([names[at] for at in kept], cells, notes, declared, places[used])


def choose(kind: str, available: Sequence[str], wanted: str | None) -> str:
    """Which of the sheets or objects in one file to read."""
    names = listing(map(repr, available))
    if not available:
        raise ValueError("the file holds no table, data frame or matrix")
    if wanted is None and len(available) > 1:
        raise TableError(f"the file has several {kind}s ({names}): choose one with --{kind}", "sheet")
    if wanted is not None and wanted not in available:
        raise ValueError(f"there is no {kind} {wanted!r}: the file has {names}")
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
