"""clustrd's `tuneclus`."""

from typing import Any

from pyclustrd.core.r_arguments import Choice, FlagOrVector
from pyclustrd.methods import departures
from pyclustrd.methods.by_name import method_fitter, method_named
from pyclustrd.rbase.random import RRandom
from pyclustrd.selection import TuneClusResult, tune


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
    table = fitter.read(data)
    result = tune(fitter, table, nclusrange, ndimrange, criterion, dst, seed)
    if isinstance(seed, RRandom):  # R fits the best cell again, and the rest of a script draws after that
        fitter.fit(table, result.nclusbest, result.ndimbest, seed)
    return departures.of_tuning(
        result, method_named(method).name, seed, center=center, scale=scale, alpha=alpha, rotation=rotation
    )
