"""Checked input: users' tables become float64 matrices, or an error that names the cause."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, Labelled, count_distinct
from pyclustrd.rbase.scaling import Scaling, scale_columns

MAX_CELLS = 1_000_000_000
MAX_STARTS = 10_000_000
# Sums of squares, and the products of two of them that eigen-solvers form, must fit in a float64.
LARGEST, SMALLEST = 1e60, 1e-60


@dataclass(frozen=True)
class Data:
    """A finite float64 matrix, with the row and column names of a pandas input. `values` is never written."""

    values: Floats
    rows: pd.Index | None = None
    columns: pd.Index | None = None

    def row_name(self, row: int) -> str:
        return _name("row", self.rows, row)

    def column_name(self, column: int) -> str:
        return _name("column", self.columns, column)

    def labelled(self, array: Any, index: Any, columns: Any = None) -> Labelled:
        """A copy of `array`: a Series or DataFrame if the input was pandas."""
        array = array.copy(order="K")
        if self.columns is None:
            return array
        if array.ndim == 1:
            return pd.Series(array, index=index, name=columns, copy=False)
        return pd.DataFrame(array, index=index, columns=columns, copy=False)

    def scaled(self, center: bool, scale: bool, ddof: int = 1) -> tuple[Floats, Scaling]:
        """R's `scale`, refusing the columns that it would turn into NaN or rounding noise."""
        low, high = self.values.min(axis=0), self.values.max(axis=0)
        magnitude = np.maximum(-low, high)
        spread = high - low if center else magnitude
        if scale and (constant := np.flatnonzero(spread <= 4 * np.finfo(float).eps * magnitude)).size:
            raise ValueError(
                f"{self.column_name(constant[0])} is constant (every row is {high[constant[0]]:g}), "
                "so it cannot be scaled: remove it"
            )
        extreme = (magnitude > LARGEST) | ((spread if scale else spread.max()) < SMALLEST) & (spread > 0)
        if extreme.any():
            raise ValueError(
                f"{self.column_name(int(extreme.argmax()))} has values too large or too small to square "
                f"(the limits are {SMALLEST:g} and {LARGEST:g}): change its unit"
            )
        return scale_columns(self.values, center, scale, ddof)


def _name(kind: str, names: pd.Index | None, position: int) -> str:
    if names is None:
        return f"{kind} {position + 1} (counting from 1)"
    return f"{kind} {names[position : position + 1].tolist()[0]!r}"


def check_data(data: Any, min_rows: int = 2) -> Data:
    """Take a DataFrame or a 2-D array of real, integer, boolean or nullable columns."""
    if isinstance(data, Data):
        return data
    if hasattr(data, "toarray"):
        raise TypeError("sparse input is not supported: pass data.toarray()")
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(float), np.nan)
    table = data if isinstance(data, pd.DataFrame) else np.asarray(data)
    if table.ndim != 2:
        raise ValueError(f"data must be a table of rows and columns, but it has {table.ndim} dimension(s)")
    n_rows, n_columns = table.shape
    if n_rows < min_rows or n_columns < 1:
        raise ValueError(f"data need {min_rows} or more rows and a column, but are {n_rows} x {n_columns}")
    if n_rows * n_columns > MAX_CELLS:
        raise ValueError(f"data of {n_rows:,} x {n_columns:,} are past the limit of {MAX_CELLS:,} cells")

    names = (table.index, table.columns) if isinstance(table, pd.DataFrame) else (None, None)
    if isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        checked = Data(np.asarray(table, dtype=np.float64))
    else:
        checked = Data(_numbers(pd.DataFrame(table), *names), *names)
    finite = np.isfinite(checked.values)
    if not finite.all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        fault = "a missing value (NaN)" if np.isnan(checked.values[row, column]) else "an infinite value"
        raise ValueError(f"{checked.column_name(int(column))} has {fault} in {checked.row_name(int(row))}")
    return checked


def _numbers(frame: pd.DataFrame, rows: pd.Index | None, columns: pd.Index | None) -> Floats:
    others = [position for position, dtype in enumerate(frame.dtypes) if dtype.kind not in "biuf"]
    for position in others:
        column, name = frame.iloc[:, position], _name("column", columns, position)
        if isinstance(column.dtype, pd.CategoricalDtype):
            raise ValueError(
                f"{name} is categorical, and only numbers can be clustered: remove or convert it"
            )
        faults = [
            row
            for row, cell in enumerate(column)
            if isinstance(cell, str | complex) or not (hasattr(cell, "__float__") or pd.isna(cell) is True)
        ]
        if faults:
            # One stray word turns a whole column into text: point at the word, not at the first number.
            words = pd.to_numeric(pd.Series(column.to_numpy()[faults].astype(str)), errors="coerce").isna()
            row = faults[int(words.argmax())]
            raise ValueError(
                f"{name} is not numeric: {_name('row', rows, row)} holds {column.iloc[row]!r}. "
                "Correct it, remove the column, or make it the index"
            )
    if others:
        frame = frame.astype(object).where(frame.notna(), np.nan)
    if all(isinstance(dtype, np.dtype) for dtype in frame.dtypes):
        return frame.to_numpy(dtype=np.float64)
    return frame.to_numpy(dtype=np.float64, na_value=np.nan)


def check_count(name: str, value: Any, low: int = 1, high: int | None = None, of: str = "") -> int:
    """A whole number from `low` to `high`; `of` says what `high` counts, as in "rows"."""
    if isinstance(value, bool) or not isinstance(value, Real) or not float(value).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    count = int(float(value))
    if count < low:
        raise ValueError(f"{name} must be at least {low}, not {count}")
    if high is not None and count > high:
        raise ValueError(
            f"{name}={count} is more than " + (f"the {high} {of}" if of else f"the limit, {high:,}")
        )
    return count


def check_number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} must be a number {limits}, not {value!r}")
    return float(value)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def check_choice(name: str, value: Any, choices: Sequence[str]) -> str:
    """The member of `choices` that `value` spells, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_cluster_count(name: str, value: Any, values: Floats) -> int:
    """A number of clusters that the distinct rows can fill."""
    count = check_count(name, value, high=len(values), of="rows")
    if (distinct := count_distinct(values, count)) < count:
        raise ValueError(f"{name}={count} is more than the {distinct} distinct rows")
    return count


def default_axes(n_clusters: int, n_variables: int) -> int:
    """The dimensions that the centroids can span, for a call that names none."""
    return min(max(n_clusters - 1, 1), n_variables)


def check_partition(name: str, labels: Any, n_rows: int, n_clusters: int, first: int) -> Ints:
    """One label a row, numbered from `first`, as 0-based labels."""
    given = np.asarray(labels).ravel()
    if given.size != n_rows:
        raise ValueError(f"{name} must give a cluster for each of the {n_rows} rows, but has {given.size}")
    if given.dtype.kind not in "iuf" or not np.isin(given, np.arange(n_clusters) + first).all():
        raise ValueError(f"{name} must hold whole numbers from {first} to {n_clusters + first - 1}")
    return given.astype(np.int64) - first
