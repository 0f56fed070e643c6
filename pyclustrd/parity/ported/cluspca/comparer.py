"""How two results of cluspca are compared, field by field."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from pyclustrd.core.arrays import Floats
from pyclustrd.parity.engine.checks import Comparison, Tolerances, equal
from pyclustrd.parity.ported import coding, scoring
from pyclustrd.parity.ported.pairing import (
    PORT_ONLY,
    FitArrays,
    Malformed,
    Objective,
    Pairing,
    incomparable,
    name_checks,
    orthonormal,
)
from pyclustrd.parity.ported.reading import matrix
from pyclustrd.parity.r.values import Fields

# The checks on the axes, and on all that depends on which fit was found.
AXES = ("subspace", "attcoord", "attcatcoord", "obscoord", "centroid")
FIT = (
    *AXES,
    "partition",
    "size",
    "objective",
    "criterion",
    "criterion of the second fit, reported and recomputed",
)


def compare_cluspca(
    a: Fields,
    b: Fields,
    data: Any,
    tolerances: Tolerances,
    *,
    alpha: float,
    center: Any,
    scale: Any,
    rotation: str,
) -> Comparison:
    scaled = scoring.standardise(matrix(data), center, scale)
    return compare_subspace(a, b, data, scaled, itemgetter("attcoord"), tolerances, alpha, rotation)


def compare_subspace(
    a: Fields,
    b: Fields,
    data: Any,
    scaled: Floats,
    loadings_of: Callable[[Fields], Any],
    tolerances: Tolerances,
    alpha: float,
    rotation: str,
) -> Comparison:
    """Two fits of the matrix `scaled`, which was made from `data`."""

    def one_more_step(fit: FitArrays) -> float:
        labels = scoring.reassigned(scaled, fit.labels, fit.loadings)
        loadings = scoring.best_loadings(scaled, labels, fit.loadings.shape[1], alpha)
        return scoring.criterion(scaled, labels, loadings, alpha)

    model = Objective(
        "criterion",
        lambda labels, loadings: scoring.criterion(scaled, labels, loadings, alpha),
        one_more_step,
        sound=lambda loadings: rotation == "promax" or orthonormal(loadings),
        free_rotation=rotation == "none",
    )
    try:
        ours, theirs = (
            FitArrays.of(f, f["cluster"], loadings_of(f), f["criterion"], scaled.shape) for f in (a, b)
        )
        # RKM's axes span the centroids. Any further ones are arbitrary, even from one run of R to the next.
        centred = np.abs(scaled.mean(axis=0)).max() <= 1e-8 * np.abs(scaled).max()
        determined = int(ours.labels.max()) + 1 - int(centred)
        frames = None
        if alpha == 0.5 and 0 < determined < min(ours.loadings.shape[1], theirs.loadings.shape[1]):
            frames = _leading_axes(scaled, ours, determined), _leading_axes(scaled, theirs, determined)
        pair = Pairing(ours, theirs, model, tolerances, frames)
    except Malformed as fault:
        return incomparable(fault)

    rules = {
        "cluster": None,  # the partition
        # cluspcamix's are only some rows of the loadings, which can all be zero.
        "attcoord": partial(pair.on_axes, floor=np.abs(ours.loadings @ pair.frame).max()),
        "attcatcoord": None if a.get("attcatcoord") is b.get("attcatcoord") is None else pair.on_axes,
        "obscoord": pair.on_axes,
        "centroid": pair.centroids,
        "size": pair.by_cluster,
        "odata": coding.same_table,
        **dict.fromkeys(["center", "scale", "nstart"], equal),
        **PORT_ONLY,
    }
    comparison = pair.compare(scaled, data, rules, name_checks(a, b, "cluster", "obscoord", "attcoord"))
    if frames:
        return replace(comparison, notes=[f"only {determined} of the axes are determined, and were compared"])
    return comparison


def _leading_axes(scaled: Floats, fit: FitArrays, count: int) -> Floats:
    """The W for which loadings @ W are the `count` directions in which the centroids vary."""
    axes = scoring.basis(fit.loadings)
    directions = np.linalg.svd(scoring.fitted(scaled @ axes, fit.labels), full_matrices=False)[2][:count]
    return np.linalg.pinv(fit.loadings) @ axes @ directions.T
