"""A scalar, vector, matrix or table of one kind in one form, and which entries of two of them differ."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.parity.r.conversion import column, to_r
from pyclustrd.parity.r.times import NO_ZONE, Tsp, tsp_of
from pyclustrd.parity.r.vectors import Vector
from pyclustrd.parity.same.names import spelt_like

RTOL = 1e-8
ROUNDING = 4 * np.finfo(float).eps  # of the largest entry: below it, a zero cannot be told from noise
_LARGEST_COUNT = 1e12  # past it, a double may be whole only because it was rounded
_KINDS = {"character": "text", "logical": "flags", "raw": "bytes"}
NOT_IN_R = (TypeError, ValueError, OverflowError)

Route = tuple[str | int, ...]  # the fields and positions that lead to a part


@dataclass(frozen=True, eq=False)
class Leaf:
    kind: str  # "numbers", "text", "flags", "bytes", "times" or "durations"
    values: Any  # an array of one or more dimensions, with 0 or "" for NA
    na: Any
    names: tuple[pd.Index | None, ...]  # for each axis
    counted: Any = False  # held as integers: a flag, or one for each column
    is_table: bool = False  # each column has a unit of its own
    levels: pd.Index | None = None
    ordered: bool = False
    apart: bool = False  # the items of a list, each of which has a unit of its own
    clock: Any = None  # for times with a zone, what its clock showed
    tsp: Tsp = ()

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def is_real(self) -> bool:
        return self.kind == "numbers" and self.values.dtype.kind == "f"

    @property
    def gaps(self) -> Any:
        """Where it holds NA or NaN."""
        return self.na | np.isnan(self.values) if self.kind == "numbers" else self.na

    @property
    def columns(self) -> Any:
        """The values as a matrix."""
        return self.values.reshape(len(self.values), -1)

    @property
    def description(self) -> str:
        if self.values.size == 1:
            return self.entry((0,) * len(self.shape))
        return f"{' x '.join(map(str, self.shape))} {'entries of text' if self.kind == 'text' else self.kind}"

    def entry(self, at: tuple[int, ...]) -> str:
        value = self.values[at]
        if self.na[at]:
            return "NA"
        if self.kind == "times":
            time = str(np.datetime64(int(value), "us")).removesuffix(".000000")
            return time.removesuffix("T00:00:00") if self.clock is None else f"{time} UTC"
        if self.kind == "durations":
            return f"{value / 1e6} s"
        if self.kind == "numbers":
            return repr(value.item()).removesuffix(".0")
        return (
            f"{bool(value) if self.kind == 'flags' else int(value) if self.kind == 'bytes' else value!r:.80}"
        )

    def taken(self, positions: Any, axis: int) -> Leaf:
        """The entries at these positions of an axis, which loses its names."""
        values, na = (array.take(positions, axis) for array in (self.values, self.na))
        names = (*self.names[:axis], None, *self.names[axis + 1 :])
        return replace(self, values=values, na=na, names=names, counted=np.all(self.counted))

    def transposed(self) -> Leaf:
        return Leaf(self.kind, self.values.T, self.na.T, self.names[::-1])

    def as_vector(self) -> Leaf:
        return replace(self, values=self.values[:, 0], na=self.na[:, 0], names=self.names[:1])

    def as_levels(self, other: Leaf) -> Leaf:
        """Numbers, flags or categories of any type, as the text that the other leaf has for them."""
        codes, cells = pd.factorize(self.values.ravel(), use_na_sentinel=False)
        own = cells.astype(bool) if self.kind == "flags" else cells
        if self.levels is not None:
            levels = {str(level): level for level in self.levels.tolist()}
            own = [levels.get(cell, cell) for cell in cells]
        known = pd.unique(other.values.ravel()) if other.levels is None else other.levels
        words = np.array(spelt_like(own, known), dtype=object)[codes].reshape(self.shape)
        return replace(self, kind="text", values=words, na=self.gaps)


@dataclass(eq=False)
class Pair:
    """Two leaves of one shape. Each alignment brings `turned`, which begins as ours, closer to theirs."""

    route: Route
    ours: Leaf
    theirs: Leaf
    freedoms: Sequence[str] = ()
    named: bool = False  # the freedoms were given to this very leaf, and not to something that holds it
    table: Route | None = None  # the data frame of which it is a column
    applied: list[str] = field(default_factory=list)
    relabelled: bool = False  # it holds a partition

    def __post_init__(self) -> None:
        self.turned = self.ours

    def turn(self, freedom: str, turned: Leaf) -> None:
        self.turned = turned
        if freedom not in self.applied:
            self.applied.append(freedom)


def leaf_of(value: Any) -> Leaf | None:
    """None for a value with parts of several kinds. Raises one of NOT_IN_R if R has no such value."""
    if isinstance(value, pd.DataFrame):
        return _table(value)
    if isinstance(value, pd.Series):
        leaf = leaf_of(value.array)
        return leaf and replace(leaf, names=(value.index,), tsp=tsp_of(value))
    vector, counted = _as_in_r(value)
    if vector.type in ("list", "NULL"):
        return None
    shape = tuple(vector.attribute("dim")) or (len(vector.cells),)
    sides = [side.cells for side in vector.attribute("dimnames")] or [()] * len(shape)
    kind, values = _cells(vector)
    values, na = (array.reshape(shape, order="F") for array in (values, vector.missing))
    names = tuple(pd.Index(side) if side else None for side in sides)
    leaf = Leaf(kind, values, na, names, counted, tsp=tsp_of(value))
    if "factor" in vector.attribute("class"):
        return replace(leaf, levels=value.dtype.categories, ordered=value.dtype.ordered, counted=False)
    if vector.attribute("tzone") not in ([], [NO_ZONE]):
        clock = column(vector).tz_localize(None).as_unit("us").asi8.reshape(shape, order="F")
        return replace(leaf, clock=np.where(na, 0.0, clock))
    return leaf


def _as_in_r(value: Any) -> tuple[Vector, bool]:
    """Also whether it holds integers, which become doubles where they are too large for R's."""
    try:
        vector = to_r(value, timed=False)
    except ValueError:
        if not _holds_integers(value):
            raise
        return to_r(np.asarray(value, dtype=float)), False  # past 2**53, R has rounded them too
    is_large = vector.type == "double" and (np.abs(vector.cells) >= 2**31).any()
    return vector, _holds_integers(value) if is_large else vector.type == "integer"


def _holds_integers(value: Any) -> bool:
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
    if any(each is None or each.levels is not None or each.clock is not None for each in columns):
        return None
    if len({each.kind for each in columns}) != 1:
        return None
    return replace(as_table(columns), names=(table.index, table.columns), tsp=tsp_of(table))


def as_table(columns: Sequence[Leaf]) -> Leaf:
    """Vectors of one kind and length as a table."""
    return Leaf(
        columns[0].kind,
        np.column_stack([each.values for each in columns]),
        np.column_stack([each.na for each in columns]),
        (columns[0].names[0], None),
        np.array([np.all(each.counted) for each in columns]),
        is_table=True,
    )


@dataclass(frozen=True)
class Tolerance:
    rtol: float = RTOL
    atol: float = 0.0

    def excess(self, ours: Leaf, theirs: Leaf) -> Any:
        """Each entry's error over what is allowed, so that above 1 it fails. The shapes must be equal."""
        if ours.kind == theirs.kind == "numbers":
            excess = self._of_numbers(ours, theirs)
        else:
            excess = np.where(ours.values != theirs.values, np.inf, 0.0)
        excess[ours.na | theirs.na] = np.inf
        excess[ours.gaps & theirs.na] = 0.0  # NaN is the only gap that most of Python has
        return excess

    def _of_numbers(self, ours: Leaf, theirs: Leaf) -> Any:
        a, b = ours.values, theirs.values
        by_column = b.ndim == 2 and (ours.is_table or theirs.is_table)
        of_one_unit = () if theirs.apart else 0 if by_column else None
        sizes = np.where(np.isfinite(b), np.abs(b), 0.0)
        largest = sizes.max(of_one_unit, initial=0)
        allowed = np.maximum(self.rtol * sizes, ROUNDING * largest)
        if self.rtol <= RTOL:  # a count or an id that is off by one is wrong
            whole = ((a == np.rint(a)) & (b == np.rint(b)) | ours.gaps).all(of_one_unit)
            exact = whole & (largest < _LARGEST_COUNT) | ours.counted & theirs.counted
            allowed = np.where(exact, 0.0, allowed)
        with np.errstate(all="ignore"):
            excess = np.abs(a - b) / (allowed + self.atol)
        excess[np.isnan(excess)] = np.inf
        excess[(a == b) | (np.isnan(a) & np.isnan(b))] = 0.0
        return excess

    def agree(self, ours: Leaf, theirs: Leaf) -> bool:
        return ours.shape == theirs.shape and bool((self.excess(ours, theirs) <= 1).all())
