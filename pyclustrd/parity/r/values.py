"""Arguments and results as JSON, without loss: the form in which recordings store them."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.inputs import Data
from pyclustrd.parity.r.conversion import NamedArray, Unconverted, column, from_r, names_of, to_r
from pyclustrd.parity.r.times import tsp_of
from pyclustrd.parity.r.vectors import DTYPES, Vector, atomic

Fields = dict[str, Any]


def fields_of(result: Any) -> Fields:
    """A result's fields by name."""
    if isinstance(result, Mapping):
        return dict(result)
    if is_dataclass(result):
        return {f.name: getattr(result, f.name) for f in fields(result)}
    raise TypeError(f"expected a result of the port or of R, not {type(result).__name__}")


def stored_fields(result: Any) -> Fields:
    """The fields, without those in which the port only keeps what its own methods need."""
    return {
        name: value
        for name, value in fields_of(result).items()
        if name not in ("solution", "scaling") and not isinstance(value, Data)
    }


def encode(value: Any) -> Any:
    """What JSON has no plain form for, such as a date or an NA among numbers, is stored as R holds it."""
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if tsp_of(value) and isinstance(value, pd.DataFrame | pd.Series):
        return {"in_r": _stored(to_r(value))}
    if isinstance(value, pd.DataFrame):
        columns = [_cells(cells) for _, cells in value.items()]
        rows = names_of(value.index) if columns else names_of(value.index) or len(value)
        return {"rows": rows, "columns": names_of(value.columns), "table": columns}
    if isinstance(value, pd.Series):
        return {"names": names_of(value.index), "series": _cells(value)}
    if isinstance(value, pd.MultiIndex):
        return {"array": names_of(value)}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        cells = _cells(pd.Series(value))
        return {"array": cells} if isinstance(cells, list) else cells
    if type(value) is np.ndarray and value.size and _is_plain(value.ravel()):
        return {"array": value.tolist()}
    if isinstance(value, list | tuple | range):
        return [encode(item) for item in value]
    if hasattr(value, "runif"):  # an RRandom, whose module is too slow to load for every value
        return {"stream": value.state.tolist()}
    if isinstance(value, Unconverted):
        return {"unconverted": value.kind}
    if isinstance(value, Mapping) or (is_dataclass(value) and not isinstance(value, NamedArray)):
        stored = value if isinstance(value, Mapping) else stored_fields(value)
        return {"fields": {str(name): encode(item) for name, item in stored.items()}}
    return {"in_r": _stored(to_r(value))}


def _is_plain(cells: Any) -> bool:
    """Whether a list of the cells is all that is needed to build them again."""
    if cells.dtype.kind != "O":
        return cells.dtype.kind == "U" or (
            cells.dtype.kind in "biuf" and (isinstance(cells.dtype, np.dtype) or not cells.hasnans)
        )
    kinds = {type(cell) for cell in cells}
    return kinds <= {str, float, type(None)} or kinds <= {str, bool, int, float}


def _cells(cells: Any) -> Any:
    if isinstance(cells.dtype, pd.CategoricalDtype):
        levels, codes = cells.cat.categories, cells.cat.codes.tolist()
        return {"levels": _cells(pd.Series(levels)), "ordered": bool(cells.cat.ordered), "codes": codes}
    if not (len(cells) and _is_plain(cells)):
        return {"column_in_r": _stored(to_r(cells.array))}
    return (cells.to_numpy(object, na_value=None) if cells.dtype.kind == "O" else cells).tolist()


def _stored(vector: Vector) -> Fields:
    if vector.type == "list":
        cells = [_stored(item) for item in vector.cells]
    elif vector.type in DTYPES:
        numbers = vector.cells.astype(str) if vector.type == "complex" else vector.cells
        cells = np.ma.MaskedArray(numbers, vector.missing).tolist()
    else:
        cells = list(vector.cells)
    return {
        "type": vector.type,
        "cells": cells,
        **{name: _stored(each) for name, each in vector.attributes.items()},
    }


def _restored(stored: Fields) -> Vector:
    attributes = dict(stored)
    type, cells = attributes.pop("type"), attributes.pop("cells")
    if type in DTYPES:
        missing = np.array([cell is None for cell in cells], dtype=bool)
        cells = atomic(type, [0 if cell is None else cell for cell in cells], missing).cells
    elif type == "list":
        cells = [_restored(item) for item in cells]
    return Vector(type, cells, {name: _restored(each) for name, each in attributes.items()})


def decode(value: Any) -> Any:
    match value:
        case {"fields": dict(items)}:
            return {name: decode(item) for name, item in items.items()}
        case {"rows": rows, "columns": names, "table": columns}:
            index = pd.RangeIndex(rows) if isinstance(rows, int) else rows
            table = pd.DataFrame(dict(enumerate(map(_column, columns))), index=index)
            return table.set_axis(names or pd.RangeIndex(len(columns)), axis="columns")
        case {"names": names, "series": cells}:
            return pd.Series(_column(cells), index=names)
        case {"array": cells}:
            return np.array(cells)
        case {"empty": shape}:  # in older recordings
            return np.empty(shape)
        case {"levels": levels, "ordered": ordered, "codes": codes}:
            return pd.Categorical.from_codes(codes, pd.Index(_column(levels)), ordered=ordered)
        case {"in_r": stored}:
            return from_r(_restored(stored))
        case {"column_in_r": stored}:
            return column(_restored(stored))
        case {"stream": state}:
            stream = pyclustrd.RRandom(0)
            stream.state = np.array(state, dtype=np.uint32)
            return stream
        case {"unconverted": kind}:
            return Unconverted(kind)
        case dict():
            raise ValueError(f"no value is stored under the keys {sorted(value)}")
        case list():
            return [decode(item) for item in value]
    return value


def _column(cells: Any) -> Any:
    return cells if isinstance(cells, list) else decode(cells)


def digest(stored: Any) -> str:
    return hashlib.sha256(json.dumps(stored).encode()).hexdigest()[:16]


def diffable(value: Any, indent: str = "") -> str:
    """JSON with one line for each scalar field and each innermost list."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{json.dumps(name)}: {diffable(item, inner)}" for name, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + diffable(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))
