"""R's `prcomp`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import pyclustrd
from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.inputs import check_count, check_data, check_flag, check_number
from pyclustrd.core.names import numbered
from pyclustrd.core.r_arguments import FlagOrVector, as_integer, is_applied
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.fitting.encoder import Encoded, Standardiser, standardise
from pyclustrd.methods.tandem.importance import USUAL_SHARE, describe_kept, importance
from pyclustrd.solvers.principal import components_for, principal_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class PrcompResult(Summarised):
    """The fields of R's `prcomp` object. `center` and `scale` are False where they were not applied."""

    sdev: Floats
    rotation: Labelled
    center: Labelled
    scale: Labelled
    x: Labelled | None
    scaling: Standardiser

    @property
    def importance(self) -> pd.DataFrame:
        """Each component's eigenvalue, and its percent and cumulative percent of the variance."""
        return importance(self.sdev)

    def components_for(self, share: float = USUAL_SHARE) -> int:
        """The fewest components that hold at least `share` of the variance."""
        return components_for(self.sdev, check_number("share", share, 0, 1))

    def predict(self, newdata: Any) -> Labelled:
        """The scores of new rows. As in R, named columns are matched by name."""
        data, axes = self.scaling.read(newdata), np.asarray(self.rotation)
        scores = self.scaling.project(data, axes)
        return data.labelled(scores, data.rows, numbered("PC", axes.shape[1]), copy=False)

    transform = predict

    def summary(self) -> Summary:
        return Summary(
            f"Principal components of {len(self.rotation):,} variables",
            [describe_kept(self.sdev, self.components_for())],
            {"Importance of components": self.importance},
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The scree plot."""
        return pyclustrd.plots.scree(self, ax=ax)


def prcomp(
    x: Any,
    retx: bool = True,
    center: FlagOrVector = True,
    scale: FlagOrVector = False,
    tol: float | None = None,
    rank: int | None = None,
) -> PrcompResult:
    """Principal components, as R's `prcomp`; `scale` and `rank` are R's `scale.` and `rank.`.

    `rank` caps the number of components, and `tol` drops those whose standard deviation is at most `tol`
    times the first. `sdev` keeps them all. As in R, the sign of an axis is the one that LAPACK gives it.
    """
    rank = as_integer("rank", rank)
    return principal_components(standardise(check_data(x), center, scale), center, scale, retx, tol, rank)


def principal_components(
    encoded: Encoded,
    center: FlagOrVector,
    scale: FlagOrVector,
    retx: bool = True,
    tol: float | None = None,
    rank: int | None = None,
) -> PrcompResult:
    """`prcomp` of data that have been standardised as `center` and `scale` say."""
    data, scaling = encoded.data, encoded.encoder
    assert isinstance(scaling, Standardiser)
    deviations, axes = principal_axes(encoded.points, signs_as_in_r=True)
    if rank is not None:
        axes = axes[:, : check_count("rank", rank)]
    if tol is not None:
        axes = axes[:, : np.count_nonzero(deviations > check_number("tol", tol, 0) * deviations[0])]
        if not axes.size:
            raise ValueError(f"tol={tol} leaves no component: it must be below 1, and the data must vary")
    names = numbered("PC", axes.shape[1])
    return PrcompResult(
        sdev=deviations,
        rotation=data.labelled(axes, data.columns, names),
        center=data.labelled(scaling.center, data.columns) if is_applied(center) else False,
        scale=data.labelled(scaling.scale, data.columns) if is_applied(scale) else False,
        x=data.labelled(encoded.matrix @ axes, data.rows, names, copy=False)
        if check_flag("retx", retx)
        else None,
        scaling=scaling,
    )
