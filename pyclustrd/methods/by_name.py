"""The `method` argument of `tuneclus`, the bootstraps and the command line, as a fitter of R's fit."""

from functools import cache, partial
from inspect import signature
from typing import Any

import numpy as np

from pyclustrd.core.inputs import MAX_STARTS, Data, check_axis_count, check_count
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.fitting.declaration import Method, imported
from pyclustrd.fitting.fitter import Fitter, Seed
from pyclustrd.methods import METHODS


def method_named(name: Choice) -> Method:
    in_r = {method.name: method for method in METHODS.values() if method.function}
    return in_r[match_arg("method", name, list(in_r), several_ok=True)]


def method_fitter(name: Choice, nstart: int, **options: Any) -> Fitter:
    """An option that is None, "none" or True is at its default. Any other must be one that the method has."""
    method = method_named(name)
    given = {option: value for option, value in options.items() if not _is_default(method, option, value)}
    for option in given.keys() - _parameters(method.function):
        takers = [
            other.name
            for other in METHODS.values()
            if other.function and option in _parameters(other.function)
        ]
        raise ValueError(f"{option} applies to {', '.join(takers)}, not to {method.name}")
    arguments = method.spelt(
        nstart=check_count("nstart", nstart, high=MAX_STARTS), **method.arguments, **given
    )
    return Fitter(partial(_fit, method, arguments), imported(method.reader))


def _is_default(method: Method, option: str, value: Any) -> bool:
    if option in ("center", "scale"):
        return value is True or value is np.True_
    if option == "alphak":  # R hands it to every method, and only MCAk reads it
        return value is None or "alphak" not in [known.name for known in method.options]
    return value is None or (isinstance(value, str) and value == "none")


@cache
def _parameters(function: Any) -> set[str]:
    return set(signature(imported(function)).parameters)


def _fit(method: Method, arguments: dict[str, Any], data: Data, nclus: int, ndim: Any, seed: Seed) -> Any:
    if ndim is None:
        ndim = check_axis_count("ndim", None, nclus, *data.most_axes)
    return imported(method.function)(data, **arguments | method.spelt(nclus=nclus, ndim=ndim), seed=seed)
