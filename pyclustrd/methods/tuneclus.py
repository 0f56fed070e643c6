"""clustrd's `tuneclus`."""

from typing import Any

import numpy as np

from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import check_mixed
from pyclustrd.core.r_arguments import Choice, FlagOrVector, as_counts
from pyclustrd.fitting.declaration import imported
from pyclustrd.fitting.fitter import study_of
from pyclustrd.methods.by_name import method_fitter, method_named
from pyclustrd.rbase.random import RRandom
from pyclustrd.selection import TuneClusResult, most_clusters, search_grid

_MOST_DIMENSIONS = 100_000  # as in R, a cell that is skipped may ask for more than there are


def tuneclus(
    data: Any,
    nclusrange: Any = (3, 4),
    ndimrange: Any = (2, 3),
    method: Choice = "RKM",
    criterion: Choice = "asw",
    dst: Choice = "full",
    alpha: float | None = None,
    alphak: float | None = None,
    center: FlagOrVector = True,
    scale: FlagOrVector = True,
    rotation: str = "none",
    nstart: int = 100,
    smartStart: Any = None,
    seed: int | RRandom | None = None,
) -> TuneClusResult:
    """Choose the numbers of clusters and dimensions, as clustrd's `tuneclus`.

    `method` is one of those of `cluspca`, `cluspcamix` and `clusmca`, or "CDPCA" or "tandem". `criterion` is
    "asw" (average silhouette width), "ch" (Calinski-Harabasz) or "crit" (the method's own). `dst` measures
    the first two in the "low" space or the "full" one, where categories call for Gower's distance.
    `seed=5` is R's `seed = 5`, and `seed=RRandom(5)` is `set.seed(5)` before the call.
    As in R, only MCAk reads `alphak`.
    """
    fitter = method_fitter(
        method,
        nstart,
        center=center,
        scale=scale,
        alpha=alpha,
        alphak=alphak,
        rotation=rotation,
        smartStart=smartStart,
    )
    study = study_of(fitter, data, seed)
    clusters = as_counts("nclusrange", nclusrange, 1, *most_clusters(study.data))
    dimensions = as_counts("ndimrange", ndimrange, 1, _MOST_DIMENSIONS)
    result = search_grid(study, clusters, dimensions, criterion, dst, seed, preferred=_as_r_reads)
    if isinstance(seed, RRandom):  # R fits the best cell again, and the rest of a script draws after that
        fitter.fit(study.data, result.nclusbest, result.ndimbest, seed)
    if (declared := method_named(method)).package != "clustrd":  # R's tuneclus has no such method
        return result
    grid, is_mixed = result.grid.to_numpy(), imported(declared.reader) is check_mixed
    return result._departed(
        {
            "tied-cells": np.isclose(grid, result.best_score, rtol=1e-12, atol=0).sum() > 1,
            "refit-not-scored": isinstance(seed, RRandom),
            "first-cell-skipped": np.isnan(grid[0, 0]),
            "zero-score-dropped": (grid == 0).any(),
            "dropped-arguments": is_mixed and (center, scale, alpha, rotation) != (True, True, None, "none"),
        }
    )


def _as_r_reads(tied: Ints) -> tuple[int, int]:
    """R lists the best cells column by column, and takes the first two numbers of the list for a cell."""
    row, column = tied[np.lexsort(tied.T)].ravel("F")[:2]
    return row, column
