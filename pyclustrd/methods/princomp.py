"""R's `princomp`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import linalg

import pyclustrd
from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import Data, as_pandas, check_count, check_data, check_flag, is_frame
from pyclustrd.core.names import numbered
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.encoder import Standardiser, standardise
from pyclustrd.methods.tandem.importance import importance
from pyclustrd.rbase.long_double import column_sums

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_PREFIX = "Comp."


@dataclass(frozen=True, eq=False, repr=False)
class PrincompResult(Summarised):
    """The fields of R's `princomp` object. `center` and `n_obs` are NaN if only `covmat` was given."""

    sdev: pd.Series[float]
    loadings: Labelled
    center: Labelled
    scale: Labelled
    n_obs: float
    scores: Labelled | None

    @property
    def importance(self) -> pd.DataFrame:
        """Each component's eigenvalue, and its percent and cumulative percent of the variance."""
        return importance(np.asarray(self.sdev, np.float64)).set_axis(self.sdev.index)

    def predict(self, newdata: Any) -> Labelled:
        """The scores of new rows. As in R, named columns are matched by name."""
        if np.isnan(center := np.asarray(self.center)).any():
            raise ValueError('scores need the means of the columns: give covmat as a dict with "center"')
        names = getattr(self.loadings, "index", None)
        scaling = Standardiser(names, len(center), center, np.asarray(self.scale))
        scores = scaling.project(data := scaling.read(newdata), np.asarray(self.loadings))
        return data.labelled(scores, data.rows, self.sdev.index, copy=False)

    def summary(self) -> Summary:
        tables = {"Importance of components": self.importance}
        return Summary(f"Principal components of {len(self.sdev):,} variables", [], tables)

    def plot(self, ax: Axes | None = None) -> Axes:
        """The scree plot."""
        return pyclustrd.plots.scree(self, ax=ax)


def princomp(
    x: Any = None,
    cor: bool = False,
    scores: bool = True,
    covmat: Any = None,
    subset: Any = None,
    fix_sign: bool = True,
) -> PrincompResult:
    """Principal components of the covariances, with the divisor n, or of the correlations, as R's `princomp`.

    `covmat` takes the place of those of `x`. It is a table, or a dict with "cov", "n_obs" and perhaps
    "center". `subset` chooses rows by flags, or by numbers from 1. `fix_sign` makes the first loading of each
    component positive.
    """
    cor, scores, fix_sign = (
        check_flag("cor", cor),
        check_flag("scores", scores),
        check_flag("fix_sign", fix_sign),
    )
    data = None if x is None else check_data(x if subset is None else _chosen(x, subset))
    if covmat is not None:
        table, center, n_obs = _given_moments(covmat, data)
    elif data is None:
        raise ValueError("give the data as x, or their covariances as covmat")
    else:
        table, center, n_obs = _moments(data)
    covariances = table.values
    scale = np.sqrt(np.maximum(covariances.diagonal(), 0)) if cor else np.ones(len(covariances))
    if not scale.all():
        raise ValueError(f"{table.column_name(int(scale.argmin()))} is constant, so it has no correlations")
    values, axes = linalg.eigh(covariances / np.outer(scale, scale), driver="evr", check_finite=False)
    values, axes = values[::-1], axes[:, ::-1]
    if covmat is not None and values[-1] < -1e-12 * values[0]:
        raise ValueError(f"covmat cannot hold covariances, since it has the eigenvalue {values[-1]:.3g}")
    if fix_sign:
        axes = axes * np.where(axes[0] < 0, -1, 1)
    names, projected = numbered(_PREFIX, len(values)), None
    if scores and data is not None and not np.isnan(center).any():
        projected = Standardiser(None, len(scale), center, scale).project(data, axes)
        projected = data.labelled(projected, data.rows, names, copy=False)
    return PrincompResult(
        sdev=pd.Series(np.sqrt(np.maximum(values, 0)), names, copy=False),
        loadings=table.labelled(axes, table.columns, names),
        center=table.labelled(center, table.columns),
        scale=table.labelled(scale, table.columns),
        n_obs=n_obs,
        scores=projected,
    )


def _moments(data: Data) -> tuple[Data, Floats, float]:
    n_rows, n_columns = data.shape
    if n_rows < n_columns:
        raise ValueError(
            f"princomp needs at least as many rows as columns, not {n_rows} x {n_columns}: use prcomp"
        )
    points = standardise(data, center=False, scale=False).points
    center = column_sums(points * (1 / n_rows))  # as R has it, to the bit, since it may be only rounding
    points -= center
    covariances = points.T @ points / n_rows
    # A constant column can be left with the rounding of its mean.
    varies = np.sqrt(covariances.diagonal()) > 64 * np.finfo(float).eps * np.abs(center)
    return Data(covariances * np.outer(varies, varies), columns=data.columns), center, n_rows


def _given_moments(covmat: Any, data: Data | None) -> tuple[Data, Floats, float]:
    parts = covmat if isinstance(covmat, Mapping) else {"cov": covmat}
    if "cov" not in parts:
        raise ValueError('covmat must be a table of covariances, or a dict that has one as "cov"')
    table = check_data(parts["cov"], min_rows=1)
    square, count = table.values, table.shape[1]
    if len(square) != count or np.abs(square - square.T).max() > 1e-8 * np.abs(square).max():
        raise ValueError("covmat must be square and symmetric")
    center = (
        np.full(count, np.nan) if parts.get("center") is None else np.ravel(parts["center"]).astype(float)
    )
    if len(center) != count or (data is not None and data.shape[1] != count):
        raise ValueError(f"covmat has {count} variables, and so must its center and x")
    n_obs = parts.get("n_obs", parts.get("n.obs"))
    n_obs = np.nan if pd.isna(n_obs) else check_count("n_obs", n_obs)
    return (
        table if data is None or data.columns is None else replace(table, columns=data.columns),
        center,
        n_obs,
    )


def _chosen(x: Any, subset: Any) -> Any:
    """The rows that R's `x[subset, ]` takes."""
    table, chosen = as_pandas(x) if is_frame(x) else np.asarray(x), np.ravel(subset)
    numbers: Ints = np.arange(1, len(table) + 1)
    if chosen.dtype.kind == "b" and len(chosen) == len(table):
        rows = numbers[chosen]
    elif chosen.dtype.kind in "iuf" and np.isin(chosen, numbers).all():
        rows = chosen.astype(np.int64)
    elif chosen.dtype.kind in "iuf" and np.isin(-chosen, numbers).all():
        rows = np.setdiff1d(numbers, -chosen)
    else:
        raise ValueError(
            f"subset must hold a flag for each of the {len(table):,} rows, or their numbers from 1"
        )
    return table.take(rows - 1, axis=0)
