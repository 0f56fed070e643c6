"""Tables with categories, coded from the definitions. Only the order of levels is the port's."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.factors import as_factor
from pyclustrd.parity.engine.checks import Check, close, equal
from pyclustrd.parity.ported import scoring


def as_frame(data: Any) -> pd.DataFrame:
    """An array gets the column names that the port gives it."""
    if isinstance(data, pd.DataFrame):
        return data
    return pd.DataFrame(np.asarray(data)).infer_objects().rename(columns=lambda at: f"V{at + 1}")


def is_numeric(column: pd.Series[Any]) -> bool:
    return column.dtype.kind in "iuf"


def _spelt(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def indicators(table: pd.DataFrame) -> pd.DataFrame:
    """Every column as a factor: 0 or 1 for each level that has rows, under (variable, level)."""
    columns: dict[tuple[str, str], Any] = {}
    for name, cells in table.items():
        codes, order = as_factor(cells)
        factor = pd.Categorical.from_codes(codes, order.levels).remove_unused_categories()
        columns |= {
            (str(name), _spelt(level)): factor.codes == code for code, level in enumerate(factor.categories)
        }
    return pd.DataFrame(columns, table.index, dtype=float)


def level_names(marks: pd.DataFrame) -> list[str]:
    return [".".join(pair) for pair in marks.columns]


def weighted(marks: pd.DataFrame) -> Floats:
    """Indicators, centred and divided by the roots of their shares."""
    values = marks.to_numpy()
    return (values - values.mean(axis=0)) / np.sqrt(values.mean(axis=0))


def split(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The numeric columns, and the indicators of the others."""
    numeric = np.array([is_numeric(cells) for _, cells in table.items()])
    return table.loc[:, numeric], indicators(table.loc[:, ~numeric])


def mixed(table: pd.DataFrame, center: bool, scale: bool) -> Floats:
    """The matrix that cluspcamix clusters."""
    numbers, marks = split(table)
    return np.hstack([scoring.standardise(numbers.to_numpy(float), center, scale, ddof=0), weighted(marks)])


def gower(table: pd.DataFrame) -> Floats:
    """The distances of R's `daisy`, which ranks ordered factors and takes flags as marks of presence."""
    gaps, compared = np.zeros((2, len(table), len(table)))
    for _, cells in table.items():
        values = (cells if cells.dtype.kind in "biuf" else cells.astype("category").cat.codes).to_numpy(float)
        apart = np.abs(values[:, None] - values)
        gaps += (
            apart / (apart.max() or 1)
            if is_numeric(cells) or getattr(cells.dtype, "ordered", False)
            else apart > 0
        )
        compared += values[:, None] + values > 0 if cells.dtype.kind == "b" else 1
    return gaps / np.maximum(compared, 1)


def same_table(name: str, a: Any, b: Any) -> Check:
    """Numbers must be equal, and other cells must read alike."""
    first, second = as_frame(a), as_frame(b)
    if all(is_numeric(cells) for side in (first, second) for _, cells in side.items()):
        return close(name, first, second, 0)
    texts = (
        [[_spelt(cell) for cell in cells.tolist()] for _, cells in side.items()] for side in (first, second)
    )
    return equal(name, *texts)
