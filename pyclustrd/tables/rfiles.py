"""R's .rds and .rda files."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

from pyclustrd.core.names import numbered
from pyclustrd.tables.sheet import Sheet, choose


def read(path: Path, wanted: str | None, encoding: str) -> Sheet:
    content = _load(path, encoding)
    objects = {path.stem: content} if path.suffix.lower() == ".rds" else content
    tables = [str(name) for name, value in objects.items() if getattr(value, "ndim", 0) == 2]
    if not tables:
        raise ValueError("the file holds no data frame or matrix")
    frame = _frame(objects[choose("object", tables, wanted)])
    names = ["", *map(str, frame.columns)]
    columns = [pd.Series(frame.index.astype(str)), *(_column(column) for _, column in frame.items())]
    cells = pd.concat(columns, axis=1, ignore_index=True)
    return Sheet(names, cells.set_axis(cells.index + 1))


def _load(path: Path, encoding: str) -> Any:
    def dates(unit: Any) -> Any:
        return lambda values, _: pd.to_datetime(pd.Series(values), unit=unit).astype(str).to_numpy()

    # Left alone, dates would come out as numbers and be clustered.
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": dates("D"), "POSIXct": dates("s")}
    try:
        with warnings.catch_warnings(action="ignore"):  # about classes such as tibble, read as data frames
            return rdata.conversion.convert(rdata.parser.parse_file(path), classes, default_encoding=encoding)
    except (OSError, MemoryError):
        raise
    except Exception as error:  # rdata has no error type of its own
        raise ValueError(f"this is not a file of R data, or it cannot be read ({error})") from None


def _frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    frame = pd.DataFrame(table) if isinstance(table, np.ndarray) else table.to_pandas()
    if frame.index.dtype.kind == "i":
        frame.index += 1
    return frame.set_axis(numbered("V", frame.shape[1]), axis=1) if frame.columns.dtype.kind == "i" else frame


def _column(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.reset_index(drop=True)
    if column.dtype.kind in "biuf":
        return pd.Series(column.to_numpy(dtype=float, na_value=np.nan))
    return pd.Series(column.to_numpy(dtype=object, na_value=np.nan))
