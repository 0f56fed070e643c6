"""R's `prcomp`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.inputs import check_count, check_data, check_flag, check_number
from pyclustrd.core.names import numbered
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.methods.tandem.importance import USUAL_SHARE, describe_kept, importance
from pyclustrd.rbase.scaling import Scaling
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
    scaling: Scaling

    @property
    def importance(self) -> pd.DataFrame:
        """Each component's eigenvalue, and its percent and cumulative percent of the variance."""
        return importance(self.sdev)

    def components_for(self, share: float = USUAL_SHARE) -> int:
        """The fewest components that hold at least `share` of the variance."""
        return components_for(self.sdev, check_number("share", share, 0, 1))

    def predict(self, newdata: Any) -> Labelled:
        """The scores of new rows. As in R, named columns are matched by name."""
        named = isinstance(newdata, pd.DataFrame) and isinstance(self.rotation, pd.DataFrame)
        if named and not newdata.columns.equals(self.rotation.index):
            if missing := [name for name in self.rotation.index if name not in newdata.columns]:
                raise ValueError(f"newdata has no column {missing[0]!r}")
            newdata = newdata[self.rotation.index]
        data, axes = check_data(newdata, min_rows=1), np.asarray(self.rotation)
        if data.values.shape[1] != len(axes):
            raise ValueError(f"newdata must have {len(axes)} columns, not {data.values.shape[1]}")
        return data.labelled(self.scaling.apply(data.values) @ axes, data.rows, numbered("PC", axes.shape[1]))

    def summary(self) -> Summary:
        return Summary(
            f"Principal components of {len(self.rotation):,} variables",
            [describe_kept(self.importance, self.components_for())],
            {"Importance of components": self.importance},
        )

    def plot(self, ax: Axes | None = None) -> Axes:
        """The scree plot."""
        from pyclustrd import plots

        return plots.scree(self, ax=ax)


def prcomp(
    x: Any,
    retx: bool = True,
    center: bool = True,
    scale: bool = False,
    tol: float | None = None,
    rank: int | None = None,
) -> PrcompResult:
    """Principal components, as R's `prcomp`; `scale` and `rank` are R's `scale.` and `rank.`.

    `rank` caps the number of components, and `tol` drops those whose standard deviation is at most `tol`
    times the first. `sdev` keeps them all. As in R, the sign of an axis is the one that LAPACK gives it.
    """
    data = check_data(x)
    scaled, scaling = data.scaled(check_flag("center", center), check_flag("scale", scale))
    deviations, axes = principal_axes(scaled)
    if rank is not None:
        axes = axes[:, : check_count("rank", rank)]
    if tol is not None:
        axes = axes[:, : np.count_nonzero(deviations > check_number("tol", tol, 0) * deviations[0])]
    names = numbered("PC", axes.shape[1])
    return PrcompResult(
        sdev=deviations,
        rotation=data.labelled(axes, data.columns, names),
        center=data.labelled(scaling.center, data.columns) if center else False,
        scale=data.labelled(scaling.scale, data.columns) if scale else False,
        x=data.labelled(scaled @ axes, data.rows, names) if check_flag("retx", retx) else None,
        scaling=scaling,
    )
