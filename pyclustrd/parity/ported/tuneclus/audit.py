"""Recomputing a result of tuneclus: the layout of the grid, the best cell, and that cell's fit and score."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.audits import audit
from pyclustrd.parity.engine.cases import Case
from pyclustrd.parity.engine.checks import Check, Tolerances, close, equal, holds
from pyclustrd.parity.ported import coding, reading, scoring
from pyclustrd.parity.ported.cluspca.call import Asked
from pyclustrd.parity.ported.inner_fits import fit_case, method_of
from pyclustrd.parity.ported.tuneclus.comparer import best_labels
from pyclustrd.parity.r.values import Fields, fields_of

_CRITERIA = ("asw", "ch", "crit")


def ranges(case: Case) -> tuple[list[int], list[int]]:
    """The numbers of clusters and of dimensions."""
    clusters, dimensions = case.argument("nclusrange", (3, 4)), case.argument("ndimrange", (2, 3))
    return np.ravel(clusters).tolist(), np.ravel(dimensions).tolist()


def _top(case: Case, scores: Floats) -> Any:
    filled = scores[~np.isnan(scores)]
    falls = reading.choice(case, "criterion", _CRITERIA) == "crit" and method_of(case) != "clusCA"
    return filled.min() if falls else filled.max()


def best_cells(case: Case, grid: Any) -> list[tuple[int, int]]:
    """The clusters and dimensions of the cells that tie for the best score."""
    scores, (clusters, dimensions) = reading.matrix(grid), ranges(case)
    rows, columns = np.isclose(scores, _top(case, scores), rtol=1e-12, atol=0).nonzero()
    return sorted((clusters[row], dimensions[column]) for row, column in zip(rows, columns, strict=True))


def audit_tuneclus(case: Case, result: Fields, tolerances: Tolerances) -> Iterator[Check]:
    criterion, space = (
        reading.choice(case, "criterion", _CRITERIA),
        reading.choice(case, "dst", ("full", "low")),
    )
    yield equal("crit", result["crit"], criterion)
    yield equal("dst", result["dst"], space)
    yield reading.seed_check(case, result)

    clusters, dimensions = ranges(case)
    grid = reading.matrix(result["grid"])
    yield equal("cells of grid", ~np.isnan(grid), np.greater.outer(clusters, dimensions))
    nclus, ndim = result["nclusbest"], result["ndimbest"]
    yield holds("nclusbest and ndimbest", (nclus, ndim) in best_cells(case, grid), "that is not a best cell")
    top = _top(case, grid)
    for name in ("grid", "critgrid"):
        if axes := getattr(result[name], "axes", None):
            yield equal(f"names of {name}", np.concatenate(axes), clusters + dimensions)
    yield close("critgrid", result["critgrid"], grid.round(3), 1e-15)
    yield close("critbest", result["critbest"], top.round(3), 1e-15)

    best = fit_case(case, nclus, ndim)
    yield from audit(best, result["clusobjbest"], tolerances, inside="clusobjbest")
    fit, labels = fields_of(result["clusobjbest"]), best_labels(result)
    points, by_gower = reading.matrix(fit["obscoord"]), space == "full" and best.function_name != "cluspca"
    if space == "full":
        points = coding.gower(coding.as_frame(case.r_data)) if by_gower else Asked(best).scaled
    if criterion == "asw":
        widths = scoring.silhouettes(points, labels, by_gower)
        yield close("grid in the best cell", top, widths.mean(), tolerances.objective, 1)
        yield close("cluasw", result["cluasw"], scoring.means(widths, labels), tolerances.field, 1)
        return
    yield holds("cluasw", result["cluasw"] is None, "only the silhouette has widths")
    if criterion == "crit":
        yield close("grid in the best cell", top, fit["criterion"], tolerances.objective)
    else:  # as a reciprocal, since the index of a perfect fit is a ratio to rounding noise
        index = scoring.calinski_harabasz(points, labels, by_gower)
        yield close("grid in the best cell", 1 / top, 1 / np.float64(index), tolerances.objective, 1e-12)
