"""The encoder of tables with categories, and what a fit says about each level."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints
from pyclustrd.core.factors import Factor
from pyclustrd.core.inputs import ConstantColumn, Data, check_flag, check_table
from pyclustrd.core.names import numbered
from pyclustrd.fitting.encoder import Encoded, Encoder, standardise
from pyclustrd.rbase.dissimilarities import Gower
from pyclustrd.solvers.matrix import as_matrix, code_categories

MAX_LEVELS = 5_000  # of all columns together: some methods hold a matrix of levels by levels
_MOST_LEVELS_A_ROW, _ALWAYS_FEW = 0.8, 4
_MOST_NAMES = 8
_UNSEEN = -1  # the code of a level that the fit never saw


@dataclass(frozen=True, eq=False, repr=False)
class MixedEncoder(Encoder, kind="mixed"):
    """The numeric variables, standardised, and then (indicator - share) / sqrt(share) for each level.

    That is the coding for principal components of mixed data (Kiers 1991), and for correspondence analysis.
    """

    center: Floats  # of the numeric variables
    scale: Floats
    levels: list[list[str]]  # for each variable; a numeric one has none
    shares: Floats  # of the fitted rows, for the levels numbered straight through
    unseen_is_average: bool = False  # otherwise a level that the fit never saw is an error

    @cached_property
    def level_variables(self) -> Ints:
        """For each level, the position of its variable among the user's columns."""
        return np.repeat(np.arange(self.n_variables), list(map(len, self.levels)))

    @cached_property
    def level_names(self) -> pd.Index:
        pairs = zip(self.variable_names.tolist(), self.levels, strict=True)
        return pd.Index([f"{variable}.{level}" for variable, levels in pairs for level in levels])

    @cached_property
    def coded_names(self) -> pd.Index:
        return (
            self.variable_names[self._numeric].append(self.level_names) if self._numeric else self.level_names
        )

    @property
    def unit(self) -> str:
        return ", standardised"

    def forgiving(self) -> Encoder:
        return replace(self, unseen_is_average=True)

    def encode(self, values: Floats) -> Floats:
        return self._project(values, np.eye(len(self.center) + len(self.shares)))

    def decode(self, coded: Floats) -> Floats:
        """The numeric variables in their units, and then the share of each level."""
        return coded * np.append(self.scale, np.sqrt(self.shares)) + np.append(self.center, self.shares)

    def project(self, data: Data, loadings: Floats) -> Floats:
        return self._project(data.values, loadings)

    def full_space(self, data: Data) -> Gower:
        """As R's `daisy` measures the user's own columns."""
        points, presence = np.array(data.values, order="C"), np.zeros(self.n_variables, np.int64)
        for column in range(self.n_variables):
            if factor := data.factors.get(column):
                presence[column] = factor.dtype.kind == "b"
                if factor.dtype.kind in "biuf":
                    points[:, column] = factor.levels.to_numpy(float)[data.codes(column)]
                if factor.dtype.kind not in "iuf" and not getattr(factor.dtype, "ordered", False):
                    continue
            points[:, column] -= points[:, column].min()
            points[:, column] /= points[:, column].max() or 1
        return Gower(points, presence)

    @cached_property
    def _numeric(self) -> list[int]:
        return [column for column, levels in enumerate(self.levels) if not levels]

    def _project(self, values: Floats, loadings: Floats) -> Floats:
        """Each level's part of the scores is looked up, so no indicator is written out."""
        first = len(self._numeric)
        projected = ((values[:, self._numeric] - self.center) / self.scale) @ loadings[:first]
        roots = np.sqrt(self.shares)
        for column in np.unique(self.level_variables):
            own = self.level_variables == column
            block = loadings[first:][own]
            parts = np.vstack([block / roots[own, None] - roots[own] @ block, np.zeros(block.shape[1])])
            projected += parts.take(values[:, column].astype(np.int64), axis=0)  # _UNSEEN takes the zeros
        return projected

    def _check(self, table: Any) -> Data:
        is_factor = [bool(levels) for levels in self.levels]
        if isinstance(table, Data) and table.numeric != self._numeric:
            table = table.table(copy=False)
        return check_table(table, lambda column, _: column >= len(is_factor) or is_factor[column], min_rows=1)

    def _recoded(self, data: Data) -> Data:
        """Levels are matched by name, and get the codes that they had in the fit."""
        stale = [column for column, factor in data.factors.items() if factor.names != self.levels[column]]
        if not stale:
            return data
        values, factors = data.values.copy(order="F"), dict(data.factors)
        for column in stale:
            names, known = data.factors[column].names, self.levels[column]
            places = {name: code for code, name in enumerate(known)}
            codes = np.array([places.get(name, _UNSEEN) for name in names])[data.codes(column)]
            if codes.min() == _UNSEEN and not self.unseen_is_average:
                row = int(codes.argmin())
                raise ValueError(
                    f"{data.column_name(column)} has the level {names[data.codes(column)[row]]!r} in "
                    f"{data.row_name(row)}, which the fit never saw. Its levels are {_listed(known)}"
                )
            values[:, column], factors[column] = codes, Factor(pd.Index(known), np.dtype(object))
        return replace(data, values=values, factors=factors)


def encode(data: Data, center: bool = True, scale: bool = True) -> Encoded:
    """The coding of `cluspcamix` if there are categories, and otherwise that of `cluspca`."""
    return (encode_mixed if data.factors else standardise)(data, center, scale)


def encode_mixed(data: Data, center: bool = True, scale: bool = True) -> Encoded:
    """Fit a `MixedEncoder`. `center` and `scale` are for the numeric columns. Unused levels are dropped."""
    n_rows, n_variables = data.shape
    check_flag("center", center), check_flag("scale", scale)
    numbers, means, divisors = np.empty((n_rows, 0)), np.zeros(0), np.ones(0)
    if data.numeric:
        scaled: Any = standardise(data.select(data.numeric), center, scale, ddof=0)
        numbers, means, divisors = scaled.points, scaled.encoder.center, scaled.encoder.scale
    levels: list[list[str]] = [[] for _ in range(n_variables)]
    codes, counts = [], []
    for column in sorted(data.factors):
        levels[column], renumbered, sizes = _used_levels(data, column)
        codes.append(renumbered.astype(np.int32)[data.codes(column)])
        counts += sizes
    if len(counts) > MAX_LEVELS:
        widest = max(data.factors, key=lambda column: len(levels[column]))
        raise ValueError(
            f"the columns have {len(counts):,} levels in all, past the limit of {MAX_LEVELS:,}: "
            f"{data.column_name(widest)} has the most, {len(levels[widest]):,}. Merge the rare ones"
        )
    shares, categories = np.array(counts) / n_rows, None
    if codes:
        n_levels = [len(names) for names in levels if names]
        categories = code_categories(codes, n_levels, 1 / np.sqrt(shares), np.sqrt(shares))
    encoder = MixedEncoder(data.columns, n_variables, means, divisors, levels, shares)
    return Encoded(data, encoder, as_matrix(numbers, categories))


def _used_levels(data: Data, column: int) -> tuple[list[str], Ints, list[int]]:
    """The names of the levels that have rows, the new code for each old one, and the numbers of rows."""
    names, counts = data.factors[column].names, data.level_counts[column].tolist()
    used: dict[str, int] = {}
    for name, count in zip(names, counts, strict=True):
        if count:
            used[name] = used.get(name, 0) + count
    if len(used) == 1:
        raise ConstantColumn(
            f"{data.column_name(column)} has only the level {_listed(list(used))}: remove it"
        )
    if len(used) > max(_MOST_LEVELS_A_ROW * data.shape[0], _ALWAYS_FEW):
        raise ValueError(
            f"{data.column_name(column)} has a level for nearly every row ({len(used):,} levels in "
            f"{data.shape[0]:,} rows: {_listed(list(used))}). If it holds names, make it the index. "
            "If it holds measurements, give it as numbers to cluspcamix, or cut it into ranges"
        )
    places = {name: code for code, name in enumerate(used)}
    return list(used), np.array([places.get(name, 0) for name in names]), list(used.values())


def _listed(names: list[str]) -> str:
    return ", ".join(map(repr, names[:_MOST_NAMES])) + (", ..." if len(names) > _MOST_NAMES else "")


def category_table(encoded: Encoded, coordinates: Floats) -> pd.DataFrame:
    """The levels' places on the map of a fit, with names. A solution keeps it as `category_coordinates`."""
    encoder: Any = encoded.encoder
    return pd.DataFrame(coordinates, encoder.level_names, numbered("Dim.", coordinates.shape[1]))
