"""R's `plot` of a result of `cluspca`, `cluspcamix` or `clusmca`."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pyclustrd.core.inputs import check_count, check_flag, check_number
from pyclustrd.fitting.solution import solution_of
from pyclustrd.plots.biplots import Dims, biplot, categories, circle
from pyclustrd.plots.canvas import named_columns
from pyclustrd.plots.levels import residuals
from pyclustrd.plots.maps import MOST_NAMES, Names, rows
from pyclustrd.plots.variables import profiles

_FEW_ROWS = 30  # R's plot of cluspca names fewer rows than this


def clustrd(
    fit: Any,
    ax: Axes | None = None,
    dims: Dims = None,
    names: Names = None,
    *,
    what: Any = (True, True),
    cludesc: bool = False,
    attlabs: Any = None,
    attcatlabs: Any = None,
    objlabs: bool = False,
    topstdres: int = 20,
    subplot: bool = False,
    max_overlaps: float = 10,
) -> Axes:
    """The map, with the arguments of clustrd's `plot`. Returns the map's axes, which is R's `$map`.

    Args:
        dims, names: as for `rows`.
        what: whether to show the rows, and whether to show the variables and categories.
        cludesc: also describe the clusters, in figures of their own: by `profiles` for numeric variables,
            and by `residuals` for categories, with `topstdres` bars and perhaps a `subplot` of all.
        attlabs: names for the numeric variables or, if there are none, for the categories.
        attcatlabs: names for the categories.
        objlabs: name the rows.
        max_overlaps: as in R, a larger number keeps more names: twice as many arrows are drawn, and six
            times as many categories are named.
    """
    solution = solution_of(fit)
    if np.shape(what) != (2,) or not np.isin(what, (0, 1)).all() or not np.any(what):
        raise ValueError(
            f"what must be two flags, for the rows and the variables, and one True, not {what!r}"
        )
    cludesc, topstdres = check_flag("cludesc", cludesc), check_count("topstdres", topstdres)
    most = int(np.clip(2 * check_number("max_overlaps", max_overlaps, 0), 1, MOST_NAMES))
    if attcatlabs is None and not named_columns(solution)[0]:
        attlabs, attcatlabs = None, attlabs
    variables, levels = named_columns(solution, attlabs, attcatlabs)
    if names is None:
        has_names = solution.rows is not None and not isinstance(solution.rows, pd.RangeIndex)
        names = check_flag("objlabs", objlabs) or (
            not levels and has_names and len(solution.labels) < _FEW_ROWS
        )

    with_rows, with_variables = what
    if with_rows and with_variables:
        ax = biplot(solution, ax, dims, names, variables, levels, most)
    elif with_rows:
        ax = rows(solution, ax, dims, names)
    elif levels:
        ax = categories(solution, ax, dims, variables, levels, most)
    else:
        ax = circle(solution, ax, dims, variables, most)
    if cludesc and variables:
        profiles(solution, labels=variables)
    if cludesc and levels:
        residuals(solution, None, topstdres, levels, subplot)
    return ax
