"""Arguments in the forms that R's functions take, so that a script can be ported line by line."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import Data, as_pandas, check_choice, check_data, column_keys, is_frame


def match_arg(name: str, value: Any, choices: Sequence[str], several_ok: bool = False) -> str:
    """R's `match.arg`, in any letter case: the one choice that `value` spells or begins.

    A list of all the choices, as a help page shows the default, means its first. So does any list if
    `several_ok`, as in clustrd.
    """
    if isinstance(value, list | tuple | np.ndarray) and len(value):
        if not (several_ok or len(value) == 1 or list(value) == list(choices)):
            raise ValueError(f"{name} must be a single choice, not {value!r}")
        value = value[0]
    if isinstance(value, str) and value and value.lower() not in map(str.lower, choices):
        begun = [choice for choice in choices if choice.startswith(value)] or [
            choice for choice in choices if choice.lower().startswith(value.lower())
        ]
        if len(begun) > 1:
            raise ValueError(f"{name}={value!r} could mean {' or '.join(map(repr, begun))}")
        value = begun[0] if begun else value
    return check_choice(name, value, choices)


def flag_or_vector(name: str, value: Any, data: Data, divides: bool = False) -> bool | Floats:
    """R's `center` or `scale`: a flag, or a number for each column. Names, if both have them, are matched."""
    if isinstance(value, bool | np.bool_):
        return bool(value)
    given, n_columns = pd.Series(value) if isinstance(value, Mapping) else value, data.shape[1]
    if (
        isinstance(given, pd.Series)
        and data.columns is not None
        and not isinstance(given.index, pd.RangeIndex)
    ):
        by_name = dict(zip(column_keys(given.index), given, strict=True))
        if missing := [key for key in column_keys(data.columns) if key not in by_name]:
            raise ValueError(f"{name} has no value for column {missing[0]!r}")
        given = [by_name[key] for key in column_keys(data.columns)]
    numbers = np.atleast_1d(given)
    if numbers.dtype.kind not in "iuf" or numbers.shape != (n_columns,):
        raise ValueError(f"{name} must be True or False, or a number for each of the {n_columns} columns")
    if (unusable := ~np.isfinite(numbers) | (divides & (numbers == 0))).any():
        column = int(unusable.argmax())
        raise ValueError(f"{name} cannot be {numbers[column]:g}, as it is for {data.column_name(column)}")
    return numbers.astype(np.float64)


def as_matrix(x: Any) -> Data:
    """R's `as.matrix` of numbers: a vector is one column, and a missing value stays, as NaN."""
    table: Any = x.to_frame() if isinstance(x, pd.Series) else as_pandas(x) if is_frame(x) else x
    if not (is_frame(table) or hasattr(table, "toarray")):
        table = np.ma.filled(table.astype(float), np.nan) if np.ma.isMaskedArray(table) else np.asarray(table)
        table = table[:, None] if table.ndim == 1 else table
    if not np.any(gaps := np.asarray(pd.isna(table))):
        return check_data(table, min_rows=1)
    filled = table.astype(object).mask(gaps, 0) if is_frame(table) else np.where(gaps, 0, table)
    data = check_data(filled, min_rows=1)
    return replace(data, values=np.where(gaps, np.nan, data.values))
