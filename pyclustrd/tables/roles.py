"""Which columns of a sheet are clustered, and which name the rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np
import pandas as pd

from pyclustrd.tables.columns import Column
from pyclustrd.tables.sheet import Sheet

_MOST_LISTED = 60


@dataclass(frozen=True, eq=False)
class Table:
    """The variables of a file, the columns that label its rows, and lines that say how it was read."""

    data: pd.DataFrame  # finite float64, indexed by the row names or else from 1
    labels: pd.DataFrame  # text; without the column that became the index
    notes: list[str]


def assign_roles(
    sheet: Sheet,
    columns: Sequence[str],
    include: Sequence[str],
    exclude: Sequence[str],
    row_names: str | None,
    mark_is_given: bool,
) -> Table:
    every = [
        Column(name, sheet.cells[at], sheet.mark) for name, at in zip(sheet.names, sheet.cells, strict=True)
    ]
    naming = [_named(every, row_names)] if row_names else []
    excluded = set(_select(every, exclude))
    chosen = dict.fromkeys(_select(every, [*columns, *include]))  # an ordered set
    variables, labels, unused = list(chosen) if columns else [], [], []
    for column in every:
        if column in naming:
            labels.append(column)
        elif column in excluded:
            unused.append(column)
        elif columns:
            if column not in chosen:
                is_text = not column.name or not np.isfinite(column.values).any()
                (labels if is_text else unused).append(column)
        elif column not in chosen and column.is_label(is_first=column is every[0]):
            labels.append(column)
        else:
            variables.append(column)
    variables = [column for column in variables if column not in excluded and column not in naming]
    _check_names(variables, labels, every)

    key = naming[0] if naming else _best_row_names(labels)
    index = pd.Index(key.text, name=key.name or None) if key else pd.RangeIndex(1, len(sheet.cells) + 1)
    values = np.array([column.checked(key, mark_is_given) for column in variables]).T
    others = {column.name: column.text for column in labels if column is not key and column.name}
    notes = [f"Variables ({len(variables):,}): {_listing(variables)}"]
    if labels:
        notes.append(f"Labels, not clustered: {_listing(labels, key)}")
    if unused:
        notes.append(f"Left out: {_listing(unused)}")
    data = pd.DataFrame(values, index, [column.name for column in variables], copy=False)
    return Table(data, pd.DataFrame(others, index), notes + sheet.notes)


def _named(every: list[Column], name: str) -> Column:
    matches = [column for column in every if column.name == name.strip()]
    if len(matches) > 1:
        raise ValueError(f"{len(matches)} columns are named {name!r}: rename all but one")
    if not matches:
        close = get_close_matches(name, [column.name for column in every], n=1)
        hint = f"did you mean {close[0]!r}?" if close else f"the columns are {_listing(every)}"
        raise ValueError(f"there is no column {name!r}: {hint}")
    return matches[0]


def _select(every: list[Column], requests: Sequence[str]) -> list[Column]:
    """Each request is a name or, failing that, a list of names and ranges such as "a,c:f"."""
    names, selected = {column.name for column in every}, []
    for request in requests:
        for part in [request] if request in names else request.split(","):
            if part in names or ":" not in part:
                selected.append(_named(every, part))
            else:
                first, last = sorted(every.index(_named(every, end)) for end in part.split(":", 1))
                selected += every[first : last + 1]
    return selected


def _check_names(variables: list[Column], labels: list[Column], every: list[Column]) -> None:
    for column in variables:
        if not column.name:
            raise ValueError(
                f"column {every.index(column) + 1} has no name: name it, or choose with --columns"
            )
    for name, count in Counter(column.name for column in variables + labels).items():
        if name and count > 1:
            raise ValueError(f"{count} columns are named {name!r}: rename all but one")
    if len(variables) < 2:
        raise ValueError(
            f"two or more columns of numbers are needed, but there are {len(variables)} among "
            f"{_listing(every)}: see --separator, --header-row and --include"
        )


def _best_row_names(labels: list[Column]) -> Column | None:
    """The first label that tells all rows apart, with names before numbers."""
    distinct = [column for column in labels if len(set(column.text) - {""}) == len(column.cells)]
    return min(distinct, key=lambda column: all(map(str.isdigit, column.text)), default=None)


def _listing(columns: list[Column], key: Column | None = None) -> str:
    names = [(column.name[:60] or "(unnamed)") + " (row names)" * (column is key) for column in columns]
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + f" and {rest:,} more" * (rest > 0)
