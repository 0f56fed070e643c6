"""Where a call departs from R on purpose, so that its summary can say so.

The names are those of the register of differences, and a test holds them to it. A call is marked when it
takes the path, though R's fault may do no harm there. Faults that only R's own run can show are left out.
"""

from typing import Any

import numpy as np

from pyclustrd.core.inputs import Data
from pyclustrd.core.summary import Summarised
from pyclustrd.rbase.random import RRandom
from pyclustrd.stability import LOST_COLUMN

REASONS = {
    "eigenvalues-by-magnitude": "from 700 rows R can take the worst subspace",
    "null-space": "R can cluster rounding noise when the columns are dependent",
    "indicator-null-space": "R can cluster rounding noise among the indicators",
    "tandem-starts-tie": "R does not rank the starts when alpha is 1",
    "one-cluster": "for one cluster R ignores the scaling, and reports a criterion of 1",
    "criterion-cap": "R fails when the criterion reaches 1e12",
    "rotation-of-one-axis": "R fails to rotate one axis",
    "mixed-rotation": "R cannot rotate a fit of mixed data",
    "letter-case": "R ignores a rotation that is not in lower case",
    "more-axes-than-clusters": "R refuses more dimensions than clusters",
    "default-ndim": "R's default ndim is more than the variables",
    "logical-column": "R fails on a logical column",
    "no-numeric-column": "R fails without a numeric column",
    "mcak-singular-inverse": "rounding noise can enter R's attcoord and criterion",
    "mcak-flipped-axis": "R can end a start early when an axis changes its sign",
    "mca-as-it-comes": "R reports a criterion of 1, and ignores ndim or nstart",
    "axis-of-noise": "R's last axis is rounding noise",
    "more-axes-than-variables": "R refuses more dimensions than variables",
    "unused-level": "R keeps a level without rows, or fails on it",
    "empty-component": "R leaves a component without variables",
    "one-component": "R never updates the loadings of a single component",
    "one-cluster-of-rows": "R fails with one cluster",
    "as-many-sets-as-items": "R fails with a set for every row or variable",
    "zero-tolerance": "R fails with tol = 0",
    "as-many-centres-as-rows": "R refuses as many centres as rows",
    "tied-cells": "R can return another cell when several tie",
    "refit-not-scored": "R returns a new fit of the best cell, not the one that it scored",
    "first-cell-skipped": "R refuses a grid whose first cell is skipped",
    "zero-score-dropped": "R can take a score of zero for a skipped cell",
    "dropped-arguments": "R does not pass all of these arguments on to the fits",
    "resamples-recoded": "R fits the indicators of the factors as if they were the data",
    "global-raw-distance": "R labels the rows by raw distance, not by the fitted model",
    "local-raw-distance": "R labels the rows by raw distance, not by the fitted model",
    "global-constant-in-resample": "R fails when a column is constant in a resample",
    "local-constant-in-resample": "R fails when a column is constant in a resample",
    "global-many-dimensions": "R refuses more dimensions than the fewest clusters",
    "local-one-column": "R fails on a table of one column",
    "yates-correction": "with two clusters R's moc gets a continuity correction",
}
_MANY_ROWS = 700  # from here on, clustrd runs other code


def of_subspace(fit: Any, table: Data, ndim: int | None, rotation: str, mixed: bool = False) -> Any:
    """A result of `cluspca` or `cluspcamix`. `ndim` and `rotation` are as the caller gave them."""
    (n_rows, n_axes), n_clusters = fit.solution.scores.shape, len(fit.size)
    if n_clusters == 1:
        return _marked(fit, {"one-cluster": True})
    rotated, every_axis = fit.rotation != "none", n_axes == len(fit.solution.loadings)
    kinds = {factor.dtype.kind for factor in table.factors.values()}
    return _marked(
        fit,
        {
            "eigenvalues-by-magnitude": fit.alpha < 0.5 and n_rows >= _MANY_ROWS and not every_axis,
            "null-space": fit.alpha < 0.5 and not kinds and fit.solution.details["within_span"],
            "indicator-null-space": fit.alpha < 0.5 and kinds,
            "tandem-starts-tie": fit.alpha == 1 and (fit.nstart > 1 or every_axis),
            "criterion-cap": fit.criterion >= 1e12,
            "rotation-of-one-axis": rotated and not mixed and n_axes == 1,
            "mixed-rotation": rotated and mixed,
            "letter-case": rotated and rotation != fit.rotation,
            "more-axes-than-clusters": n_axes > n_clusters and n_rows < _MANY_ROWS,
            "default-ndim": ndim is None and n_axes < n_clusters - 1,
            "logical-column": "b" in kinds,
            "no-numeric-column": not table.numeric,
        },
    )


def of_clusmca(fit: Any, table: Data) -> Any:
    n_clusters, n_axes = fit.solution.centroids.shape
    plain = n_clusters == 1 or (fit.method == "MCAk" and fit.alphak == 1)
    return _marked(
        fit,
        {
            "mca-as-it-comes": plain,
            **dict.fromkeys(
                ["mcak-singular-inverse", "mcak-flipped-axis"], fit.method == "MCAk" and not plain
            ),
            "axis-of-noise": fit.method != "MCAk" and n_axes == n_clusters > 1,
            "more-axes-than-variables": n_clusters > 1 and n_axes > table.shape[1],
            "unused-level": not all(table.level_counts[column].all() for column in table.factors),
        },
    )


def of_cdpca(fit: Any, tol: float, repaired: bool) -> Any:
    (n_rows, n_clusters), (n_variables, n_axes) = fit.U.shape, fit.A.shape
    return _marked(
        fit,
        {
            "empty-component": repaired,
            "one-component": n_axes == 1,
            "one-cluster-of-rows": n_clusters == 1,
            "as-many-sets-as-items": n_axes == n_variables or n_clusters == n_rows,
            "zero-tolerance": tol == 0,
        },
    )


def of_kmeans(fit: Any, algorithm: str) -> Any:
    refused = algorithm == "Hartigan-Wong" and len(fit.size) == len(fit.cluster) > 1
    return _marked(fit, {"as-many-centres-as-rows": refused})


def of_tuning(tuned: Any, method: str, seed: Any, **options: Any) -> Any:
    """`options` are those that R drops for mixed data."""
    if method in ("CDPCA", "tandem"):  # R has none to differ from
        return tuned
    grid, best = tuned.grid.to_numpy(), tuned.best_score
    defaults = {"center": True, "scale": True, "alpha": None, "rotation": "none"}
    return _marked(
        tuned,
        {
            "tied-cells": np.isclose(grid, best, rtol=1e-12, atol=0).sum() > 1,
            "refit-not-scored": isinstance(seed, RRandom),
            "first-cell-skipped": np.isnan(grid[0, 0]),
            "zero-score-dropped": (grid == 0).any(),
            "dropped-arguments": method.startswith("mixed") and options != defaults,
        },
    )


def of_bootstrap(
    boot: Any, method: str, ndim: int | None, center: Any, scale: Any, alpha: Any, alphak: Any = None
) -> Any:
    """A result of either bootstrap, with what all its fits met. Only the global one drops `alphak`."""
    if method in ("CDPCA", "tandem"):
        return boot
    kind, counts = ("local", [boot.nclus]) if hasattr(boot, "nclus") else ("global", boot.nclusrange)
    mixed, reduced = method.startswith("mixed"), method == "RKM" if alpha is None else alpha == 0.5
    # Only then is the nearest centroid also the nearest mean of the raw rows.
    raw = reduced and not mixed and center is True and scale is False and (ndim or np.inf) >= max(counts) - 1
    dropped = mixed and (method == "mixedFKM" or alpha is not None)
    return _marked(
        boot,
        {
            f"{kind}-raw-distance": not raw,
            "yates-correction": kind == "global" and 2 in counts,
            "resamples-recoded": method not in ("RKM", "FKM"),
            "dropped-arguments": dropped or (method == "MCAk" and alphak not in (None, 0.5)),
            f"{kind}-constant-in-resample": LOST_COLUMN in boot._met,
            "global-many-dimensions": kind == "global" and (ndim or 0) > min(counts),
            "local-one-column": kind == "local" and boot.solution.encoder.n_variables == 1,
            **(boot.reference.departures if kind == "local" else {}),
            **{name: True for name in REASONS if name in boot._met},
        },
    )


def _marked(result: Summarised, paths: dict[str, Any]) -> Summarised:
    return result._departed({name: REASONS[name] for name, taken in paths.items() if taken})
