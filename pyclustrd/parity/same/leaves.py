"""A scalar, vector, matrix or table of numbers in one form, and which entries of two of them differ."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.r.conversion import names_of, to_r
from pyclustrd.parity.r.vectors import Vector

RTOL = 1e-8
ROUNDING = 4 * np.finfo(float).eps  # of the largest entry: below it, a zero cannot be told from noise
_KINDS = {"character": "text", "logical": "flags", "raw": "bytes"}


@dataclass(frozen=True, eq=False)
class Leaf:
    kind: str  # "numbers", "text", "flags", "bytes", "times" or "durations"
    values: Any  # an array of one or more dimensions, with 0 or "" for NA
    na: Any
    names: tuple[list[str] | None, ...]  # for each axis
    counted: Any = False  # held as integers: a flag, or one for each column
    is_table: bool = False  # each column has a unit of its own
    levels: list[str] | None = None
    ordered: bool = False
    apart: bool = False  # the items of a list, each of which has a unit of its own

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def is_real(self) -> bool:
        return self.kind == "numbers" and self.values.dtype.kind == "f"

    @property
    def columns(self) -> Any:
        """The values as a matrix."""
        return self.values.reshape(len(self.values), -1)

    @property
    def description(self) -> str:
        if self.values.size == 1:
            return self.entry((0,) * len(self.shape))
        return f"{' x '.join(map(str, self.shape))} {'entries of ' * (self.kind == 'text')}{self.kind}"

    def entry(self, at: tuple[int, ...]) -> str:
        value = self.values[at]
        if self.na[at]:
            return "NA"
        if self.kind == "times":
            return str(np.datetime64(int(value), "us")).removesuffix(".000000").removesuffix("T00:00:00")
        if self.kind == "durations":
            return f"{value / 1e6} s"
        if self.kind == "numbers":
            return repr(value.item()).removesuffix(".0")
        return (
            f"{bool(value) if self.kind == 'flags' else int(value) if self.kind == 'bytes' else value!r:.80}"
        )

    def taken(self, positions: Any, axis: int) -> Leaf:
        values, na = (array.take(positions, axis) for array in (self.values, self.na))
        return replace(self, values=values, na=na, counted=np.all(self.counted))

    def transposed(self) -> Leaf:
        return Leaf(self.kind, self.values.T, self.na.T, self.names[::-1])

    def as_vector(self) -> Leaf:
        return replace(self, values=self.values[:, 0], na=self.na[:, 0], names=self.names[:1])

    def as_text(self) -> Leaf:
        """Numbers and flags as the levels that R makes of them."""
        words = [self.entry(at).upper() for at in np.ndindex(self.shape)]
        return Leaf("text", np.array(words, dtype=object).reshape(self.shape), self.na, self.names)


def leaf_of(value: Any) -> Leaf | None:
    """None for a value with parts of several kinds."""
    if isinstance(value, pd.DataFrame):
        return _table(value)
    vector = to_r(value)
    if vector.type in ("list", "NULL"):
        return None
    shape = tuple(vector.attribute("dim")) or (len(vector.cells),)
    names = [list(side.cells) or None for side in vector.attribute("dimnames")]
    if not names:
        names = [vector.attribute("names") or None, *[None] * (len(shape) - 1)]
    kind, values = _cells(vector)
    values, na = (array.reshape(shape, order="F") for array in (values, vector.missing))
    classes = vector.attribute("class")
    levels = vector.attribute("levels") if "factor" in classes else None
    return Leaf(
        kind, values, na, tuple(names), _is_counted(value, vector), False, levels, "ordered" in classes
    )


def _is_counted(value: Any, vector: Vector) -> bool:
    """Python's integers become doubles where they are too large for R's."""
    if vector.type != "double" or not (np.abs(vector.cells) >= 2**31).any():
        return vector.type == "integer"
    return pd.api.types.infer_dtype(np.asarray(value, dtype=object).ravel()) == "integer"


def _cells(vector: Vector) -> tuple[str, Any]:
    classes, na = vector.attribute("class"), vector.missing
    if vector.type == "character":
        return "text", np.array([cell or "" for cell in vector.cells], dtype=object)
    numbers = np.where(na, 0, vector.cells)
    if "factor" in classes:
        return "text", np.array(["", *vector.attribute("levels")], dtype=object)[numbers]
    if classes:
        microseconds = np.rint(numbers * (86_400e6 if "Date" in classes else 1e6))
        return "durations" if "difftime" in classes else "times", microseconds
    return _KINDS.get(vector.type, "numbers"), numbers + 0.0


def _table(table: pd.DataFrame) -> Leaf | None:
    columns: list[Any] = [leaf_of(cells.array) for _, cells in table.items()]
    if len({each and each.levels is None and each.kind for each in columns}) != 1:
        return None
    if columns[0] is None or columns[0].levels is not None:
        return None
    return Leaf(
        columns[0].kind,
        np.column_stack([each.values for each in columns]),
        np.column_stack([each.na for each in columns]),
        (names_of(table.index), names_of(table.columns)),
        np.array([each.counted for each in columns]),
        is_table=True,
    )


@dataclass(frozen=True)
class Tolerance:
    rtol: float = RTOL
    atol: float = 0.0

    def excess(self, ours: Leaf, theirs: Leaf) -> Any:
        """Each entry's error over what is allowed, so that above 1 it fails. The shapes must be equal."""
        a, b = ours.values, theirs.values
        if ours.kind != "numbers" or theirs.kind != "numbers":
            return np.where((ours.na != theirs.na) | ((a != b) & ~ours.na), np.inf, 0.0)
        sizes = np.where(np.isfinite(b), np.abs(b), 0.0)
        by_column = b.ndim == 2 and (ours.is_table or theirs.is_table)
        largest = sizes if theirs.apart else sizes.max(axis=0 if by_column else None, initial=0)
        allowed = np.maximum(self.rtol * sizes, ROUNDING * largest)
        if self.rtol <= RTOL:  # a count that is off by one is wrong, however large it is
            allowed = np.where(ours.counted & theirs.counted, 0.0, allowed)
        with np.errstate(all="ignore"):
            excess = np.abs(a - b) / (allowed + self.atol)
        excess[np.isnan(excess)] = np.inf
        excess[(a == b) | (np.isnan(a) & np.isnan(b))] = 0.0
        excess[ours.na != theirs.na] = np.inf
        return excess

    def agree(self, ours: Leaf, theirs: Leaf) -> bool:
        return ours.shape == theirs.shape and bool((self.excess(ours, theirs) <= 1).all())
