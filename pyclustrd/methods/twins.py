"""`agnes` and `diana` of R's `cluster` package, whose results are of its class `twins`."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyclustrd.core.arrays import Floats, Ints, Labelled
from pyclustrd.core.inputs import check_count
from pyclustrd.core.r_arguments import Choice, match_arg
from pyclustrd.core.summary import Summary
from pyclustrd.methods.dissimilarity import Dissimilarity, Objects, objects_of
from pyclustrd.methods.hclust import HclustResult, Merges, nodes
from pyclustrd.rbase import twins
from pyclustrd.solvers import hierarchy


@dataclass(frozen=True, eq=False, repr=False)
class Twins(Merges):
    """`height` is R's banner: the height at which each two neighbours in `order` are joined."""

    diss: Dissimilarity | None
    order_lab: pd.Index | None
    data: Labelled | None

    @property
    def merge_heights(self) -> Floats:
        return self.height[twins.joints_of(nodes(self.merge), self.order - 1)]

    def as_hclust(self) -> HclustResult:
        labels = getattr(self.data, "index", None)
        if self.order_lab is not None:
            labels = self.order_lab[np.argsort(self.order)]
        metric = None if self.diss is None else self.diss.Metric
        method = getattr(self, "method", None)
        return HclustResult(self.merge, self.merge_heights, self.order, labels, method, metric)

    def _summary(self, kind: str, *lines: str) -> Summary:
        return Summary(f"{kind} of {len(self.order):,} rows", [*lines, *self._departing()], {})


@dataclass(frozen=True, eq=False, repr=False)
class AgnesResult(Twins):
    """The fields of R's `agnes` object. `ac` is the agglomerative coefficient."""

    ac: float
    method: str

    def summary(self) -> Summary:
        lines = f"Cluster method: {self.method}", f"Agglomerative coefficient: {self.ac:.4f}"
        return self._summary("Agglomerative nesting", *lines)


@dataclass(frozen=True, eq=False, repr=False)
class DianaResult(Twins):
    """The fields of R's `diana` object. `dc` is the divisive coefficient."""

    dc: float

    def summary(self) -> Summary:
        return self._summary("Divisive analysis", f"Divisive coefficient: {self.dc:.4f}")


def agnes(
    x: Any,
    diss: bool | None = None,
    metric: Choice = "euclidean",
    stand: bool = False,
    method: str = "average",
    par_method: Any = None,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> AgnesResult:
    """Agglomerative nesting, as R's `agnes`, whose choice among equal distances is not that of `hclust`.

    `x` holds data or, with `diss` or as a result of `dist` or `daisy`, dissimilarities. `method` is
    "average", "single", "complete", "ward", "weighted", "flexible" or "gaverage". The last two take 1, 3 or
    4 coefficients of Lance and Williams as `par_method`. `trace_lev` is accepted, and prints nothing.
    """
    method = match_arg("method", method, twins.METHODS)
    parameters, _ = _lance_williams(method, par_method), check_count("trace_lev", trace_lev, low=0)
    objects = objects_of("agnes", x, diss, metric, stand)
    objects.checked(condensed := objects.measure.condensed())
    pairs, heights = twins.nest(condensed, objects.measure.n_rows, method, parameters)
    if np.isnan(heights[-1]):
        raise ValueError(f"with par_method={par_method!r} the distances between clusters grow without bound")
    if heights.min() < 0:
        warnings.warn(f"par_method={par_method!r} makes some heights negative", stacklevel=2)
    fields = _fields(objects, pairs, heights, keep_diss, keep_data)
    result = AgnesResult(**fields, ac=_coefficient(fields["height"]), method=method)
    return result._departed({"ignored-metric": _ignored_in_r(metric, objects)})


def diana(
    x: Any,
    diss: bool | None = None,
    metric: Choice = "euclidean",
    stand: bool = False,
    stop_at_k: int = False,
    keep_diss: bool | None = None,
    keep_data: bool | None = None,
    trace_lev: int = 0,
) -> DianaResult:
    """Divisive analysis, as R's `diana`. The arguments are as for `agnes`.

    As in R, `stop_at_k` has no effect, and the whole tree is made.
    """
    check_count("trace_lev", trace_lev, low=0)
    objects = objects_of("diana", x, diss, metric, stand)
    if not isinstance(stop_at_k, bool):
        check_count("stop_at_k", stop_at_k, high=objects.measure.n_rows, of="rows")
    objects.checked(condensed := objects.measure.condensed())
    fields = _fields(objects, *twins.divide(condensed, objects.measure.n_rows), keep_diss, keep_data)
    result = DianaResult(**fields, dc=_coefficient(fields["height"]))
    return result._departed({"ignored-metric": _ignored_in_r(metric, objects)})


def _ignored_in_r(metric: Any, objects: Objects) -> bool:
    return objects.data is not None and objects.metric == "manhattan" != np.ravel(metric)[0]


def _fields(objects: Objects, pairs: Ints, heights: Floats, keep_diss: Any, keep_data: Any) -> dict[str, Any]:
    (merge, order), banner = hierarchy.as_in_r(pairs), np.empty_like(heights)
    banner[twins.joints_of(pairs, order - 1)] = heights
    return {
        "merge": merge,
        "height": banner,
        "order": order,
        "diss": objects.kept_diss(keep_diss),
        "order_lab": None if (names := objects.names) is None else names[order - 1],
        "data": objects.kept_data(keep_data),
    }


def _coefficient(banner: Floats) -> float:
    """The mean of 1 - the height at which a row is first joined / the greatest height."""
    padded, greatest = np.concatenate([banner[:1], banner, banner[-1:]]), banner.max()
    return float(1 - np.minimum(padded[:-1], padded[1:]).mean() / greatest) if greatest > 0 else np.nan


def _lance_williams(method: str, given: Any) -> Floats:
    """The weights of the distances to the two parts, of that between them, and of their difference."""
    if method not in ("flexible", "gaverage"):
        return np.array([1.0, 1.0, 0, 0] if method == "average" else [0.5, 0.5, 0, 0])
    numbers = np.ravel(-0.1 if given is None and method == "gaverage" else given)
    if numbers.dtype.kind not in "iuf" or len(numbers) not in (1, 3, 4) or not np.isfinite(numbers).all():
        raise ValueError(f'method="{method}" needs 1, 3 or 4 numbers as par_method, not {given!r:.80}')
    if len(numbers) == 1:
        [one] = numbers.astype(np.float64)
        numbers = np.array([one, one, 1 - 2 * one] if method == "flexible" else [1 - one, 1 - one, one])
    return np.append(numbers, 0.0)[:4]
