"""Tandem analysis as an R script does it: `prcomp`, then `kmeans` on the first scores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from pyclustrd.core.inputs import Data, check_cluster_count, check_data
from pyclustrd.core.solution import Solution, build
from pyclustrd.core.summary import Summarised, Summary, summarise
from pyclustrd.methods.kmeans import KMeansResult, kmeans
from pyclustrd.methods.prcomp import PrcompResult, prcomp
from pyclustrd.methods.tandem.importance import USUAL_SHARE, check_components, describe_kept
from pyclustrd.rbase.random import RRandom

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(frozen=True, eq=False, repr=False)
class TandemResult(Summarised):
    """The results of the two steps, and the fit that they make together."""

    pca: PrcompResult
    kmeans: KMeansResult
    solution: Solution
    seed: int | None

    def summary(self) -> Summary:
        return summarise(self.solution, describe_kept(self.pca.importance, self.solution.loadings.shape[1]))

    def plot(self, ax: Axes | None = None) -> Axes:
        """The map of rows."""
        from pyclustrd import plots

        return plots.rows(self, ax=ax)


def tandem(
    data: Any,
    nclus: int,
    ndim: float | None = None,
    center: bool = True,
    scale: bool = True,
    nstart: int = 1,
    iter_max: int = 1000,
    seed: int | RRandom | None = None,
) -> TandemResult:
    """`kmeans(prcomp(data)$x[, 1:ndim], nclus)`. `ndim` is a count or a share of the variance (0.8)."""
    table = check_data(data)
    pca = prcomp(table, center=center, scale=scale)
    count = check_components("ndim", USUAL_SHARE if ndim is None else ndim, pca.sdev)
    scaled, axes = pca.scaling.apply(table.values), np.asarray(pca.rotation)[:, :count].copy()
    names = None if table.columns is None else pca.rotation.columns[:count]
    # BLAS can round equal rows differently, which would change the distinct rows that starts are drawn from.
    scores = Data(np.einsum("ij,jk->ik", scaled, axes), table.rows, names)
    fit = kmeans(scores, check_cluster_count("nclus", nclus, scores.values), iter_max, nstart, seed=seed)
    labels = np.asarray(fit.cluster) - 1
    solution = build(
        "Tandem analysis",
        table,
        scaled,
        pca.scaling,
        labels,
        axes,
        fit.tot_withinss,
        "within-cluster SS",
        first_label=1,
    )
    return TandemResult(pca, fit, solution, fit.seed)
