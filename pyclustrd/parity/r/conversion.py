"""Python's values as R's, and R's as Python's. docs/any-r-code.md has the table."""

from __future__ import annotations

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.frames import foreign_cells, is_foreign_column, nullable
from pyclustrd.core.inputs import as_pandas, is_frame
from pyclustrd.parity.r.times import NO_ZONE, Tsp, tsp_of, with_tsp, zone_name, zone_of
from pyclustrd.parity.r.vectors import DEEPEST, DTYPES, NA_INTEGER, NULL, TOO_DEEP, Vector, atomic, text

_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86_400, "weeks": 604_800}
# The dtype for each kind of cell that pandas finds in an array of objects.
_INFERRED = {
    "boolean": "bool",
    "integer": "int64",
    "floating": "float64",
    "mixed-integer-float": "float64",
    "decimal": "float64",
    "complex": "complex128",
    "date": "datetime64[D]",
    "timedelta": "timedelta64[us]",
}


@dataclass(frozen=True, eq=False)
class Unconverted:
    """Stands for a value of R's that Python cannot hold, such as a function. It equals nothing."""

    kind: str

    def __eq__(self, other: object) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class NamedArray:
    """An array with R's `dimnames`: for each axis its names, or None."""

    values: Any
    names: list[list[str] | None]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.values, dtype=dtype)


def names_of(index: pd.Index) -> list[str] | None:
    """Names as R holds them, which is as text. Rows that are only counted have none."""
    return None if index.equals(pd.RangeIndex(len(index))) else [str(name) for name in index]


def to_r(value: Any, depth: int = 0, timed: bool = True) -> Vector:
    """Raises TypeError or ValueError for what R cannot hold. Unless `timed`, a time series is not one."""
    if depth > DEEPEST:
        raise ValueError(TOO_DEEP)
    if timed and (tsp := tsp_of(value)):
        return _time_series(to_r(value, timed=False), tsp)
    if value is None:
        return NULL
    if isinstance(value, Vector):
        return value
    if isinstance(value, Mapping):
        items = Vector("list", [to_r(item, depth + 1, timed) for item in value.values()])
        return items.having({"names": _text(value)})
    if is_frame(value):
        return _data_frame(as_pandas(value))
    if isinstance(value, pd.Series):
        names = names_of(value.index)
        return _vector(value).having({"names": _text(names)} if names else {})
    if isinstance(value, NamedArray):
        sides = [NULL if names is None else _text(names) for names in value.names]
        shape = atomic("integer", np.shape(value.values))
        return to_r(value.values).having({"dim": shape, "dimnames": Vector("list", sides)})
    if isinstance(value, np.ndarray):
        shape_of = {"dim": atomic("integer", value.shape)} if value.ndim > 1 else {}
        return _vector(value.ravel(order="F")).having(shape_of)
    if isinstance(value, pd.MultiIndex):
        return _text(value)
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray) or is_foreign_column(value):
        return _vector(value)
    if isinstance(value, bytes):
        return atomic("raw", np.frombuffer(value, "u1"))
    if isinstance(value, list | tuple | range):
        if len(value) and all(item is not None and pd.api.types.is_scalar(item) for item in value):
            return _of_objects(np.array(value, dtype=object))
        return Vector("list", [to_r(item, depth + 1, timed) for item in value])
    if isinstance(value, PurePath):
        return _text([value])
    if isinstance(value, np.generic):
        return _vector(np.array([value]))
    if value is pd.NA or isinstance(value, str | int | float | complex | dt.date | dt.timedelta):
        return _of_objects(np.array([value], dtype=object))
    raise TypeError(f"R cannot be given a value of type {type(value).__name__}")


def _time_series(vector: Vector, tsp: Tsp) -> Vector:
    """A data frame becomes the matrix that it came from, unless it has got a column of another type."""
    columns = vector.cells if vector.type == "list" else [vector]
    if len({each.type for each in columns}) != 1 or columns[0].type not in DTYPES:
        return vector
    if any("class" in each.attributes for each in columns):
        return vector
    if vector.type == "list":
        shape = atomic("integer", [len(columns[0].cells), len(columns)])
        layout = {"dim": shape, "dimnames": Vector("list", [NULL, vector.attributes["names"]])}
        vector = Vector(columns[0].type, np.concatenate([each.cells for each in columns]), layout)
    classes = ["mts", "ts", "matrix", "array"] if np.prod(vector.attribute("dim")[1:]) > 1 else ["ts"]
    return vector.having({"tsp": atomic("double", tsp), "class": text(*classes)})


def _data_frame(table: pd.DataFrame) -> Vector:
    names = names_of(table.index)
    # R's data frames cannot hold a row name twice.
    named = names and len(set(names)) == len(names)
    return Vector(
        "list",
        [_vector(column) for _, column in table.items()],
        {
            "names": _text(table.columns),
            "row.names": _text(names) if named else atomic("integer", [NA_INTEGER, -len(table)]),
            "class": text("data.frame"),
        },
    )


def _vector(cells: Any, missing: Any = False) -> Vector:
    """From an array, index or column of one dimension."""
    if is_foreign_column(cells):
        cells = foreign_cells(cells)
    dtype = cells.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        codes, levels = pd.Categorical(cells).codes.astype(int), _levels(dtype.categories)
        classes = text("ordered", "factor") if dtype.ordered else text("factor")
        return atomic("integer", codes + 1, codes < 0).having({"levels": levels, "class": classes})
    if isinstance(cells, pd.arrays.NumpyExtensionArray):
        return _vector(np.asarray(cells))
    if isinstance(cells, np.ma.MaskedArray):
        return _vector(cells.data, np.ma.getmaskarray(cells))
    if dtype.kind in "mM":
        return _times(cells, missing)
    if dtype.kind in "OUT":
        return _of_objects(np.where(missing, None, np.asarray(cells, dtype=object)))  # type: ignore[call-overload]
    if not isinstance(dtype, np.dtype):
        return _vector(cells.to_numpy(dtype.numpy_dtype, na_value=0), np.asarray(cells.isna()))
    cells = np.asarray(cells)
    if dtype.kind in "iu":
        largest = max(-int(cells.min(initial=0)), int(cells.max(initial=0)))
        if largest > 2**53:
            raise ValueError(f"R cannot hold a whole number as large as {largest} exactly")
        return atomic("integer" if largest < 2**31 else "double", cells, missing)
    if dtype.kind not in "bfc":
        raise TypeError(f"R cannot be given an array of dtype {dtype}")
    return atomic({"b": "logical", "f": "double", "c": "complex"}[dtype.kind], cells, missing)


def _of_objects(cells: Any) -> Vector:
    missing = pd.isna(cells)
    kind = pd.api.types.infer_dtype(cells[~missing])
    nans = [cell for cell in cells[missing] if isinstance(cell, float | complex)]
    if nans and kind in ("empty", "integer"):
        kind = pd.api.types.infer_dtype(nans, skipna=False)
    if kind == "empty" and any(cell is pd.NA for cell in cells):
        kind = "boolean"
    if kind in ("string", "empty"):
        return _text(np.where(missing, None, cells))
    if kind == "datetime":
        return _times(pd.DatetimeIndex(np.where(missing, None, cells)), False)
    if kind not in _INFERRED:
        return Vector("list", [to_r(cell) for cell in cells])
    if np.dtype(_INFERRED[kind]).kind in "fc":  # among numbers, NaN is a number
        missing &= np.array([not isinstance(cell, float | complex) for cell in cells])
    typed = np.zeros(len(cells), _INFERRED[kind])
    try:
        typed[~missing] = cells[~missing]
    except OverflowError:
        raise ValueError("R cannot hold a whole number of more than 53 bits exactly") from None
    return _vector(typed, missing)


def _times(cells: Any, missing: Any) -> Vector:
    missing = missing | np.asarray(pd.isna(cells))
    if cells.dtype == np.dtype("datetime64[D]"):
        return atomic("double", cells.astype(np.int64), missing).having({"class": text("Date")})
    times: Any = pd.Index(cells)
    seconds = atomic("double", times.as_unit("us").asi8 / 1e6, missing)
    if cells.dtype.kind == "m":
        return seconds.having({"class": text("difftime"), "units": text("secs")})
    return seconds.having({"class": text("POSIXct", "POSIXt"), "tzone": text(zone_name(times))})


def _levels(categories: pd.Index) -> Vector:
    words = [str(level).upper() if isinstance(level, bool) else str(level) for level in categories.tolist()]
    if len(set(words)) < len(words):
        raise ValueError(f"R's levels are text, and two of these categories read alike: {words!r:.80}")
    return _text(words)


def _text(cells: Any) -> Vector:
    words = [None if cell is None else str(cell) for cell in cells]
    if any("\0" in word for word in words if word):
        raise ValueError("R's text cannot hold the character NUL")
    return Vector("character", words)


def from_r(vector: Vector, keep_na: bool = True) -> Any:
    """Without `keep_na`, a missing number is NaN, as it is in the results of the port."""
    return with_tsp(_from_r(vector, keep_na), tuple(map(float, vector.attribute("tsp"))))


def _from_r(vector: Vector, keep_na: bool) -> Any:
    classes, names = vector.attribute("class"), vector.attribute("names")
    if vector.type == "NULL":
        return None
    if vector.type == "raw":
        return vector.cells.tobytes()
    if vector.type == "list":
        if "data.frame" in classes and all(map(_is_column, vector.cells)):
            rows = vector.attributes["row.names"]
            index = pd.Index(rows.cells) if rows.type == "character" else pd.RangeIndex(len(rows.cells))
            return _table([column(each, keep_na) for each in vector.cells], index, names)
        items = [from_r(item, keep_na) for item in vector.cells]
        return dict(zip(distinct_keys(names), items, strict=True)) if "names" in vector.attributes else items
    if not _is_atomic(vector):
        return Unconverted(classes[0] if classes else vector.type)

    shape = vector.attribute("dim")
    sides = [list(side.cells) or None for side in vector.attribute("dimnames")]
    if len(shape) == 1:
        shape, names = [], (sides[0] if sides else None) or []
    if names:
        return pd.Series(column(vector, keep_na), names)
    if len(shape) == 2 and any(sides):
        cells, rows_of = column(vector, keep_na), pd.Index(sides[0] or pd.RangeIndex(shape[0]))
        columns = [cells[at * shape[0] : (at + 1) * shape[0]] for at in range(shape[1])]
        return _table(columns, rows_of, sides[1])
    cells = _cells(vector, keep_na)
    if shape:
        array = np.asanyarray(cells).reshape(shape, order="F")
        return NamedArray(array, sides) if any(sides) else array
    if len(cells) != 1 or isinstance(cells, pd.Categorical):
        return cells
    if vector.missing[0] and keep_na:
        return pd.NA
    return cells.tolist()[0]


def column(vector: Vector, keep_na: bool = True) -> Any:
    """The cells of an atomic vector, in an array that pandas can hold."""
    if vector.type == "list":
        return pd.Series([from_r(item, keep_na) for item in vector.cells], dtype=object).to_numpy()
    cells = _cells(vector, keep_na)
    if isinstance(cells, np.ma.MaskedArray):
        if cells.dtype.kind != "c":
            return nullable(cells.data, cells.mask)
        return np.where(cells.mask, None, cells.data)  # type: ignore[call-overload]
    return cells.astype(object) if "Date" in vector.attribute("class") else cells


def _cells(vector: Vector, keep_na: bool) -> Any:
    classes, missing = vector.attribute("class"), vector.missing
    if vector.type == "character":
        return np.array(vector.cells, dtype=object if missing.any() else str)
    if "factor" in classes:
        levels = ["<NA>" if level is None else level for level in vector.attribute("levels")]
        codes = np.where(missing, 0, vector.cells) - 1
        return pd.Categorical.from_codes(codes, pd.Index(levels), ordered="ordered" in classes)
    if {"Date", "POSIXct", "difftime"} & set(classes):
        return _times_from(vector)
    cells = vector.cells.astype({"logical": bool, "integer": np.int64}.get(vector.type, vector.cells.dtype))
    if not missing.any():
        return cells
    if not keep_na:
        return np.where(missing, np.nan, cells)
    cells[missing] = np.nan if cells.dtype.kind in "fc" else 0
    return np.ma.MaskedArray(cells, missing)


def _times_from(vector: Vector) -> Any:
    classes, absent = vector.attribute("class"), vector.missing | ~np.isfinite(vector.cells)
    numbers = np.where(absent, 0.0, vector.cells)
    if "Date" in classes:
        ticks, dtype = np.floor(numbers).astype(np.int64), "datetime64[D]"
    else:
        seconds = numbers * _SECONDS[(vector.attribute("units") or ["secs"])[0]]
        whole = np.floor(seconds)  # apart, so that the microseconds are not rounded a second time
        ticks = whole.astype(np.int64) * 10**6 + np.rint((seconds - whole) * 1e6).astype(np.int64)
        dtype = "timedelta64[us]" if "difftime" in classes else "datetime64[us]"
    times = np.where(absent, np.iinfo(np.int64).min, ticks).view(dtype)
    zone = (vector.attribute("tzone") or [""])[0] or "UTC"
    if "POSIXct" not in classes or zone == NO_ZONE:
        return times
    return pd.DatetimeIndex(times).tz_localize("UTC").tz_convert(zone_of(zone)).array


def _is_atomic(vector: Vector) -> bool:
    return vector.type in (*DTYPES, "character") and "integer64" not in vector.attribute("class")


def _is_column(vector: Vector) -> bool:
    return _is_atomic(vector) and np.prod(vector.attribute("dim")[1:]) == 1


def _table(columns: list[Any], index: pd.Index, names: list[str] | None) -> pd.DataFrame:
    table = pd.DataFrame(dict(enumerate(columns)), index=index)
    return table.set_axis(names or pd.RangeIndex(len(columns)), axis="columns")


def distinct_keys(names: Sequence[str | None]) -> list[str]:
    """A name that is empty or taken gets the item's position, so that no item is lost."""
    keys: dict[str, None] = {}
    for position, name in enumerate(names, 1):
        key = name or ""
        while not key or key in keys:
            key += f"[[{position}]]"
        keys[key] = None
    return list(keys)
