"""clustrd's `global_bootclus` and `local_bootclus`."""

import warnings
from typing import Any

import numpy as np

from pyclustrd.core.inputs import check_count
from pyclustrd.core.r_arguments import Choice, FlagOrVector, as_counts
from pyclustrd.fitting.fitter import study_of
from pyclustrd.methods import departures
from pyclustrd.methods.by_name import method_fitter, method_named
from pyclustrd.rbase.random import RRandom
from pyclustrd.stability import GlobalBootResult, LocalBootResult, compare_resamples, local_stability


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
    return departures.of_bootstrap(result, method_named(method).name, ndim, center, scale, alpha, alphak)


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
    return departures.of_bootstrap(result, method_named(method).name, ndim, center, scale, alpha)
