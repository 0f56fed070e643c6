"""What every format is read into."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pyclustrd.tables.columns import Declared
from pyclustrd.tables.header import Header


@dataclass
class Sheet:
    """Cells under their header. `cells` is indexed by row number in the file, and has NaN for a gap."""

    names: list[str]
    cells: pd.DataFrame
    mark: str = "."
    notes: list[str] = field(default_factory=list)
    declared: dict[str, Declared] = field(default_factory=dict)


def under_header(header: Header, cells: pd.DataFrame, mark: str) -> Sheet:
    """Name the columns of `cells`, leaving out empty rows, and columns with neither a name nor a value."""
    present = np.array([pd.notna(column.array) for _, column in cells.items()])
    used, counts = present.any(axis=0), list(map(np.count_nonzero, present))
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
    last_named = max((at for at, name in enumerate(names) if name), default=-1)
    for at in kept:
        if at > last_named:
            row = cells.index[cells[at].notna()][0]
            raise ValueError(
                f"row {row} has a value, {cells[at][row]}, to the right of the last column's name: "
                "name that column, or put quotes around a cell that holds the separator"
            )
    cells = cells if len(kept) == len(counts) else cells[kept]
    declared = {name: Declared(text) for name, text in zip(names, header.descriptions, strict=False)}
    return Sheet([names[at] for at in kept], cells, mark, list(header.notes), declared)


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


@contextmanager
def unreadable(message: str) -> Iterator[None]:
    """Turn a library's failure on a damaged file, which may be of any type, into a ValueError."""
    try:
        yield
    except (KeyboardInterrupt, MemoryError, PermissionError):
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        raise ValueError(f"{message} ({error})") from error
