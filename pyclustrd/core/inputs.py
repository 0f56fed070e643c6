"""Checked input: users' tables become float64 matrices, or an error that names the cause."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, Labelled, count_distinct

MAX_CELLS = 1_000_000_000
MAX_STARTS = 10_000_000
_MAX_COUNT = 10**18  # the kernels count in 64 bits


@dataclass(frozen=True)
class Data:
    """A finite float64 matrix, with the row and column names of a data frame. `values` is never written."""

    values: Floats
    rows: pd.Index | None = None
    columns: pd.Index | None = None

    def row_name(self, row: int) -> str:
        return _name("row", self.rows, row)

    def column_name(self, column: int) -> str:
        return _name("column", self.columns, column)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), self.values.shape[1]

    def take(self, rows: Ints) -> Data:
        """These rows, which may repeat, and so lose their names."""
        return replace(self, values=self.values[rows], rows=None)

    def select(self, kept: Ints) -> Data:
        """These columns."""
        columns = None if self.columns is None else self.columns[kept]
        return replace(self, values=self.values[:, kept], columns=columns)

    def unnamed(self) -> Data:
        """Without names, so that what is made of these rows is a plain array."""
        return replace(self, rows=None, columns=None)

    def labelled(self, array: Any, index: Any, columns: Any = None, copy: bool = True) -> Labelled:
        """A copy of `array`: a Series or DataFrame if the input had named columns."""
        if copy:
            array = array.copy(order="K")
        if self.columns is None:
            return array
        if array.ndim == 1:
            return pd.Series(array, index=index, name=columns, copy=False)
        return pd.DataFrame(array, index=index, columns=columns, copy=False)

    def table(self, copy: bool = True) -> Labelled:
        """The data as users hold them."""
        return self.labelled(self.values, self.rows, self.columns, copy)


def _name(kind: str, names: pd.Index | None, position: int) -> str:
    if names is None:
        return f"{kind} {position + 1} (counting from 1)"
    return f"{kind} {names[position : position + 1].tolist()[0]!r}"


def is_frame(data: Any) -> bool:
    """Whether `data` is a table with named columns, of pandas, polars, Arrow or the like."""
    return hasattr(type(data), "columns") and not isinstance(data, Data)


def as_pandas(frame: Any, only: Collection[str] | None = None) -> pd.DataFrame:
    """Another library's table, with each column's name and kind. `only` spares the columns not in it."""
    if isinstance(frame, pd.DataFrame):
        return frame
    import narwhals

    table, columns = narwhals.from_native(frame, eager_only=True), {}
    for name, dtype in table.schema.items():
        if only is None or name in only:
            cells = table[name].to_list() if dtype.is_nested() else table[name].to_numpy()
            columns[name] = pd.Categorical(cells) if dtype in (narwhals.Categorical, narwhals.Enum) else cells
    return pd.DataFrame(columns, pd.RangeIndex(len(table)), copy=False)


def check_data(data: Any, min_rows: int = 2) -> Data:
    """Take a data frame or a 2-D array of real, integer, boolean or nullable columns."""
    if isinstance(data, Data):
        return data
    if is_frame(data):
        table: Any = as_pandas(data)
    elif hasattr(data, "toarray"):
        raise TypeError("sparse input is not supported: pass data.toarray()")
    elif isinstance(data, np.ma.MaskedArray):
        table = np.ma.filled(data.astype(float), np.nan)
    else:
        table = np.asarray(data)
    if table.ndim != 2:
        raise ValueError(f"data must be a table of rows and columns, but it has {table.ndim} dimension(s)")
    n_rows, n_columns = table.shape
    if n_rows < min_rows or n_columns < 1:
        raise ValueError(f"data need {min_rows} or more rows and a column, but are {n_rows} x {n_columns}")
    if n_rows * n_columns > MAX_CELLS:
        raise ValueError(f"data of {n_rows:,} x {n_columns:,} are past the limit of {MAX_CELLS:,} cells")

    names = (table.index, table.columns) if isinstance(table, pd.DataFrame) else (None, None)
    if names[1] is not None:
        check_distinct(column_keys(names[1]))
    if isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        checked = Data(np.asarray(table, dtype=np.float64))
    else:
        checked = Data(_numbers(table if names[1] is not None else pd.DataFrame(table), *names), *names)
    with np.errstate(over="ignore", invalid="ignore"):
        suspect = not math.isfinite(checked.values.sum())  # one pass, and no array of flags
    if suspect and not (finite := np.isfinite(checked.values)).all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        fault = "a missing value (NaN)" if np.isnan(checked.values[row, column]) else "an infinite value"
        raise ValueError(f"{checked.column_name(int(column))} has {fault} in {checked.row_name(int(row))}")
    return checked


def column_keys(columns: pd.Index) -> list[str]:
    """Columns are told apart by the text of their names, which is what a file keeps of them."""
    return [str(name) for name in columns.tolist()]


def check_distinct(keys: list[str]) -> None:
    if len(set(keys)) < len(keys):
        [(name, count)] = Counter(keys).most_common(1)
        raise ValueError(f"{count} columns are named {name!r}: give each a name of its own")


def _numbers(frame: pd.DataFrame, rows: pd.Index | None, columns: pd.Index | None) -> Floats:
    dtypes = frame.dtypes.tolist()
    others = [position for position, dtype in enumerate(dtypes) if dtype.kind not in "biuf"]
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
    if others or all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return frame.to_numpy(dtype=np.float64)
    return frame.to_numpy(dtype=np.float64, na_value=np.nan)


def check_count(name: str, value: Any, low: int = 1, high: int = _MAX_COUNT, of: str = "") -> int:
    """A whole number from `low` to `high`; `of` says what `high` counts, as in "rows"."""
    whole = isinstance(value, Integral) or (isinstance(value, Real) and float(value).is_integer())
    if isinstance(value, bool) or not whole:
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    count = int(value)
    if count < low:
        raise ValueError(f"{name} must be at least {low}, not {count}")
    if count > high:
        raise ValueError(
            f"{name}={count} is more than " + (f"the {high} {of}" if of else f"the limit, {high:,}")
        )
    return count


def check_counts(name: str, values: Any, low: int, high: int, of: str) -> list[int]:
    """One count or several distinct ones, in the order given."""
    counts: list[int] = []
    for value in values if isinstance(values, Iterable) and not isinstance(values, str) else [values]:
        count = check_count(name, value, low, high, of)
        if count in counts:
            raise ValueError(f"{name} holds {count} twice")
        counts.append(count)
    if not counts:
        raise ValueError(f"{name} is empty")
    return counts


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


def check_axis_count(name: str, value: Any, n_clusters: int, n_variables: int) -> int:
    """A number of dimensions. Left out, it is as many as the centroids can span."""
    if value is None:
        return min(max(n_clusters - 1, 1), n_variables)
    return check_count(name, value, high=n_variables, of="variables")


def check_partition(name: str, labels: Any, n_rows: int, n_clusters: int, first: int) -> Ints:
    """One label a row, numbered from `first`, as 0-based labels."""
    given = np.asarray(labels).ravel()
    if given.size != n_rows:
        raise ValueError(f"{name} must give a cluster for each of the {n_rows} rows, but has {given.size}")
    if given.dtype.kind not in "iuf" or not np.isin(given, np.arange(n_clusters) + first).all():
        raise ValueError(f"{name} must hold whole numbers from {first} to {n_clusters + first - 1}")
    return given.astype(np.int64) - first
