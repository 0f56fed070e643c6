"""Comparing two fits, from either side, whatever their label order, signs and free rotation."""

from __future__ import annotations

from typing import Any

import pandas as pd

from pyclustrd.parity.engine.checks import STRICT, Comparison, Tolerances
from pyclustrd.parity.ported.cdpca.comparer import compare_cdpca
from pyclustrd.parity.ported.cluspca.comparer import compare_cluspca
from pyclustrd.parity.r.session import RResult
from pyclustrd.parity.r.values import Fields, fields_of


def compare(
    a: Any,
    b: Any,
    *,
    data: Any = None,
    alpha: float | None = None,
    rotation: str | None = None,
    tolerances: Tolerances = STRICT,
) -> Comparison:
    """Compare two fits of cluspca's model, or two of CDpca's.

    Each is a result of the port, a result of R (also as a dict of its fields) or a fitted estimator.
    `data`, `alpha` and `rotation` are needed only if neither fit holds them: an estimator keeps no data,
    and R's cluspca does not keep its alpha.
    """
    first, second = _fit_fields(a), _fit_fields(b)
    held = {**second, **first}
    if ("A" in first) != ("A" in second):
        raise ValueError("a fit of cluspca cannot be compared with a fit of CDpca")
    if data is None:
        data = held.get("odata", held.get("Xscale"))
    if data is None:
        raise ValueError("neither fit holds its data: pass data=")
    if "A" in first:
        return compare_cdpca(first, second, data, tolerances)

    alpha = held.get("alpha") if alpha is None else alpha
    if alpha is None:
        raise ValueError("neither fit holds its alpha: pass alpha=0.5 for RKM or alpha=0 for FKM")
    rotations = [fit["rotation"] for fit in (first, second) if fit.get("rotation", "none") != "none"]
    return compare_cluspca(
        first,
        second,
        data,
        tolerances,
        alpha=alpha,
        center=held.get("center", True),
        scale=held.get("scale", True),
        rotation=rotation or next(iter(rotations), "none"),
    )


def assert_parity(a: Any, b: Any, **options: Any) -> Comparison:
    """`compare`, raising an AssertionError that says where the fits differ."""
    __tracebackhide__ = True
    comparison = compare(a, b, **options)
    if not comparison.passed:
        raise AssertionError(f"the fits differ: {comparison.explain()}")
    return comparison


def _fit_fields(fit: Any) -> Fields:
    if isinstance(fit, RResult):
        fit = fit.unwrap()
    fields = _estimator_fields(fit) if hasattr(fit, "get_params") else fields_of(fit)
    if not ({"cluster", "attcoord", "criterion"} <= set(fields) or {"tableclass", "A", "F"} <= set(fields)):
        raise ValueError(f"this is no result of cluspca or CDpca: its fields are {', '.join(fields)}")
    return fields


def _estimator_fields(model: Any) -> Fields:
    """A fitted estimator, under R's names."""
    from pyclustrd import CDPCA, FactorialKMeans, ReducedKMeans

    if not isinstance(model, CDPCA | FactorialKMeans | ReducedKMeans):
        raise ValueError(f"{type(model).__name__} fits neither cluspca's model nor CDpca's")
    if not hasattr(model, "solution_"):
        raise ValueError(f"this {type(model).__name__} is not fitted yet")
    fit, settings = model.solution_, model.get_params()
    if isinstance(model, CDPCA):
        table = pd.DataFrame({"CDPCA Class": fit.labels + 1})
        return {
            "tableclass": table,
            "A": fit.loadings,
            "Y": fit.scores,
            "Ybar": fit.centroids,
            "F": fit.objective,
        }
    return {
        "cluster": fit.labels + 1,
        "attcoord": fit.loadings,
        "obscoord": fit.scores,
        "centroid": fit.centroids,
        "criterion": fit.objective,
        "alpha": settings.get("alpha", 0.0),
        "center": settings["center"],
        "scale": settings["scale"],
        "rotation": settings.get("rotation") or "none",
    }
