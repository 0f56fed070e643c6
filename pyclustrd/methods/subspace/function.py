"""clustrd's `cluspca`: reduced k-means, factorial k-means, and the models between them."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyclustrd.core import parallel
from pyclustrd.core.arrays import Ints, Labelled
from pyclustrd.core.inputs import (
    MAX_STARTS,
    check_axis_count,
    check_choice,
    check_cluster_count,
    check_count,
    check_data,
    check_flag,
    check_number,
    check_partition,
)
from pyclustrd.core.summary import Summary
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import Result, Solution
from pyclustrd.methods.subspace.solution import ALPHAS, ROTATIONS, subspace_solution
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.solvers.canonical import by_size
from pyclustrd.solvers.subspace_problem import build_problem
from pyclustrd.solvers.subspace_starts import best_of_starts


@dataclass(frozen=True, eq=False, repr=False)
class ClusPCAResult(Result):
    """The fields of R's result, then the settings that R does not keep."""

    obscoord: Labelled
    attcoord: Labelled
    centroid: Labelled
    cluster: Labelled
    criterion: float
    size: Ints
    odata: Labelled
    scale: bool
    center: bool
    nstart: int
    method: str
    alpha: float
    rotation: str
    seed: int | None  # None if a stream was continued
    solution: Solution

    _usual_plot = "biplot"

    def summary(self) -> Summary:
        centring = "centred" if self.center else "not centred"
        scaling = "scaled" if self.scale else "not scaled"
        rotation = f", {self.rotation} rotation" * (self.rotation != "none")
        seed = f", seed {self.seed}" * (self.seed is not None)
        return self.solution.summary(
            f"variables {centring} and {scaling}{rotation}; nstart {self.nstart}{seed}", *self._settling()
        )

    def fitted(self, mth: str = "centers") -> Labelled:
        """Each row's centroid ("centers") or cluster ("classes")."""
        if check_choice("mth", mth, ("centers", "classes")) == "classes":
            return self.cluster.copy()
        centres = self.obscoord.copy()
        centres[:] = self.solution.centroids[self.solution.labels]
        return centres


def cluspca(
    data: Any,
    nclus: int,
    ndim: int | None = None,
    alpha: float | None = None,
    method: str = "RKM",
    center: bool = True,
    scale: bool = True,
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
        center, scale: as in R's `scale`.
        rotation: "none", "varimax" or "promax", applied after the fit.
        nstart: the number of random starts.
        smartStart: a cluster (from 1) for each row, to place the first centroids.
        seed: a number, as for `set.seed`; an `RRandom` to continue; or None for a fresh seed.
    """
    table = check_data(data)
    n_rows, n_variables = table.shape
    nclus = check_cluster_count("nclus", nclus, table.values)
    ndim = check_axis_count("ndim", ndim, nclus, n_variables)
    method = check_choice("method", method, tuple(ALPHAS))
    alpha = ALPHAS[method] if alpha is None else check_number("alpha", alpha, 0, 1)
    center, scale = check_flag("center", center), check_flag("scale", scale)
    rotation = check_choice("rotation", rotation, ROTATIONS)
    nstart = check_count("nstart", nstart, high=MAX_STARTS)
    given = None if smartStart is None else check_partition("smartStart", smartStart, n_rows, nclus, first=1)
    stream = as_stream(seed)
    if ndim > nclus > 1:
        warnings.warn(
            f"ndim={ndim} is more than nclus={nclus}: the centroids span at most {nclus - center} dimensions",
            stacklevel=2,
        )

    with parallel.single_blas_thread():
        encoded = standardise(table, center, scale)
        problem = build_problem(encoded.matrix, nclus, ndim, alpha, table.column_name)
        if nclus == 1:
            labels, axes = np.zeros(n_rows, np.int64), problem.principal_axes()
        else:
            labels, axes = best_of_starts(problem, nstart, stream, given)
        found = by_size(labels, keep_ties=True), axes, encoded.matrix @ axes, problem.criterion(labels, axes)
        fit = subspace_solution(encoded, *found, alpha, rotation, first_label=1)
    del encoded, problem  # so that `odata` is not a second copy beside the scaled one
    return ClusPCAResult(
        obscoord=table.labelled(fit.scores, table.rows, fit.axis_names),
        attcoord=table.labelled(fit.loadings, table.columns, fit.axis_names),
        centroid=table.labelled(fit.centroids, fit.cluster_names, fit.axis_names),
        cluster=table.labelled(fit.labels + 1, table.rows, "cluster", copy=False),
        criterion=fit.objective,
        size=fit.sizes.copy(),
        odata=table.table(),
        scale=scale,
        center=center,
        nstart=1 if nclus == 1 else nstart,
        method=next((name for name, value in ALPHAS.items() if value == alpha), method),
        alpha=alpha,
        rotation=rotation,
        seed=None if stream is seed else stream.seed,
        solution=fit,
    )
