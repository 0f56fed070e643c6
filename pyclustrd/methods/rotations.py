"""R's `varimax` and `promax`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.inputs import Data, check_data, check_flag, check_number
from pyclustrd.core.summary import Summarised, Summary
from pyclustrd.rbase.rotation import promax_transform, varimax_rotation


@dataclass(frozen=True, eq=False, repr=False)
class Rotation(Summarised):
    """The rotated `loadings`, which are the given ones times `rotmat`."""

    loadings: Labelled
    rotmat: Floats

    def summary(self) -> Summary:
        tables = {"Loadings": pd.DataFrame(self.loadings), "Rotation": pd.DataFrame(self.rotmat)}
        return Summary(f"Rotated loadings of {len(self.loadings):,} variables", [], tables)


def varimax(x: Any, normalize: bool = True, eps: float = 1e-5) -> Any:
    """The orthogonal `Rotation` of the loadings `x` to a simple structure, as R's `varimax`.

    `normalize` first gives each row the same length. The search ends when it gains less than the share `eps`.
    As in R, a single column is returned as it is.
    """
    data, normalize, eps = check_data(x, 1), check_flag("normalize", normalize), check_number("eps", eps, 0)
    if data.shape[1] == 1:
        return data.table()
    return _rotated(data, varimax_rotation(_bounded(data), normalize, eps))


def promax(x: Any, m: float = 4) -> Any:
    """The oblique `Rotation` towards the power `m` of the varimax loadings, as R's `promax`."""
    data, power = check_data(x, 1), check_number("m", m, 1, 100)
    if data.shape[1] == 1:
        return data.table()
    loadings = _bounded(data)
    if np.linalg.matrix_rank(loadings, rtol=1e-7) < data.shape[1]:
        raise ValueError("promax needs loadings of which no column is a combination of the others")
    rotation = varimax_rotation(loadings)
    transform, lengths = promax_transform(loadings @ rotation, power)
    return _rotated(data, rotation @ transform * lengths)


def _bounded(data: Data) -> Floats:
    """No rotation depends on the unit, and in this one no power overflows."""
    return data.values / (np.abs(data.values).max() or 1)


def _rotated(data: Data, rotation: Floats) -> Rotation:
    return Rotation(data.labelled(data.values @ rotation, data.rows, data.columns, copy=False), rotation)
