"""R's `dist` and `as.dist`."""

from __future__ import annotations

import math
import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.mixins import NDArrayOperatorsMixin

from pyclustrd.core import r_arguments
from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.inputs import (
    MAX_CELLS,
    Data,
    as_pandas,
    check_distinct,
    check_flag,
    check_number,
    column_keys,
    is_frame,
)
from pyclustrd.core.names import counted
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.rbase import coercion
from pyclustrd.rbase.distances import METRICS, distances, row_starts
from pyclustrd.solvers.hierarchy import check_size

_MOST_ROWS = 65_536  # as in R's hclust
_MOST_SHOWN = 12


@dataclass(frozen=True, eq=False, repr=False)
class Dist(Summarised, NDArrayOperatorsMixin):
    """R's `dist` object, with its attributes as fields. `values` are in R's order, which is also SciPy's.

    Arithmetic keeps the attributes, as in `dist(x) ** 2`, and NumPy and SciPy take it as the vector.
    """

    values: Floats
    Size: int
    Labels: pd.Index | None = None
    Diag: bool = False
    Upper: bool = False
    method: str | None = None
    p: float | None = None

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, positions: Any) -> Any:
        return self.values[positions]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return self.values.astype(dtype or np.float64, copy=bool(copy))

    def __array_ufunc__(self, ufunc: Any, how: str, *inputs: Any, out: Any = None, **options: Any) -> Any:
        def plain(items: Any) -> tuple[Any, ...]:
            return tuple(item.values if isinstance(item, Dist) else item for item in items)

        result = getattr(ufunc, how)(*plain(inputs), **options, **({"out": plain(out)} if out else {}))
        alike = isinstance(result, np.ndarray) and (result.shape, result.dtype) == (self.values.shape, float)
        return replace(self, values=result) if alike else result

    def as_matrix(self) -> Labelled:
        """R's `as.matrix`: the full square table."""
        square = self._corner(self.Size)
        return square if self.Labels is None else pd.DataFrame(square, self.Labels, self.Labels, copy=False)

    def row_names(self) -> pd.Index:
        return pd.RangeIndex(1, self.Size + 1) if self.Labels is None else self.Labels

    def summary(self) -> Summary:
        names = self.row_names()[:_MOST_SHOWN]
        hidden = np.eye(len(names), dtype=bool) * (not self.Diag)
        hidden |= ~np.tri(len(names), dtype=bool) * (not self.Upper)
        table = pd.DataFrame(self._corner(len(names)), names, names).mask(hidden)
        return Summary(
            f"{self.method or ''} distances of {counted(self.Size, 'row')}".strip().capitalize(),
            [],
            {"Distances" if len(names) == self.Size else f"The first {len(names)} rows": table},
        )

    def _corner(self, count: int) -> Floats:
        square = np.zeros((count, count))
        for row, start in enumerate(row_starts(self.Size)[:count]):
            square[row, row + 1 :] = square[row + 1 :, row] = self.values[start : start + count - row - 1]
        return square


def dist(x: Any, method: str = "euclidean", diag: bool = False, upper: bool = False, p: float = 2) -> Dist:
    """The distances between the rows of `x`, as R's `dist`.

    `method` is "euclidean", "maximum", "manhattan", "canberra", "binary" or "minkowski", whose power is `p`.
    A pair of rows leaves out the columns in which one has a missing value, and its sum is scaled up to match.
    As in R, text that spells no number is missing too, with a warning.
    `diag` and `upper` only say how the result is printed.
    """
    misspelt = isinstance(method, str) and method.startswith("euclidi")  # R takes "euclidian"
    method = "euclidean" if misspelt else r_arguments.match_arg("method", method, METRICS)
    diag, upper = check_flag("diag", diag), check_flag("upper", upper)
    power = check_number("p", p, 0) if method == "minkowski" else None
    if power in (0, math.inf):
        raise ValueError(f"p must be finite and above 0, not {p!r}")
    points, rows = _points(x)
    check_size(len(points), _MOST_ROWS)
    return Dist(distances(points, method, power or 2.0), len(points), rows, diag, upper, method, power)


def _points(x: Any) -> tuple[Floats, pd.Index | None]:
    """Plain numbers are spared the reading of tables, which takes longer than a tree of 100 rows."""
    is_pandas = type(x) is pd.DataFrame
    dtypes = set(x.dtypes.tolist()) if is_pandas else {x.dtype} if type(x) is np.ndarray else {None}
    plain = all(isinstance(dtype, np.dtype) and dtype.kind in "biuf" for dtype in dtypes)
    if plain and x.ndim == 2 and 0 < math.prod(x.shape) <= MAX_CELLS:
        if is_pandas:
            check_distinct(column_keys(x.columns))
        points = x.to_numpy(np.float64) if is_pandas else x
        if not np.count_nonzero(np.isinf(points)):
            return points, x.index if is_pandas else None
    table = as_pandas(x) if is_frame(x) else x
    data = _beside_text(table) if coercion.has_text(table) else r_arguments.as_matrix(table)
    return data.values, data.rows


def _beside_text(table: pd.DataFrame) -> Data:
    data = r_arguments.as_matrix(coercion.through_text(table))
    if np.isnan(data.values).all():
        raise ValueError("no column holds numbers: for the distances of categories, use daisy")
    lost = np.flatnonzero((np.isnan(data.values) & table.notna().to_numpy()).any(axis=0))
    names = ", ".join(data.column_name(int(column)) for column in lost)
    treatment = f"leaves out the text in {names}" if names else "reads text as the numbers that it spells"
    warnings.warn(f"as in R, dist {treatment}, and keeps 7 digits of the other numbers", stacklevel=4)
    return data


def as_dist(m: Any, diag: bool = False, upper: bool = False) -> Dist:
    """R's `as.dist`: the lower triangle of a square table. It also takes a vector from SciPy's `pdist`."""
    diag, upper = check_flag("diag", diag), check_flag("upper", upper)
    if isinstance(m, Dist):
        return replace(m, Diag=diag, Upper=upper)
    data = r_arguments.as_matrix(m)
    if np.ndim(m) == 1:
        size = (1 + math.isqrt(1 + 8 * len(m))) // 2
        if size * (size - 1) // 2 != len(m):
            raise ValueError(f"{len(m):,} numbers cannot be the distances of all pairs of rows")
        return Dist(data.values.ravel(), size, None, diag, upper)
    size, n_columns = data.shape
    if size != n_columns:
        raise ValueError(f"a table of distances must be square, not {size} x {n_columns}: for data, use dist")
    values = np.concatenate([data.values[row + 1 :, row] for row in range(size)])
    unnamed = isinstance(data.rows, pd.RangeIndex) and not isinstance(data.columns, pd.RangeIndex)
    return Dist(values, size, data.columns if unnamed else data.rows, diag, upper)
