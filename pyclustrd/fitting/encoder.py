"""Encoders: from a user's columns to the numbers that a method clusters, for fitted and new rows alike."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, row_blocks
from pyclustrd.core.inputs import (
    ConstantColumn,
    Data,
    as_array,
    as_pandas,
    check_data,
    check_distinct,
    column_keys,
    is_frame,
)
from pyclustrd.core.names import counted, listing, numbered
from pyclustrd.core.r_arguments import FlagOrVector, center_and_scale
from pyclustrd.fitting.storage import Stored
from pyclustrd.rbase.clusters import cluster_means
from pyclustrd.rbase.dissimilarities import Gower
from pyclustrd.solvers.matrix import DataMatrix, as_matrix, move_rows
from pyclustrd.solvers.principal import principal_axes

# Sums of squares, and the products of two of them that eigen-solvers form, must fit in a float64.
LARGEST, SMALLEST = 1e60, 1e-60
_MOST_NAMES = 5


@dataclass(frozen=True, eq=False, repr=False)
class Encoder(Stored):
    """What a fit has learnt about the user's columns. A subclass says how they become coded columns.

    A variable may become several coded columns, as a factor does. Loadings have a row for each of those.
    """

    columns: pd.Index | None  # the user's names for the variables, if they had any
    n_variables: int

    @property
    def variable_names(self) -> pd.Index:
        return numbered("V", self.n_variables) if self.columns is None else self.columns

    @property
    def coded_names(self) -> pd.Index:
        return self.variable_names

    @property
    def unit(self) -> str:
        """How a coded value differs from the user's, to follow a noun in a caption."""
        return ""

    def read(self, rows: Any) -> Data:
        """New rows, ready for `encode`."""
        return self._recoded(self.check(rows))

    def check(self, rows: Any) -> Data:
        """New rows, checked, with the fitted variables in the fitted order."""
        data = self._check(self.matched(rows))
        if data.shape[1] != self.n_variables:
            raise ValueError(
                f"the rows have {counted(data.shape[1], 'column')}, but the fit has {self.n_variables}"
            )
        return data

    def forgiving(self) -> Encoder:
        """The encoder that a bootstrap needs, which takes what the rows outside its resample hold."""
        return self

    def encode(self, values: Floats) -> Floats:
        """The coded columns of rows that `read` has checked."""
        raise NotImplementedError

    def decode(self, coded: Floats) -> Floats:
        """Coded points in the user's units."""
        raise NotImplementedError

    def full_space(self, data: Data) -> Floats | Gower:
        """Checked rows, placed so as to measure their distances over all the variables."""
        return self.encode(data.values)

    def project(self, data: Data, loadings: Floats) -> Floats:
        """The coded rows times the loadings. Only a few rows are coded at a time."""
        projected = np.empty((len(data.values), loadings.shape[1]), order="F")
        for block in row_blocks(len(projected), len(loadings)):
            projected[block] = self.encode(data.values[block]) @ loadings
        return projected

    def _check(self, table: Any) -> Data:
        return check_data(table, min_rows=1)

    def _recoded(self, data: Data) -> Data:
        return data

    def matched(self, rows: Any) -> Any:
        """Where both sides have names they are matched, and otherwise the columns are taken in order."""
        if isinstance(rows, Data):
            return rows
        rows = self._as_table(rows)
        if self.columns is None or not is_frame(rows):
            return rows
        wanted = column_keys(self.columns)
        needed = set(wanted)
        frame = as_pandas(rows, needed)
        if (given := column_keys(frame.columns)) == wanted:
            return frame
        check_distinct([name for name in given if name in needed])
        positions = {name: position for position, name in enumerate(given)}
        if missing := [repr(name) for name in wanted if name not in positions]:
            raise ValueError(f"the rows have no column {listing(missing, _MOST_NAMES)}")
        return frame.iloc[:, [positions[name] for name in wanted]]

    def _as_table(self, rows: Any) -> Any:
        """A vector is one row, unless it is the fit's only variable."""
        if is_frame(rows):
            return rows
        if isinstance(rows, Mapping):
            return pd.DataFrame(rows if any(map(np.ndim, rows.values())) else [rows])
        if isinstance(rows, pd.Series):
            if self.n_variables > 1 or self.variable_names[0] in rows.index.tolist():
                return rows.to_frame().T
            return rows.to_frame(self.variable_names[0] if rows.name is None else rows.name)
        if hasattr(rows, "toarray") or (array := as_array(rows)).ndim == 0:
            return rows
        if array.ndim == 1:
            return array[:, None] if self.n_variables == 1 else array[None]
        return array


@dataclass(frozen=True, eq=False, repr=False)
class Standardiser(Encoder, kind="standardiser"):
    """R's `scale`: the map x -> (x - center) / scale, column by column."""

    center: Floats
    scale: Floats

    @property
    def unit(self) -> str:
        centred = " less overall mean" if self.center.any() else ""
        return f"{centred}, scaled" if (self.scale != 1).any() else centred

    def encode(self, values: Floats) -> Floats:
        coded = values - self.center
        coded /= self.scale
        return coded

    def decode(self, coded: Floats) -> Floats:
        return coded * self.scale + self.center


@dataclass(frozen=True, eq=False, repr=False)
class Encoded:
    """The rows that a method is fitted to, as its encoder hands them to the solvers."""

    data: Data
    encoder: Encoder
    matrix: DataMatrix

    @property
    def points(self) -> Floats:
        """The coded columns written out (n x p). Numeric columns need no copy for that."""
        return self.matrix.dense(slice(None))

    def column_name(self, column: int) -> str:
        """A coded column, as a message names it."""
        if self.matrix.categories is None:
            return self.data.column_name(column)
        return f"column {self.encoder.coded_names[column]!r}"

    def principal_axes(self) -> tuple[Floats, Floats]:
        """The standard deviations of the principal components, falling, and their axes as columns."""
        if self.matrix.categories is None:
            return principal_axes(self.points)
        n_rows, n_axes = self.data.shape[0], self.data.most_axes[0]
        squares, axes = (
            part[..., ::-1][..., :n_axes] for part in np.linalg.eigh(self.matrix.cross_products())
        )
        return np.sqrt(np.maximum(squares, 0) / n_rows), np.ascontiguousarray(axes)

    def cluster_means(self, labels: Ints, sizes: Ints) -> Floats:
        """The clusters' means of the coded columns."""
        sums, numeric = np.zeros((len(sizes), self.matrix.shape[1])), self.matrix.numeric.T
        if self.matrix.categories is None:
            for block in row_blocks(*numeric.shape):
                counts = np.bincount(labels[block], minlength=len(sizes))
                sums += counts[:, None] * cluster_means(numeric[block], labels[block], len(sizes))
        else:
            move_rows(self.matrix, np.full(len(labels), -1), labels, sums, np.zeros_like(sizes))
        return sums / np.maximum(sizes, 1)[:, None]


def standardise(
    data: Data, center: FlagOrVector = True, scale: FlagOrVector = True, ddof: int = 1
) -> Encoded:
    """R's `scale`, in one copy, refusing the columns that it would turn into NaN or rounding noise.

    The divisor is sqrt(sum(x^2) / (n - ddof)) after centring, so without centring it is a root mean square.
    """
    center, scale = center_and_scale(center, scale, data)
    n_rows, n_columns = data.shape
    matrix = np.empty(data.shape, order="F")
    # Transposing is faster in pieces.
    for block in [slice(None)] if data.values.flags.f_contiguous else row_blocks(n_rows, n_columns):
        matrix[block] = data.values[block]
    means, divisors = np.zeros(n_columns), np.ones(n_columns)
    if isinstance(center, np.ndarray):
        matrix -= (means := center)
    if isinstance(scale, np.ndarray):
        matrix /= (divisors := scale)
    _refuse_unscalable(data, matrix.min(axis=0), matrix.max(axis=0), center is True, scale is True)
    if center is True:
        matrix -= (shifts := matrix.mean(axis=0))
        means = shifts * divisors
    if scale is True:
        divisors = np.sqrt(np.einsum("ij,ij->j", matrix, matrix) / (n_rows - ddof))
        matrix /= divisors
    return Encoded(data, Standardiser(data.columns, n_columns, means, divisors), as_matrix(matrix))


def _refuse_unscalable(data: Data, low: Floats, high: Floats, center: bool, scale: bool) -> None:
    magnitude = np.maximum(-low, high)
    spread = high - low if center else magnitude
    if scale and (constant := spread <= 4 * np.finfo(float).eps * magnitude).any():
        first = int(constant.argmax())
        raise ConstantColumn(
            f"{data.column_name(first)} is constant (every row is {data.values[0, first]:g}), "
            "so it cannot be scaled: remove it"
        )
    extreme = (magnitude > LARGEST) | ((spread if scale else spread.max()) < SMALLEST) & (spread > 0)
    if extreme.any():
        raise ValueError(
            f"{data.column_name(int(extreme.argmax()))} has values too large or too small to square "
            f"(the limits are {SMALLEST:g} and {LARGEST:g}): change its unit"
        )
