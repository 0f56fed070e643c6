"""clustrd's `global_bootclus` and `local_bootclus`."""

import warnings
from typing import Any

import numpy as np

from pyclustrd.core.inputs import check_count, check_data, check_mixed
from pyclustrd.core.r_arguments import Choice, FlagOrVector, as_counts
from pyclustrd.fitting.declaration import Method, imported
from pyclustrd.fitting.fitter import study_of
from pyclustrd.methods.by_name import method_fitter, method_named
from pyclustrd.methods.categorical import ALPHAK
from pyclustrd.rbase.random import RRandom
from pyclustrd.stability import (
    LOST_COLUMN,
    GlobalBootResult,
    LocalBootResult,
    compare_resamples,
    local_stability,
)


def global_bootclus(
    data: Any,
    nclusrange: Any = (3, 4),
    ndim: Any = None,
    method: Choice = "RKM",
    nboot: int = 10,
    alpha: float | None = None,
    alphak: float | None = None,
    center: FlagOrVector = True,
    scale: FlagOrVector = True,
    nstart: int = 100,
    smartStart: Any = None,
    seed: int | RRandom | None = None,
) -> GlobalBootResult:
    """The stability of the whole partition for each number of clusters, as clustrd's `global_bootclus`.

    `method` is as in `tuneclus`. Left out, `ndim` is one less than each number of clusters.
    As in R, only the first of several `ndim` is used, and `smartStart` is not.
    """
    fitter = method_fitter(method, nstart, center=center, scale=scale, alpha=alpha, alphak=alphak)
    if np.size(ndim) > 1:
        warnings.warn("ndim must be one number: as in R, only the first is used", stacklevel=2)
    if smartStart is not None:
        warnings.warn("as in R, smartStart is not used: every resample gets random starts", stacklevel=2)
    if ndim is not None and np.size(ndim):
        ndim = check_count("ndim", np.ravel(ndim).tolist()[0])
    study = study_of(fitter, data, seed)
    counts = as_counts("nclusrange", nclusrange, 2, len(study.data.values), "rows")
    result = compare_resamples(study, counts, ndim, nboot, seed)
    if (declared := method_named(method)).package != "clustrd":  # R's bootstraps have no such method
        return result
    return result._departed(
        _departures(result, "global", declared, max(counts), ndim, center, scale, alpha)
        | {"yates-correction": 2 in counts, "global-many-dimensions": (ndim or 0) > min(counts)}
    )._departed({"dropped-arguments": ALPHAK in declared.options and alphak not in (None, 0.5)})


def local_bootclus(
    data: Any,
    nclus: int,
    ndim: int | None = None,
    method: Choice = "RKM",
    scale: FlagOrVector = True,
    center: FlagOrVector = True,
    alpha: float | None = None,
    nstart: int = 100,
    nboot: int = 10,
    alphak: float = 0.5,
    seed: int | RRandom | None = None,
) -> LocalBootResult:
    """The stability of each cluster, as clustrd's `local_bootclus`.

    `method` is as in `tuneclus`. Left out, `ndim` is `nclus` - 1.
    """
    fitter = method_fitter(method, nstart, center=center, scale=scale, alpha=alpha, alphak=alphak)
    result = local_stability(fitter, data, nclus, ndim, nboot, seed)
    if (declared := method_named(method)).package != "clustrd":
        return result
    return result._departed(
        _departures(result, "local", declared, result.nclus, ndim, center, scale, alpha)
        | {"local-one-column": result.solution.encoder.n_variables == 1}
        | dict.fromkeys(result.reference._departures, True)
    )


def _departures(
    boot: Any, kind: str, method: Method, nclus: int, ndim: int | None, center: Any, scale: Any, alpha: Any
) -> dict[str, Any]:
    """Whether the call meets each entry that the bootstraps share, and those that any of its fits met."""
    reader, is_reduced = imported(method.reader), (method.alpha if alpha is None else alpha) == 0.5
    # Only then is the nearest centroid also the nearest mean of the raw rows.
    is_raw = reader is check_data and is_reduced and center is True and scale is False
    return {
        f"{kind}-raw-distance": not (is_raw and (ndim or np.inf) >= nclus - 1),
        "resamples-recoded": reader is not check_data,
        "dropped-arguments": reader is check_mixed and (alpha is not None or not is_reduced),
        f"{kind}-constant-in-resample": LOST_COLUMN in boot._met,
    } | dict.fromkeys(sorted(boot._met - {LOST_COLUMN}), True)
