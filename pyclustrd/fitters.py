"""The one thing that tuning and the bootstraps need of a method: a picklable function that fits it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeAlias

from pyclustrd.core.inputs import Data, check_count
from pyclustrd.core.solution import Solution
from pyclustrd.rbase.random import RRandom

# (data, clusters, dimensions or None for the default, seed) -> an R-named result or a fitted estimator
Fitter: TypeAlias = Callable[[Data, int, int | None, int | RRandom], Any]


def estimator_fitter(estimator: Any) -> Fitter:
    """A fitter that fits clones of one of the package's estimators."""
    return partial(_fit_clone, estimator)


def _fit_clone(estimator: Any, data: Data, n_clusters: int, n_dims: int | None, seed: int | RRandom) -> Any:
    from sklearn.base import clone

    model = clone(estimator).set_params(n_clusters=n_clusters)
    if n_dims is not None:
        model.set_params(n_components=n_dims)
    if "random_state" in model.get_params():
        number = seed.draw_seeds(1)[0] if isinstance(seed, RRandom) else seed
        model.set_params(random_state=int(number) % 2**32)  # R's seeds can be negative
    return model.fit(data.labelled(data.values, data.rows, data.columns))


def solution_of(fit: Any) -> Solution:
    return fit.solution_ if hasattr(fit, "solution_") else fit.solution


def check_range(name: str, values: Any, low: int, high: int, of: str) -> list[int]:
    """One count or several distinct ones, in the order given."""
    counts: list[int] = []
    for value in values if isinstance(values, Iterable) and not isinstance(values, str) else [values]:
        count = check_count(name, value, low, high, of)
        if count in counts:
            raise ValueError(f"{name} holds {count} twice")
        counts.append(count)
    if not counts:
        raise ValueError(f"{name} is empty")
    return counts
