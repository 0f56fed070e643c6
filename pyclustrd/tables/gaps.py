"""Gaps in the variables, and the codes that stand for them."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.names import counted
from pyclustrd.tables.columns import Column, listing

NO_OTHER_CODES = "none"
_SHORT_SCALE = np.arange(-20, 21)
_HIGH_CODES = [
    *(10**digits - below for digits in range(2, 7) for below in range(1, 5)),  # 99, 98, ..., 999, 998, ...
    *(int(digit * length) for digit in "5678" for length in range(2, 5)),  # 55, 555, ..., 8888
]
_FAR_CODES = np.array([*_HIGH_CODES, *(-code for code in _HIGH_CODES)])
_LOW_CODES = [-9, -8, -7]  # these are far only from a scale that has no negative values
_MOST_LISTED = 20


def likely_codes(column: Column, seen: Sequence[float] = ()) -> list[int]:
    """Values such as 99 in a column that otherwise holds a short scale of whole numbers.

    `seen` are values that the column had in an earlier file, which show its scale when this one cannot.
    """
    if column.codes.are_all:
        return []
    values = column.real_values
    if (values[:20] > np.floor(values[:20])).any() or not ((values <= -7) | (values >= 55)).any():
        return []
    distinct: Floats = np.union1d(pd.unique(values[~np.isnan(values)]), seen)
    is_code = np.isin(distinct, _FAR_CODES)
    rest = distinct[~is_code & ~np.isin(distinct, _LOW_CODES)]
    if len(rest) > 2 and rest.min() >= 0:
        is_code |= np.isin(distinct, _LOW_CODES)
    is_code &= ~np.isin(distinct, seen)
    scale = distinct[~is_code]
    return (
        [int(code) for code in distinct[is_code]] if len(scale) and np.isin(scale, _SHORT_SCALE).all() else []
    )


def refuse_likely_codes(variables: Sequence[Column], ranges: Mapping[str, Sequence[float]]) -> None:
    doubts = {
        column: codes for column in variables if (codes := likely_codes(column, ranges.get(column.name, ())))
    }
    if not doubts:
        return
    codes = sorted({code for found in doubts.values() for code in found})
    counts = [f"{column.name!r} {np.isin(column.values, found).sum():,}" for column, found in doubts.items()]
    named = sorted({word for column in doubts for word in column.codes.words})
    raise ValueError(
        f"{', '.join(map(str, codes))} may mean 'no answer', far off a short scale of whole numbers "
        f"(cells by column: {listing(counts, _MOST_LISTED)}): "
        f"give --missing-codes {','.join([*named, *map(str, codes)])} if so, with --missing drop or "
        f"--missing impute, or --missing-codes {','.join([*named, NO_OTHER_CODES])} if the values are real"
    )


def refuse_gaps(data: pd.DataFrame, variables: Sequence[Column], row_names: Column | None) -> None:
    """One error for all the gaps, since the user's choice is one for all of them."""
    gaps = data.isna().to_numpy()
    if not gaps.any():
        return
    by_column, by_row = gaps.sum(axis=0), gaps.sum(axis=1)
    columns = [f"{variables[at].name!r} {by_column[at]:,}" for at in np.argsort(-by_column, kind="stable")]
    rows = Counter(by_row[by_row > 0].tolist())
    tally = [f"{counted(rows[count], 'row')} with {count}" for count in sorted(rows)]
    row, at = divmod(int(gaps.argmax()), len(variables))
    cell, complete = variables[at].text[row], len(data) - rows.total()
    drop = f"--missing drop to use the {counted(complete, 'complete row')}, or "
    raise ValueError(
        f"the variables have {counted(int(gaps.sum()), 'gap')}, "
        f"in {rows.total():,} of {counted(len(data), 'row')}.\n"
        f"By column: {listing(columns[: np.count_nonzero(by_column)], _MOST_LISTED)}.\n"
        f"By row: {listing(tally, _MOST_LISTED)}. "
        f"The first: {variables[at].place(row, row_names)} {f'holds {cell!r}' if cell else 'is empty'}.\n"
        f"Give {drop * bool(complete)}--missing impute to fill the gaps. "
        "--missing-codes names values that stand for no answer, and --exclude leaves out a column."
    )


def typical_values(data: pd.DataFrame) -> dict[str, float | str]:
    """Each column's median or commonest category. Of categories that are equally common, the first."""
    return {
        str(name): str(cells.mode().iloc[0]) if cells.dtype == "category" else float(cells.median())
        for name, cells in data.items()
    }
