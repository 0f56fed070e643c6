"""The columns of polars, Arrow and the like, as pandas holds the same values."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.core.factors import as_factor

if TYPE_CHECKING:
    import narwhals


def is_foreign_column(value: Any) -> bool:
    """Whether `value` is a column of polars or Arrow, or one of pandas' that Arrow holds."""
    return hasattr(value, "null_count") or isinstance(getattr(value, "dtype", None), pd.ArrowDtype)


def foreign_cells(column: Any) -> Any:
    import narwhals

    if not hasattr(column, "__arrow_c_stream__") or isinstance(column, pd.Series):
        import pyarrow  # type: ignore[import-untyped]

        cells = pyarrow.array(column)
        column = cells if isinstance(cells, pyarrow.ChunkedArray) else pyarrow.chunked_array([cells])
    return pandas_cells(narwhals.from_native(column, series_only=True))


def pandas_cells(column: narwhals.Series[Any]) -> Any:
    """An array that keeps the nulls, levels, dates and zones, of which NumPy alone would keep none."""
    import narwhals

    dtype = column.dtype
    if isinstance(dtype, narwhals.Enum):
        return pd.Categorical(column.to_numpy(), dtype.categories, ordered=True)
    if dtype == narwhals.Categorical:
        if not column.implementation.is_polars():
            return column.to_arrow().to_pandas().array
        codes, factor = as_factor(pd.Series(column.to_numpy()))  # polars keeps no levels for a column
        return pd.Categorical.from_codes(codes, factor.levels)
    if isinstance(dtype, narwhals.Datetime) and dtype.time_zone:
        return pd.DatetimeIndex(column.to_numpy(), tz="UTC").tz_convert(dtype.time_zone).array
    if dtype.is_nested() or dtype in (narwhals.Date, narwhals.Unknown):
        return _objects(column)
    if not (column.null_count() and (dtype.is_integer() or dtype.is_float() or dtype.is_boolean())):
        return column.to_numpy()
    values, nulls = (
        column.fill_null(False if dtype.is_boolean() else 0).to_numpy(),
        column.is_null().to_numpy(),
    )
    if np.isnan(values).any():  # as objects, both NaN and null are gaps to pandas, and still two things to R
        return _objects(column)
    return nullable(values, nulls)


def nullable(values: Any, gaps: Any) -> Any:
    """Numbers or booleans, with pandas' NA in the gaps."""
    holders = {"b": pd.arrays.BooleanArray, "f": pd.arrays.FloatingArray}
    return holders.get(values.dtype.kind, pd.arrays.IntegerArray)(values, gaps)


def _objects(column: narwhals.Series[Any]) -> Any:
    return np.fromiter(column.to_list(), object, len(column))
