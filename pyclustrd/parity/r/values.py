"""Arguments and results as JSON, without loss. The pipe to R and the recordings both use this form."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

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
        if name not in ("solution", "data", "scaling")
    }


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, bool | int | float | str):
        return value
    if isinstance(value, pd.DataFrame):
        columns = [_cells(column) for _, column in value.items()]
        return {"rows": _names(value.index), "columns": _names(value.columns), "table": columns}
    if isinstance(value, pd.Series):
        return {"names": _names(value.index), "series": _cells(value)}
    if isinstance(value, pd.Index | pd.api.extensions.ExtensionArray):
        return {"array": _cells(pd.Series(value))}
    if isinstance(value, np.ndarray):
        return {"array": value.tolist()} if value.size else {"empty": list(value.shape)}
    if isinstance(value, list | tuple | range):
        return [encode(item) for item in value]
    stored = fields_of(value).items() if isinstance(value, Mapping) else stored_fields(value).items()
    return {"fields": {str(name): encode(item) for name, item in stored}}


def _names(index: pd.Index) -> list[str] | None:
    """Names as R holds them, which is as text. Rows that are only counted have none."""
    return None if index.equals(pd.RangeIndex(len(index))) else [str(name) for name in index]


def _cells(column: pd.Series) -> list[Any]:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.tolist()
    return [None if pd.isna(cell) else encode(cell) for cell in column]


def decode(value: Any) -> Any:
    match value:
        case {"fields": dict(items)}:
            return {name: decode(item) for name, item in items.items()}
        case {"rows": rows, "columns": names, "table": columns}:
            table = pd.DataFrame(dict(enumerate(columns)), index=rows)
            return table if names is None else table.set_axis(names, axis="columns")
        case {"names": names, "series": cells}:
            return pd.Series(cells, index=names)
        case {"array": cells}:
            return np.array(cells)
        case {"empty": shape}:
            return np.empty(shape)
        case dict():
            raise ValueError(f"no value is stored under the keys {sorted(value)}")
        case list():
            return [decode(item) for item in value]
    return value


def diffable(value: Any, indent: str = "") -> str:
    """JSON with one line for each scalar field and each innermost list."""
    inner = indent + " "
    if isinstance(value, dict) and value:
        lines = [f"{inner}{json.dumps(name)}: {diffable(item, inner)}" for name, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and value and isinstance(value[0], list | dict):
        return "[\n" + ",\n".join(inner + diffable(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, separators=(",", ":"))
