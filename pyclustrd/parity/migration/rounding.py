"""Whether a value is the script's but for rounding, and where it differs if it is not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.inputs import as_pandas, is_frame
from pyclustrd.parity.engine.checks import some
from pyclustrd.parity.r.values import stored_fields

# Rounding is this much of a number, and of its column's typical spread, since centring leaves numbers near 0.
OF_NUMBER, OF_SPREAD = 1e-12, 1e-10
_TEXT = "text or categories"
_KINDS = {"b": "flags", **dict.fromkeys("iuf", "numbers")}


def differences(name: str, ours: Any, scripts: Any) -> Iterator[str]:
    """A sentence for each column or field that is off. Names count only where both sides have them."""
    if hasattr(ours, "runif") or hasattr(scripts, "runif"):
        if not np.array_equal(getattr(ours, "state", ()), getattr(scripts, "state", ())):
            yield f"{name} is not the random state that the script had"
    elif _has_fields(ours) and _has_fields(scripts):
        ours, scripts = stored_fields(ours), stored_fields(scripts)
        for field in {**scripts, **ours}:
            pair = ours.get(field), scripts.get(field)
            if field.lower() != "labels" or all(map(_is_named, pair)):  # the row names in a dist or a tree
                yield from differences(f"{name}.{field}", *pair)
    elif ours is None or scripts is None or _has_fields(ours) or _has_fields(scripts):
        if ours is not scripts:
            yield f"{name} is {_kind(ours)}, and the script's was {_kind(scripts)}"
    else:
        yield from _of_tables(name, _as_table(ours), _as_table(scripts))


def _has_fields(value: Any) -> bool:
    return isinstance(value, Mapping) or (is_dataclass(value) and not hasattr(value, "names"))


def _kind(value: Any) -> str:
    return repr(value) if value is None or np.isscalar(value) else f"a {type(value).__name__}"


def _as_table(value: Any) -> pd.DataFrame:
    if is_frame(value):
        return as_pandas(value)
    if isinstance(value, pd.Series | pd.Index | pd.Categorical):
        return pd.Series(value).to_frame(0)
    cells = np.atleast_1d(value)
    return pd.DataFrame(cells.reshape(len(cells), -1) if cells.ndim > 2 else cells).infer_objects()


def _of_tables(name: str, ours: pd.DataFrame, scripts: pd.DataFrame) -> Iterator[str]:
    if _is_named(ours.columns) and _is_named(scripts.columns) and not ours.columns.equals(scripts.columns):
        if lacking := scripts.columns.difference(ours.columns, sort=False).tolist():
            yield f"{name} lacks the script's column {some(map(repr, lacking))}"
        if added := ours.columns.difference(scripts.columns, sort=False).tolist():
            yield f"{name} has the column {some(map(repr, added))}, which the script's did not"
        if not lacking and not added:
            yield f"{name} does not have its columns in the script's order: {some(scripts.columns)}"
    elif ours.shape != scripts.shape:
        yield "{} is {:,} x {:,}, and the script's was {:,} x {:,}".format(name, *ours.shape, *scripts.shape)
    else:
        for at, label in enumerate(scripts.columns):
            if found := _of_columns(ours.iloc[:, at], scripts.iloc[:, at]):
                column = repr(label) if isinstance(label, str) else at + 1
                whole = scripts.shape[1] == 1 and not isinstance(label, str)
                yield f"{name} {found}" if whole else f"column {column} of {name} {found}"
        named = _is_named(ours.index) and _is_named(scripts.index)
        if named and (found := _of_columns(pd.Series(ours.index), pd.Series(scripts.index))):
            yield f"the index of {name} {found}"


def _is_named(axis: Any) -> bool:
    return np.ndim(axis) == 1 and pd.api.types.infer_dtype(axis) == "string"


def _of_columns(ours: pd.Series[Any], scripts: pd.Series[Any]) -> str | None:
    ours, scripts = ours.infer_objects(), scripts.infer_objects()
    kind, scripts_kind = (_KINDS.get(cells.dtype.kind, _TEXT) for cells in (ours, scripts))
    if kind != scripts_kind:
        return f"holds {kind}, and the script's held {scripts_kind}"
    if kind == _TEXT:
        a, b = (np.where(cells.isna(), "NA", list(map(repr, map(str, cells)))) for cells in (ours, scripts))
        gaps = (a != b).astype(float)
    else:
        a, b = (cells.to_numpy(float, na_value=np.nan) for cells in (ours, scripts))
        with np.errstate(invalid="ignore"):
            gaps = np.nan_to_num(np.abs(a - b), nan=np.inf, posinf=np.inf)
        gaps[(a == b) | (np.isnan(a) & np.isnan(b)) | (gaps <= _rounding(b))] = 0
    if not gaps.any():
        return _of_levels(ours, scripts)
    row = int(gaps.argmax())
    mine, its = (_spelt(cells[row], kind) for cells in (a, b))
    if len(gaps) == 1:
        return f"is {mine}, and the script's was {its}"
    size = f", by up to {gaps[row]:.6g}" if kind == "numbers" and np.isfinite(gaps[row]) else ""
    rows = f"{np.count_nonzero(gaps):,} of {len(gaps):,} rows"
    return f"differs in {rows}{size}: row {row + 1} has {mine}, and the script's had {its}"


def _spelt(cell: Any, kind: str) -> str:
    return f"{cell:.15g}" if kind == "numbers" else str(cell == 1 if kind == "flags" else cell)


def _rounding(numbers: Floats) -> Floats:
    finite = np.isfinite(numbers)
    offsets = np.abs(numbers[finite] - np.median(numbers[finite])) if finite.any() else numbers[finite]
    spread = np.median(offsets[offsets > 0]) if offsets.any() else 0.0
    return OF_NUMBER * np.abs(np.where(finite, numbers, 0)) + OF_SPREAD * spread


def _of_levels(ours: pd.Series[Any], scripts: pd.Series[Any]) -> str | None:
    if not all(isinstance(cells.dtype, pd.CategoricalDtype) for cells in (ours, scripts)):
        return None
    mine, its = (
        (" < " if cells.cat.ordered else ", ").join(
            map(str, cells.cat.remove_unused_categories().cat.categories)
        )
        for cells in (ours, scripts)
    )
    return None if mine == its else f"has the levels {mine:.200}, and the script's had {its:.200}"
