"""The `method` argument of `tuneclus` and the bootstraps, as a fitter."""

from functools import partial
from typing import Any

from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_choice,
    check_count,
    check_flag,
    check_number,
    default_axes,
)
from pyclustrd.fitters import Fitter
from pyclustrd.methods.disjoint.function import CDpca
from pyclustrd.methods.subspace.function import cluspca
from pyclustrd.methods.tandem.function import tandem
from pyclustrd.methods.unported import refuse_unported
from pyclustrd.rbase.random import RRandom


def method_fitter(method: str, center: bool, scale: bool, nstart: int, **options: Any) -> Fitter:
    """`options` are those that only `cluspca` has: alpha, rotation and smartStart."""
    refuse_unported(method)
    method = check_choice("method", method, ("RKM", "FKM", "CDPCA", "tandem"))
    scaling = {"center": check_flag("center", center), "scale": check_flag("scale", scale)}
    check_count("nstart", nstart, high=MAX_STARTS)
    if method in ("RKM", "FKM"):
        if options.get("alpha") is not None:
            check_number("alpha", options["alpha"], 0, 1)
        return partial(_fit, cluspca, {"method": method, "nstart": nstart, **scaling, **options})
    for name, value in options.items():
        if value is not None and not (isinstance(value, str) and value == "none"):
            raise ValueError(f"{name} applies to RKM and FKM, not to {method}")
    if method == "tandem":
        return partial(_fit, tandem, {"nstart": nstart, **scaling})
    if not (center and scale):
        raise ValueError("CDPCA always standardises the columns: center and scale must be True")
    return partial(_fit, _cdpca, {"r": nstart})


def _fit(
    function: Any, options: dict[str, Any], data: Data, nclus: int, ndim: int | None, seed: int | RRandom
) -> Any:
    ndim = default_axes(nclus, data.values.shape[1]) if ndim is None else ndim
    return function(data, nclus, ndim, seed=seed, **options)


def _cdpca(data: Data, nclus: int, ndim: int, **options: Any) -> Any:
    return CDpca(data, P=nclus, Q=ndim, **options)
