"""Checked input: users' tables become float64 matrices, or an error that names the cause."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, Labelled, count_distinct
from pyclustrd.core.errors import BadArgument, CategoricalColumn
from pyclustrd.core.factors import Factor, as_factor
from pyclustrd.core.frames import pandas_cells

MAX_CELLS = 1_000_000_000
MAX_STARTS = 10_000_000
_MAX_COUNT = 10**18  # the kernels count in 64 bits
_NUMBERS = ("floating", "integer", "mixed-integer-float", "decimal", "complex", "empty")  # as pandas infers


class ConstantColumn(ValueError):
    """A column cannot be coded, since all its rows are alike. A bootstrap can leave it out of a resample."""


@dataclass(frozen=True)
class Data:
    """A finite float64 matrix, with the row and column names of a data frame. `values` is never written.

    A categorical column holds the codes of its levels, from 0.
    """

    values: Floats
    rows: pd.Index | None = None
    columns: pd.Index | None = None
    factors: dict[int, Factor] = field(default_factory=dict)  # the categorical columns, by position

    def row_name(self, row: int) -> str:
        return _name("row", self.rows, row)

    def column_name(self, column: int) -> str:
        return _name("column", self.columns, column)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), self.values.shape[1]

    @property
    def numeric(self) -> list[int]:
        """The positions of the columns that are not categorical."""
        return [column for column in range(self.shape[1]) if column not in self.factors]

    def codes(self, column: int) -> Ints:
        return self.values[:, column].astype(np.int64)

    @cached_property
    def level_counts(self) -> dict[int, Ints]:
        """For each categorical column, the number of rows at each level."""
        return {at: np.bincount(self.codes(at), minlength=len(f.levels)) for at, f in self.factors.items()}

    @property
    def most_axes(self) -> tuple[int, str]:
        """The most dimensions that the columns can span, and what to call those in a message."""
        spare = sum(int(np.count_nonzero(counts)) - 2 for counts in self.level_counts.values())
        return self.shape[1] + max(spare, 0), "that the variables span" if self.factors else "variables"

    def take(self, rows: Ints) -> Data:
        """These rows, which may repeat, and so lose their names."""
        return replace(self, values=self.values[rows], rows=None)

    def select(self, kept: Ints | list[int]) -> Data:
        """These columns."""
        columns = None if self.columns is None else self.columns[kept]
        factors = {new: self.factors[old] for new, old in enumerate(map(int, kept)) if old in self.factors}
        return replace(self, values=self.values[:, kept], columns=columns, factors=factors)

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
        if not self.factors:
            return self.labelled(self.values, self.rows, self.columns, copy)
        cells = {
            at: self.factors[at].cells(self.codes(at)) if at in self.factors else self.values[:, at].copy()
            for at in range(self.shape[1])
        }
        frame = pd.DataFrame(cells, copy=False)
        if self.columns is None:
            return frame.to_numpy()
        frame.columns, frame.index = self.columns, frame.index if self.rows is None else self.rows
        return frame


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

    table = narwhals.from_native(frame, eager_only=True)
    columns = {name: pandas_cells(table[name]) for name in table.columns if only is None or name in only}
    return pd.DataFrame(columns, pd.RangeIndex(len(table)), copy=False)


def check_data(data: Any, min_rows: int = 2) -> Data:
    """Take a data frame or a 2-D array of real, integer, boolean or nullable columns."""
    if isinstance(data, Data) and data.factors:
        raise CategoricalColumn(data.column_name(min(data.factors)))
    return check_table(data, None, min_rows)


def check_typed(data: Any) -> Data:
    """As `check_data`, and columns of categorical dtype are factors. Text is refused, as it may be names."""
    return check_table(data, lambda _, column: isinstance(column.dtype, pd.CategoricalDtype))


def check_mixed(data: Any) -> Data:
    """As R's `data.frame`: every column that does not hold numbers is a factor."""
    return check_table(data, lambda _, column: pd.api.types.infer_dtype(column) not in _NUMBERS)


def check_categorical(data: Any) -> Data:
    """As R's `as.factor` on each column: numbers too are levels."""
    return check_table(data.table() if isinstance(data, Data) and data.numeric else data, lambda *_: True)


def check_table(data: Any, is_factor: Callable[[int, Any], bool] | None, min_rows: int = 2) -> Data:
    """`is_factor` says, from a column's position and cells, whether it is categorical."""
    if isinstance(data, Data):
        return data
    table = _as_table(data, min_rows, is_factor is not None)
    rows, columns = (table.index, table.columns) if isinstance(table, pd.DataFrame) else (None, None)
    if columns is not None:
        check_distinct(column_keys(columns))
    frame = table if columns is not None else pd.DataFrame(table, copy=False)
    coded = {}
    if is_factor is not None:
        coded = {at: as_factor(cells) for at, (_, cells) in enumerate(frame.items()) if is_factor(at, cells)}
    if coded:
        checked = _with_factors(frame, coded, rows, columns)
    elif isinstance(table, np.ndarray) and table.dtype.kind in "biuf":
        checked = Data(np.asarray(table, dtype=np.float64))
    else:
        checked = Data(_numbers(frame, rows, columns, is_factor is not None), rows, columns)
    with np.errstate(over="ignore", invalid="ignore"):
        suspect = not math.isfinite(checked.values.sum())  # one pass, and no array of flags
    if suspect and not (finite := np.isfinite(checked.values)).all():
        row, column = np.unravel_index(finite.argmin(), finite.shape)
        fault = "a missing value (NaN)" if np.isnan(checked.values[row, column]) else "an infinite value"
        raise ValueError(f"{checked.column_name(int(column))} has {fault} in {checked.row_name(int(row))}")
    return checked


def _as_table(data: Any, min_rows: int, may_mix: bool) -> Any:
    """A pandas frame or an array, of a size that can be fitted."""
    if is_frame(data):
        table: Any = as_pandas(data)
    elif hasattr(data, "toarray"):
        raise TypeError("sparse input is not supported: pass data.toarray()")
    elif isinstance(data, np.ma.MaskedArray):
        table = np.ma.filled(data.astype(float if data.dtype.kind in "biuf" else object), np.nan)
    else:
        table = as_array(data) if may_mix else np.asarray(data)
    if table.ndim != 2:
        raise ValueError(f"data must be a table of rows and columns, but it has {table.ndim} dimension(s)")
    n_rows, n_columns = table.shape
    if n_rows < min_rows or n_columns < 1:
        raise ValueError(f"data need {min_rows} or more rows and a column, but are {n_rows} x {n_columns}")
    if n_rows * n_columns > MAX_CELLS:
        raise ValueError(f"data of {n_rows:,} x {n_columns:,} are past the limit of {MAX_CELLS:,} cells")
    return table


def as_array(cells: Any) -> Any:
    """Numbers that stand beside text in a list stay numbers."""
    array = np.asanyarray(cells)
    return np.asarray(cells, dtype=object) if array.dtype.kind == "U" else array


def _with_factors(
    frame: pd.DataFrame, coded: dict[int, tuple[Any, Factor]], rows: pd.Index | None, columns: pd.Index | None
) -> Data:
    data = Data(np.empty(frame.shape, order="F"), rows, columns, {at: coded[at][1] for at in coded})
    if numeric := data.numeric:
        names = (pd.RangeIndex(1, frame.shape[1] + 1) if columns is None else columns)[numeric]
        data.values[:, numeric] = _numbers(frame.iloc[:, numeric], rows, names, takes_factors=True)
    for column, (codes, _) in coded.items():
        if codes.min() < 0:
            raise ValueError(
                f"{data.column_name(column)} has a missing category in {data.row_name(int(codes.argmin()))}: "
                "drop the row, or give the gaps a level of their own"
            )
        data.values[:, column] = codes
    return data


def column_keys(columns: pd.Index) -> list[str]:
    """Columns are told apart by the text of their names, which is what a file keeps of them."""
    return [str(name) for name in columns.tolist()]


def check_distinct(keys: list[str]) -> None:
    if len(set(keys)) < len(keys):
        [(name, count)] = Counter(keys).most_common(1)
        raise ValueError(f"{count} columns are named {name!r}: give each a name of its own")


def _numbers(
    frame: pd.DataFrame, rows: pd.Index | None, columns: pd.Index | None, takes_factors: bool
) -> Floats:
    dtypes = frame.dtypes.tolist()
    others = [position for position, dtype in enumerate(dtypes) if dtype.kind not in "biuf"]
    for position in others:
        column, name = frame.iloc[:, position], _name("column", columns, position)
        if isinstance(column.dtype, pd.CategoricalDtype):
            raise CategoricalColumn(name)
        faults = [
            row
            for row, cell in enumerate(column)
            if isinstance(cell, str | complex) or not (hasattr(cell, "__float__") or pd.isna(cell) is True)
        ]
        if faults:
            # One stray word turns a whole column into text: point at the word, not at the first number.
            words = pd.to_numeric(pd.Series(column.to_numpy()[faults].astype(str)), errors="coerce").isna()
            row = faults[int(words.argmax())]
            convert = '. If it holds categories, convert it with .astype("category")' if takes_factors else ""
            raise ValueError(
                f"{name} is not numeric: {_name('row', rows, row)} holds {column.iloc[row]!r}. "
                f"Correct it, remove the column, or make it the index{convert}"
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
        raise BadArgument(name, f"must be a whole number, not {value!r}")
    count = int(value)
    if count < low:
        raise BadArgument(name, f"must be at least {low}, not {count}")
    if count > high:
        raise BadArgument(
            name, f"is more than the {high} {of}" if of else f"is more than the limit, {high:,}", count
        )
    return count


def check_counts(name: str, values: Any, low: int, high: int, of: str) -> list[int]:
    """One count or several distinct ones, in the order given."""
    counts: list[int] = []
    for value in values if isinstance(values, Iterable) and not isinstance(values, str) else [values]:
        count = check_count(name, value, low, high, of)
        if count in counts:
            raise BadArgument(name, f"holds {count} twice")
        counts.append(count)
    if not counts:
        raise BadArgument(name, "is empty")
    return counts


def check_number(name: str, value: Any, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        limits = f"of at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        raise BadArgument(name, f"must be a number {limits}, not {value!r}")
    return float(value)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise BadArgument(name, f"must be True or False, not {value!r}")
    return bool(value)


def check_choice(name: str, value: Any, choices: Sequence[str]) -> str:
    """The member of `choices` that `value` spells, in any letter case."""
    for choice in choices:
        if isinstance(value, str) and value.lower() == choice.lower():
            return choice
    raise BadArgument(name, f"must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_cluster_count(name: str, value: Any, values: Floats) -> int:
    """A number of clusters that the distinct rows can fill."""
    count = check_count(name, value, high=len(values), of="rows")
    if (distinct := count_distinct(values, count)) < count:
        raise BadArgument(name, f"is more than the {distinct} distinct rows", count)
    return count


def check_axis_count(name: str, value: Any, n_clusters: int, n_variables: int, of: str = "variables") -> int:
    """A number of dimensions. Left out, it is as many as the centroids can span."""
    if value is None:
        return min(max(n_clusters - 1, 1), n_variables)
    return check_count(name, value, high=n_variables, of=of)


def check_partition(name: str, labels: Any, n_rows: int, n_clusters: int, first: int) -> Ints:
    """One label a row, numbered from `first`, as 0-based labels."""
    given = np.asarray(labels).ravel()
    if given.size != n_rows:
        raise BadArgument(name, f"must give a cluster for each of the {n_rows} rows, but has {given.size}")
    if given.dtype.kind not in "iuf" or not np.isin(given, np.arange(n_clusters) + first).all():
        raise BadArgument(name, f"must hold whole numbers from {first} to {n_clusters + first - 1}")
    return given.astype(np.int64) - first
