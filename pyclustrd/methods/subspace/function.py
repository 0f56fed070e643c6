"""clustrd's `cluspca`: reduced k-means, factorial k-means, and the models between them."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyclustrd.core import parallel, solution
from pyclustrd.core.arrays import Ints, Labelled
from pyclustrd.core.inputs import (
    MAX_STARTS,
    check_choice,
    check_cluster_count,
    check_count,
    check_data,
    check_flag,
    check_number,
    check_partition,
    default_axes,
)
from pyclustrd.core.solution import Solution
from pyclustrd.core.summary import Summarised, Summary, summarise
from pyclustrd.rbase.random import RRandom, as_stream
from pyclustrd.rbase.rotation import promax, varimax
from pyclustrd.solvers.canonical import by_size, fix_signs
from pyclustrd.solvers.subspace import REDUCED
from pyclustrd.solvers.subspace_problem import build_problem, method_name
from pyclustrd.solvers.subspace_starts import best_of_starts

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_ALPHAS = {"RKM": REDUCED, "FKM": 0.0}
_ROTATIONS = {"varimax": varimax, "promax": promax}


@dataclass(frozen=True, eq=False, repr=False)
class ClusPCAResult(Summarised):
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

    def summary(self) -> Summary:
        centring = "centred" if self.center else "not centred"
        scaling = "scaled" if self.scale else "not scaled"
        rotation = f", {self.rotation} rotation" * (self.rotation != "none")
        seed = f", seed {self.seed}" * (self.seed is not None)
        return summarise(
            self.solution, f"variables {centring} and {scaling}{rotation}; nstart {self.nstart}{seed}"
        )

    def fitted(self, mth: str = "centers") -> Labelled:
        """Each row's centroid ("centers") or cluster ("classes")."""
        if check_choice("mth", mth, ("centers", "classes")) == "classes":
            return self.cluster.copy()
        centres = self.obscoord.copy()
        centres[:] = self.solution.centroids[self.solution.labels]
        return centres

    def plot(self, ax: Axes | None = None, **options: Any) -> Axes:
        """The biplot of rows, centroids and variables."""
        from pyclustrd import plots

        return plots.biplot(self, ax=ax, **options)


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
    n_rows, n_variables = table.values.shape
    nclus = check_cluster_count("nclus", nclus, table.values)
    if ndim is None:
        ndim = default_axes(nclus, n_variables)
    ndim = check_count("ndim", ndim, high=n_variables, of="variables")
    method = check_choice("method", method, tuple(_ALPHAS))
    alpha = _ALPHAS[method] if alpha is None else check_number("alpha", alpha, 0, 1)
    center, scale = check_flag("center", center), check_flag("scale", scale)
    rotation = check_choice("rotation", rotation, ("none", *_ROTATIONS))
    nstart = check_count("nstart", nstart, high=MAX_STARTS)
    given = None if smartStart is None else check_partition("smartStart", smartStart, n_rows, nclus, first=1)
    stream = as_stream(seed)
    if ndim > nclus > 1:
        warnings.warn(
            f"ndim={ndim} is more than nclus={nclus}: the centroids span at most {nclus - center} dimensions",
            stacklevel=2,
        )

    with parallel.single_blas_thread():
        scaled, scaling = table.scaled(center, scale)
        problem = build_problem(scaled, nclus, ndim, alpha, table.column_name)
        if nclus == 1:
            nstart, labels, loadings = 1, np.zeros(n_rows, np.int64), problem.principal_axes()
        else:
            labels, loadings = best_of_starts(problem, nstart, stream, given)
        criterion = problem.criterion(labels, loadings)
        if rotation != "none" and ndim > 1:
            loadings = _ROTATIONS[rotation](loadings)
        labels, loadings = by_size(labels, keep_ties=True), fix_signs(loadings)
        fit = solution.build(
            method_name(alpha),
            table,
            scaled,
            scaling,
            labels,
            loadings,
            criterion,
            "criterion",
            first_label=1,
        )
    return ClusPCAResult(
        obscoord=table.labelled(fit.scores, table.rows, fit.axis_names),
        attcoord=table.labelled(fit.loadings, table.columns, fit.axis_names),
        centroid=table.labelled(fit.centroids, fit.cluster_names, fit.axis_names),
        cluster=table.labelled(labels + 1, table.rows, "cluster"),
        criterion=criterion,
        size=fit.sizes,
        odata=table.labelled(table.values, table.rows, table.columns),
        scale=scale,
        center=center,
        nstart=nstart,
        method=next((name for name, value in _ALPHAS.items() if value == alpha), method),
        alpha=alpha,
        rotation=rotation,
        seed=None if stream is seed else stream.seed,
        solution=fit,
    )
