"""Arguments in the forms that R's functions take, so that a script can be ported line by line."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pyclustrd.core.arrays import Floats
from pyclustrd.core.errors import BadArgument
from pyclustrd.core.inputs import (
    Data,
    as_pandas,
    check_choice,
    check_count,
    check_data,
    column_keys,
    is_frame,
)

Choice = str | Sequence[str]
FlagOrVector = bool | ArrayLike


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
            raise BadArgument(name, f"could mean {' or '.join(map(repr, begun))}", value)
        value = begun[0] if begun else value
    return check_choice(name, value, choices)


def as_integer(name: str, value: Any) -> Any:
    """R's `as.integer` of a count: a fraction is cut off, with a warning. All else is left for its check."""
    if not (isinstance(value, Real) and 1 < float(value) < math.inf and float(value) % 1):
        return value
    whole = math.floor(value)
    warnings.warn(f"as in R, {name}={float(value):g} is taken as {whole}", stacklevel=3)
    return whole


def as_counts(name: str, values: Any, *limits: Any) -> list[int]:
    """One count or several, within the `limits` of `check_count`. As in R, they may repeat."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    if not (counts := [check_count(name, value, *limits) for value in (values if several else [values])]):
        raise ValueError(f"{name} is empty")
    return counts


def center_and_scale(
    center: FlagOrVector, scale: FlagOrVector, data: Data
) -> tuple[bool | Floats, bool | Floats]:
    """Those arguments of R's `scale`, checked: each is a flag, or a number for each column in turn."""
    return _flag_or_vector("center", center, data), _flag_or_vector("scale", scale, data)


def is_applied(value: FlagOrVector) -> bool:
    return value is not False and value is not np.False_


def _flag_or_vector(name: str, given: Any, data: Data) -> bool | Floats:
    if isinstance(given, bool | np.bool_):
        return bool(given)
    n_columns = data.shape[1]
    if isinstance(given, pd.Series) and data.columns is not None:
        names, columns = column_keys(given.index), column_keys(data.columns)
        if names != columns and sorted(names) == sorted(columns):
            raise ValueError(f"{name} names the columns in another order than the data: put it in theirs")
    numbers = np.atleast_1d(given)
    if numbers.dtype.kind not in "iuf" or numbers.shape != (n_columns,):
        raise ValueError(f"{name} must be True or False, or a number for each of the {n_columns} columns")
    if (unusable := ~np.isfinite(numbers) | ((numbers == 0) & (name == "scale"))).any():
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
