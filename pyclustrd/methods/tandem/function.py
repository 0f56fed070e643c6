"""Tandem analysis as an R script does it: `prcomp`, then `kmeans` on the first scores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pyclustrd.core.inputs import Data, check_cluster_count, check_data
from pyclustrd.fitting.encoder import standardise
from pyclustrd.fitting.solution import ClusteringResult, Solution
from pyclustrd.methods.kmeans import KMeansResult, kmeans
from pyclustrd.methods.prcomp import PrcompResult, principal_components
from pyclustrd.methods.tandem.importance import USUAL_SHARE, check_components
from pyclustrd.methods.tandem.solution import tandem_solution
from pyclustrd.rbase.random import RRandom


@dataclass(frozen=True, eq=False, repr=False)
class TandemResult(ClusteringResult):
    """The results of the two steps, and the fit that they make together."""

    pca: PrcompResult
    kmeans: KMeansResult
    solution: Solution
    seed: int | None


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
    encoded = standardise(table, center, scale)
    pca = principal_components(encoded, center, scale)
    count = check_components("ndim", USUAL_SHARE if ndim is None else ndim, pca.sdev)
    axes = np.asarray(pca.rotation)[:, :count].copy()
    names = None if table.columns is None else pca.rotation.columns[:count]
    # BLAS can round equal rows differently, which would change the distinct rows that starts are drawn from.
    scores = Data(np.einsum("ij,jk->ik", encoded.points, axes), table.rows, names)
    fit = kmeans(scores, check_cluster_count("nclus", nclus, scores.values), iter_max, nstart, seed=seed)
    labels = np.asarray(fit.cluster) - 1
    solution = tandem_solution(encoded, labels, axes, scores.values, pca.sdev, first_label=1)
    return TandemResult(pca, fit, solution, fit.seed)
