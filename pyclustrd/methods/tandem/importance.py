"""How many principal components to keep, and the table that the choice is read from."""

from numbers import Integral, Real
from typing import Any

import pandas as pd

from pyclustrd.core.arrays import Floats
from pyclustrd.core.errors import BadArgument
from pyclustrd.core.inputs import check_count
from pyclustrd.core.names import numbered
from pyclustrd.solvers.principal import components_for

USUAL_SHARE = 0.8


def importance(deviations: Floats) -> pd.DataFrame:
    """Each component's eigenvalue, and its percent and cumulative percent of the variance."""
    percent = _percents(deviations)
    return pd.DataFrame(
        {"eigenvalue": deviations**2, "percent": percent, "cumulative": percent.cumsum()},
        index=numbered("PC", len(deviations)),
    )


def check_components(name: str, value: Any, deviations: Floats) -> int:
    """A count of components, given as such or as a share of the variance."""
    if isinstance(value, Real) and not isinstance(value, Integral):
        if 0 < float(value) < 1:
            return components_for(deviations, float(value))
        if value == 1 or not float(value).is_integer():  # 1.0 could mean one component or all of them
            raise BadArgument(
                name, f"must be an integer, or a share of the variance above 0 and below 1, not {value!r}"
            )
    return check_count(name, value, high=len(deviations), of="principal components")


def describe_kept(deviations: Floats, count: int) -> str:
    held = _percents(deviations)[:count].sum()
    return f"{count} of {len(deviations)} components hold {held:.2f}% of the variance"


def _percents(deviations: Floats) -> Floats:
    return 100 * deviations**2 / ((deviations**2).sum() or 1)
