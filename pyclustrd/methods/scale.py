"""R's `scale`."""

import warnings
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats, Labelled
from pyclustrd.core.r_arguments import FlagOrVector, as_matrix, center_and_scale
from pyclustrd.rbase import long_double


def scale(x: Any, center: FlagOrVector = True, scale: FlagOrVector = True) -> Labelled:
    """R's `scale`, with R's rounding, so that `hclust(dist(scale(x)))` breaks ties as it does in R.

    `center` and `scale` are flags, or hold a number for each column. Missing values stay missing, and a
    constant column becomes NaN, with a warning.
    """
    data = as_matrix(x)
    center, scale = center_and_scale(center, scale, data)
    centred = data.values - (long_double.column_means(data.values) if center is True else center)
    divisors = _root_mean_squares(centred) if scale is True else 1.0 if scale is False else scale
    if constant := [data.column_name(int(column)) for column in np.flatnonzero(divisors == 0)]:
        warnings.warn(f"as in R, what is constant is scaled to NaN: {', '.join(constant)}", stacklevel=2)
    with np.errstate(invalid="ignore", divide="ignore"):
        return data.labelled(centred / divisors, data.rows, data.columns, copy=False)


def _root_mean_squares(values: Floats) -> Floats:
    """With the divisor n - 1, so that those of centred columns are their standard deviations."""
    counts = (~np.isnan(values)).sum(axis=0)
    return np.sqrt(long_double.column_sums(values * values) / np.maximum(counts - 1, 1))
