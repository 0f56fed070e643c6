"""R's `scale`."""

from typing import Any

import numpy as np

from pyclustrd.core.arrays import Labelled
from pyclustrd.core.r_arguments import FlagOrVector, as_matrix, center_and_scale
from pyclustrd.rbase.moments import column_means, root_mean_squares


def scale(x: Any, center: FlagOrVector = True, scale: FlagOrVector = True) -> Labelled:
    """R's `scale`, with R's rounding, so that `hclust(dist(scale(x)))` breaks ties as it does in R.

    `center` and `scale` are flags, or hold a number for each column. Missing values stay missing.
    """
    data = as_matrix(x)
    center, scale = center_and_scale(center, scale, data)
    centred = data.values - (column_means(data.values) if center is True else center)
    divisors = root_mean_squares(centred) if scale is True else 1.0 if scale is False else scale
    if scale is True and (flat := divisors <= 4 * np.finfo(float).eps * root_mean_squares(data.values)).any():
        raise ValueError(
            f"{data.column_name(int(flat.argmax()))} is constant, so it cannot be scaled: remove it"
        )
    return data.labelled(centred / divisors, data.rows, data.columns, copy=False)
