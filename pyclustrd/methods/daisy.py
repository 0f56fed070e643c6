"""`daisy` of R's `cluster` package."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.factors import as_factor, holds_text
from pyclustrd.core.inputs import Data, as_pandas, check_count, check_flag, column_keys, is_frame
from pyclustrd.core.r_arguments import Choice, as_matrix, match_arg
from pyclustrd.methods.dissimilarity import METRICS, MOST_ROWS, Dissimilarity, check_rows
from pyclustrd.methods.dist import Dist
from pyclustrd.rbase.dissimilarities import Gower, Measure, Spatial
from pyclustrd.rbase.long_double import column_means

_LETTERS = {
    **{"asymm": "A", "asymmetric": "A", "symm": "S", "symmetric": "S", "factor": "N", "ordered": "O"},
    **{"ordratio": "T", "logratio": "I", "numeric": "I", "integer": "I"},
}
_FEW_ROWS = 10  # in fewer, two values are no sign of a binary variable


def daisy(
    x: Any,
    metric: Choice | None = None,
    stand: bool = False,
    type: Mapping[str, Any] | None = None,
    weights: Any = None,
    warnBin: bool | None = None,
    warnAsym: bool | None = None,
    warnConst: bool | None = None,
    warnType: bool = True,
) -> Dissimilarity:
    """The dissimilarities of rows that may hold numbers, categories and gaps, as R's `daisy`.

    Numbers alone get the `metric` "euclidean" (the default) or "manhattan", after `stand` has divided each
    column by its mean absolute deviation. Any other table, or "gower", gets Gower's distance, with `weights`
    for the columns. Text and categories are nominal or ordinal, and booleans are asymmetric binary.
    `type` says otherwise, by names or by numbers from 1, as in `{"asymm": ["smoker"], "logratio": 3}`. Its
    keys are "asymm", "symm", "factor", "ordered", "ordratio", "logratio" and "numeric".
    """
    metric = None if metric is None else match_arg("metric", metric, (*METRICS, "gower"))
    stand, warn_all = check_flag("stand", stand), check_flag("warnType", warnType)
    options = {"warnBin": warnBin, "warnAsym": warnAsym, "warnConst": warnConst}
    silenced = [name for name, on in options.items() if not check_flag(name, warn_all if on is None else on)]
    measure, data, letters, doubts = measure_of(x, metric, stand, type, weights, MOST_ROWS)
    for option, doubt in doubts:
        if option not in silenced:
            warnings.warn(doubt, stacklevel=2)
    mixed = isinstance(measure, Gower)
    result = Dissimilarity(
        measure.condensed(),
        measure.n_rows,
        data.rows,
        Metric="mixed" if mixed else metric or "euclidean",
        Types=letters if mixed else None,
    )
    return result._departed({"daisy-types": type and _misread_in_r(type, data)})


def _misread_in_r(types: Mapping[str, Any], data: Data) -> bool:
    heeded = ("asymm", "symm") if data.columns is None else ("asymm", "symm", "ordratio", "logratio")
    ignored = [key for key in types if not key.startswith(heeded)]
    return bool(ignored) or np.size(types.get("ordratio", ())) > 1


def measure_of(
    x: Any,
    metric: str | None = None,
    stand: bool = False,
    types: Any = None,
    weights: Any = None,
    most_rows: int | None = None,
) -> tuple[Measure, Data, list[str], list[tuple[str, str]]]:
    """How `daisy` measures `x`, the data, their types, and warnings with the option that silences each."""
    data, letters, doubts = _typed(x, types)
    if most_rows is not None:
        check_rows("daisy", len(data.values), most_rows, least=1)
    points, all_numbers = data.values, set(letters) == {"I"}
    if all_numbers and metric != "gower":
        if weights is not None:
            doubts.append(("", 'as in R, weights count only in Gower\'s distance: add metric="gower"'))
        if stand:
            points = points - column_means(points)
            if not (spreads := column_means(np.abs(points))).all():
                doubts.append(("warnConst", f"{_names(data, spreads == 0)}: constant, and standardised to 0"))
            points = points / np.where(spreads > 0, spreads, 1)
        return Spatial(points, metric == "manhattan"), data, letters, doubts
    if metric in METRICS:
        doubts.append(("", f'with mixed variables the metric is "gower", and not "{metric}"'))
    lows, highs = np.fmin.reduce(points), np.fmax.reduce(points)
    if (wide := highs / 2 - lows / 2 > np.finfo(float).max / 2).any():
        raise ValueError(f"{_names(data, wide)}: the range is too large to compute; change the unit")
    ranges = np.where((highs > lows) & (np.array(letters) != "N"), highs - lows, 1)
    presence = (np.array(letters) == "A").astype(np.int64)
    gower = Gower((points - lows) / ranges, presence, _weights(weights, data), undefined=np.nan)
    return gower, data, letters, doubts


def _typed(x: Any, types: Any) -> tuple[Data, list[str], list[tuple[str, str]]]:
    """The columns as numbers, and the letter of each one's type."""
    data, kinds = _coded(x)
    asked, values, letters = _asked_types(types, data), np.array(data.values, order="F"), []
    for at, kind in enumerate(kinds):
        key, name, column = asked.get(at), data.column_name(at), values[:, at]
        letters.append(_LETTERS[key or kind])
        if key is None:
            continue
        known = ~np.isnan(column)
        distinct, ranks = np.unique(column[known], return_inverse=True)
        if letters[-1] in "AS":
            if len(distinct) > 2 or (kind == "numeric" and not np.isin(distinct, (0, 1)).all()):
                raise ValueError(f"{name} is of the type {key!r}, so it must hold 0 and 1, or two categories")
        elif key == "logratio":
            if kind != "numeric" or (distinct <= 0).any():
                raise ValueError(f"{name} is of the type 'logratio', so it must hold numbers above 0")
            # NumPy's logarithm can differ from the C library's, which R calls, in the last bit.
            column[known] = np.array([math.log10(value) for value in distinct.tolist()])[ranks]
        elif key == "ordratio" or (letters[-1] in "NO" and kind == "numeric"):
            column[known] = ranks + 1
    data, doubts = replace(data, values=values), []
    logical = [kind == "asymm" and at not in asked for at, kind in enumerate(kinds)]
    if any(logical):
        doubts.append(("warnAsym", f"{_names(data, logical)}: logical, and taken as asymmetric binary"))
    at_ends = (values == np.fmin.reduce(values)).astype(int) + (values == np.fmax.reduce(values))
    binary = (
        ((at_ends == 1) | np.isnan(values)).all(axis=0) & at_ends.any(axis=0) & (np.array(letters) == "I")
    )
    if binary.any() and len(values) >= _FEW_ROWS:
        doubts.append(("warnBin", f"{_names(data, binary)}: binary, but taken as interval scaled"))
    return data, letters, doubts


def _coded(x: Any) -> tuple[Data, list[str]]:
    """The table with codes for its categories, and what each column held."""
    if isinstance(x, Dist):
        raise ValueError("this needs a table of rows and columns, and was given distances")
    if not is_frame(x) and not isinstance(x, pd.Series):
        data = as_matrix(x)
        return data, ["asymm" if np.asarray(x).dtype.kind == "b" else "numeric"] * data.shape[1]
    frame = x.to_frame() if isinstance(x, pd.Series) else as_pandas(x).copy(deep=False)
    kinds = []
    for at, dtype in enumerate(frame.dtypes.tolist()):
        if dtype.kind in "biuf":
            kinds.append("asymm" if dtype.kind == "b" else "numeric")
            continue
        column = frame.iloc[:, at]
        if isinstance(dtype, pd.CategoricalDtype):
            kinds.append("ordered" if dtype.ordered else "factor")
        else:
            is_logical = pd.api.types.infer_dtype(column) == "boolean"
            kinds.append("factor" if holds_text(column) else "asymm" if is_logical else "numeric")
        if kinds[-1] in ("ordered", "factor"):
            codes = as_factor(column)[0]
            frame.isetitem(at, np.where(codes < 0, np.nan, codes))
    return as_matrix(frame), kinds


def _asked_types(types: Any, data: Data) -> dict[int, str]:
    """The key of `type` that names each column, if one does."""
    if types is None or (isinstance(types, list) and not types):
        return {}
    if not isinstance(types, Mapping):
        raise ValueError(f'type must be a dict, such as {{"asymm": [1, 3]}}, not {types!r:.80}')
    names, asked = [] if data.columns is None else column_keys(data.columns), dict[int, str]()
    for key, columns in types.items():
        if key not in _LETTERS:
            raise ValueError(f"type takes the keys {', '.join(map(repr, _LETTERS))}, and not {key!r}")
        for column in np.ravel(np.array(columns, dtype=object)).tolist():
            if not isinstance(column, str):
                at = check_count(f"type[{key!r}]", column, high=data.shape[1], of="columns") - 1
            elif column in names:
                at = names.index(column)
            else:
                raise ValueError(f"type[{key!r}] names {column!r}, which is no column of x")
            if asked.setdefault(at, key) != key:
                raise ValueError(f"{data.column_name(at)} is given two types, {asked[at]!r} and {key!r}")
    return asked


def _weights(weights: Any, data: Data) -> Floats | None:
    if weights is None:
        return None
    if isinstance(weights, pd.Series) and data.columns is not None:
        names, columns = column_keys(weights.index), column_keys(data.columns)
        if names != columns and sorted(names) == sorted(columns):
            raise ValueError("weights names the columns in another order than the data: put it in theirs")
    numbers, count = np.ravel(weights), data.shape[1]
    usable = numbers.dtype.kind in "biuf" and ((numbers >= 0) & (numbers < 1e100)).all() and numbers.any()
    if not usable or len(numbers) not in (1, count):
        raise ValueError(
            f"weights must hold a number of 0 or more for each of the {count} columns, not all 0"
        )
    return np.resize(numbers.astype(np.float64), count)


def _names(data: Data, flags: Any) -> str:
    first, *others = np.flatnonzero(flags).tolist()
    return data.column_name(first) + (f" and {len(others)} more" if others else "")
