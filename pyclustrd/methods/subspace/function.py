"""clustrd's `cluspca`: reduced k-means, factorial k-means, and the models between them."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.inputs import (
    MAX_STARTS,
    Data,
    check_axis_count,
    check_choice,
    check_cluster_count,
    check_count,
    check_data,
    check_number,
    check_partition,
)
from pyclustrd.core.r_arguments import Choice, FlagOrVector, center_and_scale, match_arg
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.encoder import Encoded, standardise
from pyclustrd.methods.clustrd_result import ClustrdResult, shared_fields
from pyclustrd.methods.subspace.solution import ALPHAS, ROTATIONS, subspace_solution
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.subspace_problem import build_problem
from pyclustrd.solvers.subspace_starts import best_of_starts


@dataclass(frozen=True, eq=False, repr=False)
class ClusPCAResult(ClustrdResult):
    """The further fields of R's result, then the settings that R does not keep."""

    scale: FlagOrVector
    center: FlagOrVector
    alpha: float
    rotation: str

    def summary(self) -> Summary:
        centring = "centred" if self.center is not False else "not centred"
        scaling = "scaled" if self.scale is not False else "not scaled"
        rotation = "" if self.rotation == "none" else f", {self.rotation} rotation"
        return self.solution.summary(
            f"variables {centring} and {scaling}{rotation}; {self._starts()}",
            *self._settling(),
            *self._departing(),
        )


def cluspca(
    data: Any,
    nclus: int,
    ndim: int | None = None,
    alpha: float | None = None,
    method: Choice = "RKM",
    center: FlagOrVector = True,
    scale: FlagOrVector = True,
    rotation: str = "none",
    nstart: int = 100,
    smartStart: Any = None,
    seed: int | RRandom | None = None,
) -> ClusPCAResult:
    """Cluster the rows and reduce the variables at once, with R's answer for R's seed.

    Minimises alpha |X - X A A'|^2 + (1 - alpha) |X A - U Y|^2 over partitions U, centroids Y and
    orthonormal loadings A (Markos, Iodice D'Enza & van de Velden 2019).

    Args:
        data: a DataFrame or array, one row an object.
        nclus: the number of clusters. One cluster gives the principal components.
        ndim: the number of dimensions; nclus - 1 if left out.
        alpha: 0.5 is reduced k-means, 0 factorial k-means, 1 tandem analysis. It overrides `method`.
        method: "RKM" or "FKM".
        center, scale: as in R's `scale`: a flag, or a number for each column.
        rotation: "none", "varimax" or "promax", applied after the fit.
        nstart: the number of random starts.
        smartStart: a cluster (from 1) for each row, to place the first centroids.
        seed: a number, as for `set.seed`; an `RRandom` to continue; or None for a fresh seed.
    """
    table = check_data(data)
    method = match_arg("method", method, tuple(ALPHAS), several_ok=True)
    center, scale = center_and_scale(center, scale, table)
    fields = fit_as_in_r(
        table, standardise, nclus, ndim, ALPHAS[method] if alpha is None else alpha,
        center, scale, rotation, nstart, smartStart, seed,
    )  # fmt: skip
    named = {value: name for name, value in ALPHAS.items()}
    result = ClusPCAResult(**fields, method=named.get(fields["alpha"], method))
    return result._departed(subspace_departures(result, table, ndim, rotation, mixed=False))


def fit_as_in_r(
    table: Data,
    encode: Callable[[Data, Any, Any], Encoded],
    nclus: int,
    ndim: int | None,
    alpha: float,
    center: FlagOrVector,
    scale: FlagOrVector,
    rotation: str,
    nstart: int,
    smartStart: Any,
    seed: int | RRandom | None,
) -> dict[str, Any]:
    """What `cluspca` and `cluspcamix` both do, each with its own coding: the fields of the result."""
    n_rows = table.shape[0]
    nclus = check_cluster_count("nclus", nclus, table.values)
    ndim = check_axis_count("ndim", ndim, nclus, *table.most_axes)
    alpha = check_number("alpha", alpha, 0, 1)
    rotation = check_choice("rotation", rotation, ROTATIONS)
    nstart = check_count("nstart", nstart, high=MAX_STARTS)
    given = None if smartStart is None else check_partition("smartStart", smartStart, n_rows, nclus, first=1)
    stream = as_stream(seed)
    if ndim > nclus > 1:
        warnings.warn(
            f"ndim={ndim} is more than nclus={nclus}: "
            f"the centroids span at most {nclus - (center is True)} dimensions",
            stacklevel=3,
        )

    with parallel.single_blas_thread():
        encoded = encode(table, center, scale)
        problem = build_problem(encoded.matrix, nclus, ndim, alpha, encoded.column_name)
        if nclus == 1:
            labels, axes = np.zeros(n_rows, np.int64), problem.principal_axes()
        else:
            labels, axes = best_of_starts(problem, nstart, stream, given)
        found = by_size(labels, keep_ties=True), axes, encoded.matrix @ axes, problem.criterion(labels, axes)
        fit = subspace_solution(
            encoded,
            *found,
            alpha,
            rotation,
            first_label=1,
            details={"within_span": problem.basis is not None},
        )
    del encoded, problem  # so that `odata` is not a second copy beside the scaled one
    return shared_fields(table, fit) | {
        "attcoord": table.labelled(fit.loadings, fit.column_names, fit.axis_names),
        "scale": scale,
        "center": center,
        "nstart": 1 if nclus == 1 else nstart,
        "alpha": alpha,
        "rotation": rotation,
        "seed": None if stream is seed else stream.seed,
    }


def subspace_departures(
    fit: ClusPCAResult, table: Data, ndim: int | None, rotation: str, mixed: bool
) -> dict[str, Any]:
    """Whether the call meets each entry of the register. `ndim` and `rotation` are as they were given."""
    (n_rows, n_axes), n_clusters = fit.solution.scores.shape, len(fit.size)
    if n_clusters == 1:
        return {"one-cluster": True}
    rotated, every_axis = fit.rotation != "none", n_axes == len(fit.solution.loadings)
    kinds = {factor.dtype.kind for factor in table.factors.values()}
    is_tall = n_rows >= 700  # from there, clustrd runs other code
    return {
        "eigenvalues-by-magnitude": fit.alpha < 0.5 and is_tall and not every_axis,
        "null-space": fit.alpha < 0.5 and not kinds and fit.solution.details["within_span"],
        "indicator-null-space": fit.alpha < 0.5 and kinds,
        "tandem-starts-tie": fit.alpha == 1 and (fit.nstart > 1 or every_axis),
        "criterion-cap": fit.criterion >= 1e12,
        "rotation-of-one-axis": rotated and not mixed and n_axes == 1,
        "mixed-rotation": rotated and mixed,
        "letter-case": rotated and rotation != fit.rotation,
        "more-axes-than-clusters": n_axes > n_clusters and not is_tall,
        "default-ndim": ndim is None and n_axes < n_clusters - 1,
        "logical-column": "b" in kinds,
        "no-numeric-column": not table.numeric,
    }
