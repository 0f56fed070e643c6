"""What `pam`, `agnes` and `diana` cluster: a table of data, or the dissimilarities of its rows."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.factors import as_factor, holds_text
from pyclustrd.core.inputs import Data, as_pandas, check_flag, is_frame
from pyclustrd.core.r_arguments import as_matrix, match_arg
from pyclustrd.core.summary import Summary
from pyclustrd.methods.dist import Dist, as_dist
from pyclustrd.rbase.dissimilarities import Condensed, Measure, Spatial
from pyclustrd.rbase.distances import row_starts
from pyclustrd.rbase.long_double import column_means, refined_means

METRICS = ("euclidean", "manhattan")
MOST_ROWS = 65_536  # as in R
LARGEST = 1e100  # Ward's method squares a distance, and multiplies it by sizes
_FEW_ROWS = 100  # below this R keeps the dissimilarities in a result


@dataclass(frozen=True, eq=False, repr=False)
class Dissimilarity(Dist):
    """R's `dissimilarity` object, which serves wherever a `Dist` does.

    `Types` has a letter for each variable of Gower's distance: Asymmetric or Symmetric binary, Nominal,
    Ordinal, Interval, or T for a ratio that was taken as ordinal.
    """

    Metric: str = "unspecified"
    Types: list[str] | None = None

    def summary(self) -> Summary:
        types = [f"Types: {', '.join(self.Types)}"] if self.Types else []
        return replace(super().summary(), lines=[f"Metric: {self.Metric}", *types, *self._departing()])


@dataclass(frozen=True)
class Objects:
    """The rows to be clustered. They came as `given` dissimilarities, or else as `data`."""

    measure: Measure
    labels: pd.Index | None
    given: Dissimilarity | None = None
    data: Data | None = None
    metric: str = "unspecified"
    scaling: tuple[Floats, Floats] | None = None  # the centres and divisors, if the data were standardised

    @property
    def names(self) -> pd.Index | None:
        """The labels if R would have any. The numbers 0, 1, 2, ... of a frame are not names."""
        unnamed = self.labels is None or self.labels.equals(pd.RangeIndex(len(self.labels)))
        return None if unnamed else self.labels

    def by_row(self, values: Any, name: str) -> Labelled:
        return values if self.labels is None else pd.Series(values, self.labels, name=name)

    def checked(self, distances: Floats) -> float:
        """The largest of the rows' `distances`, once all are known to be fit for use."""
        if not (largest := float(distances.max())) < LARGEST or (self.data is None and distances.min() < 0):
            refuse_distances(Dist(self.measure.condensed(), self.measure.n_rows, self.labels))
        return largest

    def kept_diss(self, keep: Any, by_default: bool = True) -> Dissimilarity | None:
        n_rows = self.measure.n_rows
        if not check_flag("keep_diss", by_default and n_rows < _FEW_ROWS if keep is None else keep):
            return None
        return self.given or Dissimilarity(self.measure.condensed(), n_rows, self.labels, Metric=self.metric)

    def kept_data(self, keep: Any) -> Labelled | None:
        """The data as they were measured."""
        if self.data is None or not check_flag("keep_data", True if keep is None else keep):
            return None
        assert isinstance(self.measure, Spatial)
        return self.data.labelled(self.measure.points, self.data.rows, self.data.columns)


def objects_of(name: str, x: Any, diss: Any, metric: Any, stand: Any, most_rows: int = MOST_ROWS) -> Objects:
    """The arguments that those three functions share, for the one of this `name`."""
    metric, stand = match_arg("metric", metric, METRICS), check_flag("stand", stand)
    if check_flag("diss", isinstance(x, Dist) if diss is None else diss):
        d = as_distances(x)
        given = Dissimilarity(**{each.name: getattr(d, each.name) for each in fields(d)})
        check_rows(name, given.Size, most_rows)
        return Objects(Condensed(given.values, given.Size), given.Labels, given, metric=given.Metric)
    if isinstance(x, Dist):
        raise ValueError("x holds distances, but diss=False says that it holds data")
    data = data_matrix(x)
    check_rows(name, len(data.values), most_rows)
    points, scaling = data.values, _scaling(data) if stand else None
    if scaling is not None:
        points = (points - scaling[0]) / scaling[1]
    return Objects(Spatial(points, metric == "manhattan"), data.rows, None, data, metric, scaling)


def as_distances(d: Any) -> Dist:
    """A `Dist`, a square table or a vector of distances."""
    d = d if isinstance(d, Dist) else as_dist(d)
    if len(d) != d.Size * (d.Size - 1) // 2:
        raise ValueError(f"{len(d):,} numbers cannot be the distances of {d.Size:,} rows")
    return d if d.Labels is None or isinstance(d.Labels, pd.Index) else replace(d, Labels=pd.Index(d.Labels))


def check_rows(name: str, n_rows: int, most: int, least: int = 2) -> None:
    if n_rows < least:
        raise ValueError(f"{name} needs {least} or more rows, and there are {n_rows}")
    if n_rows > most:
        raise ValueError(
            f"{name} holds the distances of all pairs of rows, and so takes at most {most:,} rows, "
            f"not {n_rows:,}: use a k-means method, or a sample of the rows"
        )


def refuse_distances(d: Dist, least: float = 0.0) -> None:
    """Raise an error that names the first pair whose distance is missing, below `least`, or too large."""
    if least <= d.values.min() <= d.values.max() < LARGEST:
        return
    at, starts = int(((least <= d.values) & (d.values < LARGEST)).argmin()), row_starts(d.Size)
    row, value = int(np.searchsorted(starts, at, side="right")) - 1, d.values[at]
    first, second = d.row_names()[[row, row + 1 + at - starts[row]]].tolist()
    fault = "is negative" if -LARGEST < value < least else f"is past the limit of {LARGEST:g}"
    if np.isnan(value):
        fault = "is missing, as it is when they have no variable in common"
    raise ValueError(f"the distance between rows {first!r} and {second!r} {fault}")


def data_matrix(x: Any) -> Data:
    """R's `data.matrix`, which takes the numbers of a factor's levels for measurements."""
    if not is_frame(x):
        return as_matrix(x)
    frame, coded = as_pandas(x), {}
    for at, dtype in enumerate(frame.dtypes.tolist()):
        if isinstance(dtype, pd.CategoricalDtype) or (dtype.kind == "O" and holds_text(frame.iloc[:, at])):
            codes, factor = as_factor(frame.iloc[:, at])
            coded[at] = np.where(codes < 0, np.nan, codes + 1.0), factor
    if not coded:
        return as_matrix(frame)
    names = ", ".join(map(repr, frame.columns[list(coded)].tolist()))
    warnings.warn(
        f"as in R, the categories of {names} are numbered 1, 2, ... and taken for measurements: "
        "remove them, or pass daisy(x)",
        stacklevel=4,
    )
    frame = frame.copy()
    for at, (numbers, _) in coded.items():
        frame.isetitem(at, numbers)
    return replace(as_matrix(frame), factors={at: factor for at, (_, factor) in coded.items()})


def _scaling(data: Data) -> tuple[Floats, Floats]:
    """Each column's mean and mean absolute deviation. R's 0 / 0 turns a constant column into gaps."""
    spreads = refined_means(np.abs(data.values - refined_means(data.values)))
    if not spreads.all():
        warnings.warn(
            f"{data.column_name(int(spreads.argmin()))} is constant, so as in R it counts as missing",
            stacklevel=4,
        )
    return column_means(data.values), np.where(spreads > 0, spreads, np.nan)
