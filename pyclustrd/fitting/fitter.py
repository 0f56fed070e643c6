"""Fitting one method to one table many times over, as tuning and the bootstraps do."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np

from pyclustrd.core.arrays import Ints
from pyclustrd.core.inputs import Data, is_frame
from pyclustrd.fitting.solution import HasSolution, Solution
from pyclustrd.rbase.random import RRandom, as_stream

Seed: TypeAlias = int | RRandom


@dataclass(frozen=True)
class Fitter:
    """A method with all its settings but the numbers of clusters and dimensions. It can be pickled."""

    # (data, clusters, dimensions or None for the default, seed) -> a result, estimator or solution
    fit: Callable[[Data, Any, Any, Seed], Any]
    read: Callable[[Any], Data]


def spec_fitter(spec: Any) -> Fitter:
    """Solves a `Spec`, and numbers the clusters from 1."""
    return Fitter(partial(_solve, spec), spec._read)


def _solve(spec: Any, data: Data, n_clusters: Any, n_dims: Any, seed: Seed) -> Solution:
    return replace(replace(spec, **_settings(spec, n_clusters, n_dims, seed)).solve(data), first_label=1)


def _fit_clone(estimator: Any, data: Data, n_clusters: Any, n_dims: Any, seed: Seed) -> Any:
    from sklearn.base import clone

    model = clone(estimator).set_params(**_settings(estimator, n_clusters, n_dims, seed))
    return model.fit(data.table(copy=False))


def _settings(spec: Any, n_clusters: Any, n_dims: Any, seed: Seed) -> dict[str, Any]:
    settings = {"n_clusters": n_clusters} | ({} if n_dims is None else {"n_components": n_dims})
    if hasattr(spec, "random_state"):
        number = seed.draw_seeds(1)[0] if isinstance(seed, RRandom) else seed
        settings["random_state"] = int(number) % 2**32  # R's seeds can be negative
    return settings


@dataclass(frozen=True)
class Study:
    """A fitter, the rows that it is tried on, and the random stream of the whole study."""

    fitter: Fitter
    data: Data
    stream: RRandom

    def resample(self, rows: Ints) -> tuple[Data, Data]:
        """These rows, to be fitted, and all the rows as that fit must be given them."""
        return self.data.take(rows), self.data

    def for_user(self, fit: Any) -> Any:
        """A fit of `data`, in a form that takes the user's own rows."""
        return fit


@dataclass(frozen=True)
class _PipelineStudy(Study):
    """`data` are what the earlier steps of a pipeline make of all the rows of `table`."""

    table: Any
    earlier: Any  # those steps, fitted to all rows
    last_name: str

    def resample(self, rows: Ints) -> tuple[Data, Data]:
        from sklearn.base import clone
        from sklearn.utils import _safe_indexing  # public and documented, despite its name

        steps, read = clone(self.earlier), self.fitter.read
        return read(steps.fit_transform(_safe_indexing(self.table, rows))), read(steps.transform(self.table))

    def for_user(self, fit: Any) -> Any:
        return type(self.earlier)([*self.earlier.steps, (self.last_name, fit)])


def study_of(estimator: Any, table: Any, seed: Seed | None) -> Study:
    """`estimator` is one of the package's estimators, a pipeline that ends in one, or a `Fitter`."""
    if isinstance(estimator, Fitter):
        return Study(estimator, estimator.read(table), as_stream(seed))
    *earlier, (name, last) = getattr(estimator, "steps", [("", estimator)])
    if not (isinstance(last, HasSolution) and hasattr(last, "solve")):
        raise TypeError(
            "the first argument must be one of pyclustrd's estimators, such as ReducedKMeans(), "
            f"or a pipeline that ends in one, not {last!r:.80}"
        )
    if seed is None and isinstance(own := getattr(last, "random_state", None), Integral):
        seed = int(own) % (2**31 - 1)
    fitter, stream = Fitter(partial(_fit_clone, last), last._read), as_stream(seed)  # type: ignore[attr-defined]
    if not earlier:
        return Study(fitter, fitter.read(table), stream)

    from sklearn.base import clone

    steps = clone(estimator[:-1])
    unseeded = [
        key for key, value in steps.get_params().items() if key.endswith("__random_state") and value is None
    ]
    steps.set_params(**dict.fromkeys(unseeded, stream.seed % 2**32))
    table = table if is_frame(table) else np.asanyarray(table)
    return _PipelineStudy(fitter, fitter.read(steps.fit_transform(table)), stream, table, steps, name)
